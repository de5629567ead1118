//! Follows a verdict to the end of the game.

use inarow_engine::{By, Control, Forced, SolveError, Verdict, field::Field};
use inarow_gomoku::{
    board::Board,
    network::{Evaluator, Network},
};
use inarow_rules::{Cell, Length, Outcome, Position};

use crate::Solver;

/// The nodes for a look at what an engine's table already holds.
const GLANCE: u64 = 2000;

/// The move that a player would try without looking ahead.
fn natural_move(position: &Position) -> Option<Cell> {
    let game = position.game();
    if !game.is_five_in_a_row() {
        return Field::new(position).natural_move();
    }
    let evaluator = &mut Evaluator::new(Network::trained(game.rule()));
    inarow_gomoku::moves::natural(&mut Board::new(position), evaluator)
}

fn after(position: &Position, cell: Cell) -> Position {
    position.after(cell).expect("the solver plays only legal moves")
}

fn loses_at_once(position: &Position, cell: Cell) -> bool {
    after(position, cell).can_win_at_once()
}

impl Solver {
    /// A game from `start` that bears out its `verdict`, with the winner keeping to threats if the
    /// verdict is `by` them. It is perfect for as long as `control` allows. After that a win is
    /// retraced for a moment more, which mostly reaches its end.
    #[doc(hidden)]
    pub fn line(
        &mut self,
        start: &Position,
        mut verdict: Verdict,
        by: Option<By>,
        control: &Control,
    ) -> Result<Vec<Cell>, SolveError> {
        let (mut position, mut moves, nodes) = (start.clone(), Vec::new(), control.nodes());
        let overtime = control.with_overtime();
        while !position.is_over() {
            let most = verdict.outcome.most_plies().unwrap_or(usize::MAX);
            let is_perfect =
                by.is_none() && verdict.outcome.plies_at_most().is_none() && !control.should_stop();
            if verdict.best.is_none() && is_perfect && verdict.outcome != Outcome::Unknown {
                verdict = verdict.or_sharper(self.verdict(&position, control)?);
            }
            let retracing = overtime.clone().content_with(most);
            let cell = match verdict {
                Verdict { outcome: Outcome::Win(_), best: None } => {
                    self.retrace(&position, true, by, &retracing)?
                }
                Verdict { outcome: Outcome::Loss(_), best: None } => {
                    let stubborn =
                        self.retrace(&position, false, by, &retracing.for_nodes(GLANCE))?;
                    stubborn.or_else(|| natural_move(&position))
                }
                Verdict { outcome: Outcome::Loss(length), best: Some(best) } => {
                    Some(self.natural_defence(
                        &position,
                        best,
                        length,
                        &control.for_nodes(nodes / 8 + GLANCE),
                    )?)
                }
                Verdict { best, .. } => best,
            };
            let Some(mut cell) = cell else { break };
            // No defence is worse than one that loses at once.
            if matches!(verdict.outcome, Outcome::Loss(_)) && loses_at_once(&position, cell) {
                let natural = natural_move(&position);
                cell =
                    natural.filter(|&natural| !after(&position, natural).is_over()).unwrap_or(cell);
            }
            moves.push(cell);
            position = after(&position, cell);
            let is_best = verdict.best.is_some() || matches!(verdict.outcome, Outcome::Win(_));
            let outcome =
                if is_best && is_perfect { verdict.outcome } else { verdict.outcome.at_most() };
            verdict = Verdict { outcome: outcome.for_next_mover(), best: None };
        }
        Ok(moves)
    }

    /// The mover's move in a proof that it `wins`, or that it loses.
    fn retrace(
        &mut self,
        position: &Position,
        wins: bool,
        by: Option<By>,
        control: &Control,
    ) -> Result<Option<Cell>, SolveError> {
        let winner = if wins { position.to_move() } else { position.to_move().other() };
        let is_solvable = Solver::supports(position.game()).is_ok();
        if let Some(by) = by
            && let Forced::Found(verdict) = self.force(position, winner, by, control)?
        {
            return Ok(verdict.best);
        }
        // Where the defender has played outside the proof, the win may need a quiet move.
        Ok(if is_solvable && (wins || by.is_none()) {
            self.verdict(position, control)?.best
        } else {
            None
        })
    }

    /// The defence that a player would try, if it is as good as `best`.
    fn natural_defence(
        &mut self,
        position: &Position,
        best: Cell,
        length: Length,
        control: &Control,
    ) -> Result<Cell, SolveError> {
        let Some(natural) = natural_move(position).filter(|&cell| cell != best) else {
            return Ok(best);
        };
        let next = after(position, natural);
        let is_as_good = match length {
            Length::Unmeasured => !next.is_over(),
            Length::Exact(3..) if Solver::supports(position.game()).is_ok() => {
                self.verdict(&next, control)?.outcome.for_previous_mover() == Outcome::Loss(length)
            }
            _ => false,
        };
        Ok(if is_as_good { natural } else { best })
    }
}
