//! What the solver has proved.

use std::fmt;

use serde::Serialize;

use crate::rules::{Cell, Player, Position, Status};

/// Who wins with perfect play, from one player's view. Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Value {
    /// The opponent wins.
    Loss,
    /// Nobody wins.
    Draw,
    /// The player wins.
    Win,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Value::Loss => "loss",
            Value::Draw => "draw",
            Value::Win => "win",
        })
    }
}

/// How long a decided game lasts, in plies up to and including the winning move, where the winner
/// hurries and the loser delays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// Exactly this many.
    Exact(usize),
    /// No more than this many: the search stopped before it found the shortest.
    AtMost(usize),
    /// Not measured: a weak solve, or Breaker's win, which always takes the whole board.
    Unmeasured,
}

/// What is proved about a position, from one player's view. It is never a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player wins.
    Win(Length),
    /// Nobody wins.
    Draw,
    /// The opponent wins.
    Loss(Length),
    /// The search stopped before it proved a value.
    Unknown,
}

impl Outcome {
    /// The value, if one is proved.
    pub fn value(self) -> Option<Value> {
        match self {
            Outcome::Win(_) => Some(Value::Win),
            Outcome::Draw => Some(Value::Draw),
            Outcome::Loss(_) => Some(Value::Loss),
            Outcome::Unknown => None,
        }
    }

    /// The exact length of a decided game.
    pub fn plies(self) -> Option<usize> {
        match self {
            Outcome::Win(Length::Exact(plies)) | Outcome::Loss(Length::Exact(plies)) => Some(plies),
            _ => None,
        }
    }

    /// The proved bound on the length, where the exact length is not known.
    pub fn plies_at_most(self) -> Option<usize> {
        match self {
            Outcome::Win(Length::AtMost(plies)) | Outcome::Loss(Length::AtMost(plies)) => {
                Some(plies)
            }
            _ => None,
        }
    }

    /// The outcome of the move that led here, for the player who made it.
    #[must_use]
    pub fn for_previous_mover(self) -> Outcome {
        let longer = |length| match length {
            Length::Exact(plies) => Length::Exact(plies + 1),
            Length::AtMost(plies) => Length::AtMost(plies + 1),
            Length::Unmeasured => Length::Unmeasured,
        };
        match self {
            Outcome::Win(length) => Outcome::Loss(longer(length)),
            Outcome::Loss(length) => Outcome::Win(longer(length)),
            Outcome::Draw | Outcome::Unknown => self,
        }
    }

    /// The same value with no length.
    pub(crate) fn unmeasured(self) -> Outcome {
        match self {
            Outcome::Win(_) => Outcome::Win(Length::Unmeasured),
            Outcome::Loss(_) => Outcome::Loss(Length::Unmeasured),
            Outcome::Draw | Outcome::Unknown => self,
        }
    }

    /// A key that is larger for an outcome that the player prefers: fast wins, then slow losses.
    /// An unknown outcome ranks just above a draw, since it may still be a win.
    pub(crate) fn preference(self) -> isize {
        const FAR: isize = isize::MAX / 2;
        let plies = self.plies().or(self.plies_at_most()).map_or(FAR / 2, |plies| plies as isize);
        match self {
            Outcome::Win(_) => FAR - plies,
            Outcome::Unknown => 1,
            Outcome::Draw => 0,
            Outcome::Loss(_) => plies - FAR,
        }
    }

    /// The outcome of a game that has ended, for the player whose turn it would be.
    pub(crate) fn of_ended(position: &Position) -> Option<Outcome> {
        Some(match position.status() {
            Status::Ongoing => return None,
            Status::Line(winner) if winner == position.to_move() => Outcome::Win(Length::Exact(0)),
            Status::Line(_) => Outcome::Loss(Length::Exact(0)),
            Status::Full => Outcome::without_line(position),
        })
    }

    /// The outcome for the player to move if the board fills with no line.
    pub(crate) fn without_line(position: &Position) -> Outcome {
        match position.game().winner_of_full_board() {
            None => Outcome::Draw,
            Some(winner) if winner == position.to_move() => Outcome::Win(Length::Unmeasured),
            Some(_) => Outcome::Loss(Length::Unmeasured),
        }
    }
}

/// The answer to a [`Query`](super::Query).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The player from whose view the outcomes are given.
    pub to_move: Player,
    /// The result of perfect play.
    pub outcome: Outcome,
    /// A move that reaches `outcome`. There is none if the game is over or the outcome unknown.
    pub best: Option<Cell>,
    /// If asked for, each legal move with its outcome, which counts the move itself.
    pub moves: Option<Vec<(Cell, Outcome)>>,
    /// If asked for, one perfect game from here. It is cut short if the search is stopped.
    pub pv: Option<Vec<Cell>>,
    /// How many positions were searched.
    pub nodes: u64,
}
