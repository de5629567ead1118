//! A guess at a result, and a move that has one.

use std::fmt;

use inarow_rules::{Cell, Outcome};
use serde::{Serialize, Serializer};

/// The expected result for one player, from 0 for a loss to 1 for a win. It proves nothing, and no
/// function turns it into an [`Outcome`]. It serialises as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Estimate(u16);

const WHOLE: u16 = 1000;

impl Estimate {
    pub(super) const LEVEL: Estimate = Estimate(WHOLE / 2);

    /// A guess, which stops short of 0 and 1.
    pub(super) fn guessed(expected: f32) -> Estimate {
        Estimate((expected.clamp(0.01, 0.99) * f32::from(WHOLE)).round() as u16)
    }

    /// The result itself, where it is proved.
    pub(super) fn of(outcome: Outcome) -> Option<Estimate> {
        outcome.value().map(|value| Estimate(value as u16 * WHOLE / 2))
    }

    /// The number from 0 to 1, in steps of a thousandth.
    pub fn get(self) -> f64 {
        f64::from(self.0) / f64::from(WHOLE)
    }

    /// Whether its player is behind, as after a mistake in an opening: it is 0.35 or less.
    pub fn is_behind(self) -> bool {
        self.get() <= 0.35
    }

    /// Whether it is 0 or 1. A guess stops short of those, so only a proved result is.
    pub fn is_certain(self) -> bool {
        self.0 == 0 || self.0 == WHOLE
    }

    /// The same for the other player.
    #[must_use]
    pub fn for_opponent(self) -> Estimate {
        Estimate(WHOLE - self.0)
    }
}

impl fmt::Display for Estimate {
    /// A percentage, such as "62%".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.0}%", 100.0 * self.get()))
    }
}

impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.get())
    }
}

/// A move that looks good, for the player who makes it.
#[derive(Clone, Debug)]
pub(super) struct Guess {
    pub estimate: Estimate,
    /// The move, and the play that is expected to follow.
    pub line: Vec<Cell>,
    /// Whether the search saw the end of the game, so that a proof is likely to be cheap.
    pub is_decided: bool,
    /// The plies of its search, where that goes depth by depth.
    pub depth: Option<u32>,
}

impl Guess {
    pub fn cell(&self) -> Cell {
        self.line[0]
    }
}
