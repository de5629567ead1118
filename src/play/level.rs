//! How well an opponent plays.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::lookahead::Sight;
use crate::rules::Game;

/// How well an [`Opponent`](super::Opponent) plays.
///
/// The weaker levels err as people do: they look only a little way ahead, and overlook the lines
/// that are hard to see. None plays at random, and all take a win that is one move away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Builds lines and blocks threats, but sees no trap coming, and often misses a diagonal.
    Beginner,
    /// Sees a double threat one move before it is made, and now and then misses a diagonal.
    Casual,
    /// Overlooks nothing and follows forcing lines, but makes no long plans.
    Strong,
    /// Plays a proved move wherever one is found in time, and otherwise its best guess.
    Perfect,
}

impl Level {
    /// Every level, the weakest first.
    pub const ALL: &[Level] = &[Level::Beginner, Level::Casual, Level::Strong, Level::Perfect];

    /// The name used on the command line and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Level::Beginner => "beginner",
            Level::Casual => "casual",
            Level::Strong => "strong",
            Level::Perfect => "perfect",
        }
    }

    pub(super) fn sight(self) -> Sight {
        match self {
            Level::Beginner => Sight { depth: 1, depth_with_gravity: 1, tactics: false, whim: 20 },
            Level::Casual => Sight { depth: 2, depth_with_gravity: 2, tactics: false, whim: 12 },
            Level::Strong => Sight { depth: 4, depth_with_gravity: 8, tactics: true, whim: 6 },
            Level::Perfect => Sight::FULL,
        }
    }

    /// The chance of missing one of the opponent's lines for one turn. Adjacent cells in a row or
    /// column are plain to see; diagonals and spaced cells are not.
    pub(super) fn chance_to_overlook(self, game: &Game, line: &[u16]) -> f64 {
        let step = line.get(1).map_or(1, |second| usize::from(second - line[0]));
        let plain = step == 1 || (game.height() > 1 && step == game.width());
        match (self, plain) {
            (Level::Beginner, true) => 0.05,
            (Level::Beginner, false) => 0.3,
            (Level::Casual, false) => 0.08,
            _ => 0.0,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
