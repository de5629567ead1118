//! How well an opponent plays.

use std::fmt;

use inarow_rules::Game;
use serde::{Deserialize, Serialize};

/// How well an [`Opponent`](super::Opponent) plays.
///
/// The weaker levels err as people do: they look only a little way ahead, and overlook the lines
/// that are hard to see. None plays at random, and all take a win that is one move away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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

/// How a player looks at a position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    /// Plies looked ahead, forced replies not counted.
    pub depth: i32,
    /// The same with gravity, where there are few moves to look at.
    pub depth_with_gravity: i32,
    /// Whether fours and threats of a fork are followed past that depth.
    pub tactics: bool,
    /// How much weight a whim may add to a move, in empty lines.
    pub whim: i64,
    /// For five in a row: the playing engine's depth, how many of its best moves are considered, and
    /// how much score a whim may add to each. At depth 0 they are the likeliest, and score alike.
    pub gomoku_depth: u32,
    pub choices: usize,
    pub gomoku_whim: i32,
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
        let ([depth, depth_with_gravity, whim], [gomoku_depth, choices, gomoku_whim]) = match self {
            Level::Beginner => ([1, 1, 20], [0, 6, 1000]),
            Level::Casual => ([2, 2, 12], [0, 3, 1000]),
            Level::Strong => ([4, 8, 6], [3, 3, 60]),
            Level::Perfect => ([64, 64, 0], [64, 1, 0]),
        };
        Sight {
            depth,
            depth_with_gravity,
            tactics: self >= Level::Strong,
            whim: whim.into(),
            gomoku_depth,
            choices: choices as usize,
            gomoku_whim: gomoku_whim as i32,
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
