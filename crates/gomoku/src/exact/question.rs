//! The question that the exact search answers, and its answers.

use inarow_rules::{Cell, Player};

use crate::board::Points;

/// Which moves the attacker may try. Each style allows all that those before it do. The defender may
/// always try every move, so a win in any style is a true win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// Fours: a VCF.
    Fours,
    /// Also threes, and most other moves that leave a VCF threatened: a VCT.
    Threats,
    /// Also moves that threaten a VCF whose first fours prepare nothing by themselves.
    SlowThreats,
    Any,
}

/// Does the attacker win within so many plies?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub attacker: Player,
    pub style: Style,
    pub plies: u16,
}

impl Question {
    pub const NO_LIMIT: u16 = u16::MAX;

    pub fn within(attacker: Player, style: Style, plies: Option<usize>) -> Question {
        let plies = plies.and_then(|plies| plies.try_into().ok()).unwrap_or(Question::NO_LIMIT);
        Question { attacker, style, plies }
    }

    /// The same question one ply on.
    pub fn next(self) -> Question {
        Question { plies: self.plies - u16::from(self.plies != Question::NO_LIMIT), ..self }
    }
}

/// The answer to a [`Question`].
#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "it is returned, and seldom moved")]
pub enum Fact {
    Wins {
        /// The attacker's move, or the defender's longest that was looked at.
        best: Option<Cell>,
        /// It takes at most this many.
        plies: u16,
        /// A relevance zone: the win still works if the defender is first given one stone outside it.
        zone: Points,
    },
    /// It does not. If the defender is to move, `best` shows that, or else any move but a foul does.
    Holds { best: Option<Cell> },
}

impl Fact {
    pub const HOLDS: Fact = Fact::Holds { best: None };

    pub fn best(&self) -> Option<Cell> {
        match *self {
            Fact::Wins { best, .. } | Fact::Holds { best } => best,
        }
    }

    /// The bound on the length of a win.
    pub fn plies(&self) -> Option<u16> {
        match *self {
            Fact::Wins { plies, .. } => Some(plies),
            Fact::Holds { .. } => None,
        }
    }
}
