//! The gomoku playing engine as an analysis program drives it: MultiPV, depth by depth.

use inarow_engine::Control;
use inarow_gomoku::{
    alphabeta::{DECIDED, Limits, Rated, expectation},
    board::Board,
};
use inarow_rules::{Cell, Position};
use inarow_solver::Solver;

use crate::{Estimate, Opponent, PlayError, supports};

/// Which moves are considered, and how far.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// How many of the best moves get a score. With none, a move that has no rival is not searched.
    pub multi_pv: usize,
    /// Moves that are left out.
    pub excluded: Vec<Cell>,
    /// The most plies.
    pub depth: Option<u32>,
    /// The most nodes.
    pub nodes: Option<u64>,
}

/// A move as the playing engine sees it. Nothing here is proved.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The move, and the play that is expected to follow.
    pub pv: Vec<Cell>,
    /// The depth of its search.
    pub depth: u32,
    /// The logit of the estimate, in 200ths.
    pub score: i32,
    /// The expected result for the player who makes it.
    pub estimate: Estimate,
    /// Whether the search has seen it lose.
    pub seems_lost: bool,
}

impl Opponent {
    /// The best moves in a game of five in a row, best first. `progress` sees those of each depth.
    /// There are none in another game, or where every move is forbidden or excluded.
    pub fn consider(
        &self,
        solver: &mut Solver,
        position: &Position,
        scope: &Scope,
        progress: impl FnMut(&[Candidate]),
    ) -> Result<Vec<Candidate>, PlayError> {
        deepen(solver, position, scope, &self.start_at_pace(), progress)
    }

    /// So many moves in turn, each of which brings the score of the first one's player nearest to
    /// `bias`. There are fewer if the game ends, or [`consider`](Opponent::consider) finds none.
    pub fn balance(
        &self,
        solver: &mut Solver,
        position: &Position,
        scope: &Scope,
        (count, mut bias): (u32, i32),
    ) -> Result<Vec<Cell>, PlayError> {
        let scope = Scope { multi_pv: usize::MAX, ..scope.clone() };
        let (control, mut now, mut moves) = (self.start_at_pace(), position.clone(), Vec::new());
        for left in (1..=count).rev() {
            let share = control.for_time(control.time_left() / left);
            let all = deepen(solver, &now, &scope, &share, |_| {})?;
            let Some(nearest) = all.iter().min_by_key(|each| each.score.abs_diff(bias)) else {
                break;
            };
            moves.push(nearest.pv[0]);
            (now, bias) = (now.after(nearest.pv[0]).expect("a legal move"), bias.saturating_neg());
            if now.is_over() {
                break;
            }
        }
        Ok(moves)
    }
}

fn deepen(
    solver: &mut Solver,
    position: &Position,
    scope: &Scope,
    control: &Control,
    mut progress: impl FnMut(&[Candidate]),
) -> Result<Vec<Candidate>, PlayError> {
    supports(position.game())?;
    if position.is_over() {
        return Err(PlayError::GameOver);
    } else if !position.game().is_five_in_a_row() {
        return Ok(Vec::new());
    }
    let control = control.for_nodes(scope.nodes.unwrap_or(u64::MAX));
    let (engine, board) = (solver.engines.playing(position.game())?, Board::new(position));
    let (multi_pv, needs_score) = (scope.multi_pv.max(1), scope.multi_pv > 0);
    let (excluded, mut best) = (scope.excluded.iter().copied().collect(), Vec::new());
    // The table makes the depths that each call repeats cheap.
    for depth in 1..=scope.depth.unwrap_or(u32::MAX).clamp(1, Limits::SCORE.depth) {
        let limits = Limits { multi_pv, excluded, depth, needs_score, pace: None };
        let rated = engine.think(&board, limits, &control);
        // It falls short where it is stopped, or has seen the end of the game.
        let is_whole = !control.should_stop() && rated.iter().any(|each| each.depth == depth);
        if is_whole || best.is_empty() {
            let candidate = |Rated { cell, score, depth, .. }| Candidate {
                pv: engine.line(&board, cell),
                depth,
                score,
                estimate: Estimate::guessed(expectation(score)),
                seems_lost: score < -DECIDED,
            };
            best = rated.into_iter().map(candidate).collect();
            progress(&best);
        }
        if !is_whole {
            break;
        }
    }
    Ok(best)
}
