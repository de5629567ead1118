//! What is proved about one position, and how two proofs combine.

use super::Choice;
use crate::{
    rules::{Cell, Position},
    search::{Length, Outcome},
};

/// An outcome for the player to move, and a move that reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Judgement {
    pub outcome: Outcome,
    pub best: Option<Cell>,
}

impl Judgement {
    pub const UNKNOWN: Judgement = Judgement { outcome: Outcome::Unknown, best: None };

    /// Whichever of two judgements of one position says more.
    pub fn or_sharper(self, other: Judgement) -> Judgement {
        let rank = |judgement: Judgement| (vagueness(judgement.outcome), judgement.best.is_none());
        if rank(other) < rank(self) { other } else { self }
    }

    pub fn choice(self) -> Option<Choice> {
        self.best.map(|cell| Choice::Proved { cell, outcome: self.outcome })
    }
}

/// Whichever of two proved outcomes of one position or move says more.
pub(super) fn sharper(one: Outcome, other: Outcome) -> Outcome {
    if vagueness(other) < vagueness(one) { other } else { one }
}

fn vagueness(outcome: Outcome) -> usize {
    match outcome {
        Outcome::Unknown => usize::MAX,
        Outcome::Draw => 0,
        Outcome::Win(length) | Outcome::Loss(length) => match length {
            Length::Exact(_) => 0,
            Length::AtMost(plies) => 1 + plies,
            Length::Unmeasured => usize::MAX - 1,
        },
    }
}

/// Whether more search could add nothing to `outcome`, which is for the player to move.
pub(super) fn is_settled(outcome: Outcome, position: &Position) -> bool {
    // Breaker's win has no length.
    let breaker_wins = |winner| !position.game().lines_count_for(winner);
    match outcome {
        Outcome::Win(Length::Unmeasured) => breaker_wins(position.to_move()),
        Outcome::Loss(Length::Unmeasured) => breaker_wins(position.to_move().other()),
        _ => vagueness(outcome) == 0,
    }
}

/// The same value, with its length as only a bound.
pub(super) fn at_most(outcome: Outcome) -> Outcome {
    match outcome {
        Outcome::Win(Length::Exact(plies)) => Outcome::Win(Length::AtMost(plies)),
        Outcome::Loss(Length::Exact(plies)) => Outcome::Loss(Length::AtMost(plies)),
        _ => outcome,
    }
}

/// The outcome after a move, for the next player, from the outcome of the move itself.
pub(super) fn for_next_mover(outcome: Outcome) -> Outcome {
    let shorter = |length| match length {
        Length::Exact(plies) => Length::Exact(plies.saturating_sub(1)),
        Length::AtMost(plies) => Length::AtMost(plies.saturating_sub(1)),
        Length::Unmeasured => Length::Unmeasured,
    };
    match outcome {
        Outcome::Win(length) => Outcome::Loss(shorter(length)),
        Outcome::Loss(length) => Outcome::Win(shorter(length)),
        Outcome::Draw | Outcome::Unknown => outcome,
    }
}
