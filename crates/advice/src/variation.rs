//! A line of play that backs a piece of advice.

use inarow_engine::{By, Control, Verdict};
use inarow_rules::{Cell, Outcome, Position};
use inarow_solver::Solver;

use crate::{Analyst, Idea, PlayError};

/// Some moves from a position, with what is proved about them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// The moves. A proved win or loss goes on to the end of the game.
    pub moves: Vec<Cell>,
    /// The outcome for the player who makes the first. If it is unknown, the moves are a guess.
    pub outcome: Outcome,
    /// How the line is won, if that is proved and has a name.
    pub idea: Option<Idea>,
    /// Whether it is won by several moves of which each threatens to win at once.
    pub is_by_fours: bool,
}

impl Variation {
    pub(super) fn guessed(moves: Vec<Cell>) -> Variation {
        Variation { moves, outcome: Outcome::Unknown, idea: None, is_by_fours: false }
    }

    fn proved(start: &Position, moves: Vec<Cell>, outcome: Outcome) -> Variation {
        let (idea, mut now) = (Idea::of(start, &moves), start.clone());
        let winner =
            if matches!(outcome, Outcome::Win(_)) { now.to_move() } else { now.to_move().other() };
        let forces = |&cell: &Cell| {
            let is_winners = now.to_move() == winner;
            now.play(cell).expect("a legal move");
            (is_winners && !now.is_over()).then(|| now.winning_moves(winner).next().is_some())
        };
        let forcing: Vec<bool> = moves.iter().filter_map(forces).collect();
        let is_by_fours =
            now.winner() == Some(winner) && forcing.len() > 1 && !forcing.contains(&false);
        Variation { moves, outcome, idea, is_by_fours }
    }
}

impl Analyst<'_> {
    /// The line that bears out the proved `outcome` of the move `cell`.
    pub(super) fn proved_line_after(
        &mut self,
        position: &Position,
        cell: Cell,
        outcome: Outcome,
        control: &Control,
    ) -> Result<Variation, PlayError> {
        let next = position.after(cell).expect("a legal move");
        let verdict = Verdict { outcome: outcome.for_next_mover(), best: None }
            .or_sharper(self.recall(&next));
        // Past the solver's limits, only threats prove anything.
        let by = Solver::supports(position.game()).is_err().then(|| self.widest_threats(position));
        let moves = [vec![cell], self.solver.line(&next, verdict, by, control)?].concat();
        Ok(Variation::proved(position, moves, outcome))
    }

    pub(super) fn widest_threats(&self, position: &Position) -> By {
        if position.game().is_five_in_a_row() { By::Threats } else { By::Fours }
    }
}
