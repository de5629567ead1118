//! The proof file: gzip around lines of JSON, first a [`Header`] and then [`Record`]s.

use serde::{Deserialize, Serialize};

use crate::{
    rules::{Cell, Kind, Player, Position},
    search::Value,
};

pub const FORMAT: &str = "inarow-proof";
pub const VERSION: u64 = 1;
/// The most steps that any proof may have.
pub const MOST_STEPS: u64 = 100_000_000;

/// The first line: what the proof claims.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: String,
    pub version: u64,
    pub game: Rules,
    /// A diagram, such as `X.O/.X./..O`.
    pub position: String,
    #[serde(with = "ValueName")]
    pub value: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Value", rename_all = "lowercase")]
enum ValueName {
    Loss,
    Draw,
    Win,
}

#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub kind: Kind,
    pub width: usize,
    pub height: usize,
    pub k: usize,
    pub first: Player,
    pub maker_breaker: bool,
    /// Only for a custom game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Vec<Cell>>,
}

impl Header {
    pub fn new(position: &Position, value: Value) -> Header {
        let game = position.game();
        let rules = Rules {
            kind: game.kind(),
            width: game.width(),
            height: game.height(),
            k: game.k(),
            first: game.first(),
            maker_breaker: game.is_maker_breaker(),
            lines: game.lines().take_while(|_| game.kind() == Kind::Custom).collect(),
        };
        let position = crate::notation::diagram(position.board());
        Header { format: FORMAT.into(), version: VERSION, game: rules, position, value }
    }
}

/// What one part of a proof shows for its *prover*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The prover completes a line first.
    Win,
    /// The opponent does not complete a line first.
    Hold,
}

/// The parts, in order, that prove `value` for a position that is not over.
pub fn parts(position: &Position, value: Value) -> Vec<(Player, Goal)> {
    let mover = position.to_move();
    let winner = match value {
        Value::Draw => return vec![(mover, Goal::Hold), (mover.other(), Goal::Hold)],
        Value::Win => mover,
        Value::Loss => mover.other(),
    };
    vec![(winner, if position.game().lines_count_for(winner) { Goal::Win } else { Goal::Hold })]
}

/// A line after the header.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Record {
    /// Free placement: one step.
    Step(Step),
    /// Free placement: ends a part, and ties it to the position.
    Root(Link),
    /// Connect Four: the prover's next moves.
    Columns(Vec<usize>),
}

/// A claim that the prover reaches its goal from `board`, with the reason.
#[derive(Serialize, Deserialize)]
pub struct Step {
    /// For each cell: `P` the prover's, `Q` the opponent's, `-` out of play, `.` free, or a digit:
    /// free, and in that set of the zone and all later ones.
    pub board: String,
    /// Whether the prover's own lines are ignored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passive: bool,
    pub rule: Rule,
}

/// Why a step holds. The prover is to move in the first, and the opponent in the others.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    Move(Cell, Link),
    Cases {
        /// The opponent's move, or a pass, and what follows.
        cases: Vec<(Option<Cell>, Link)>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        aliases: Vec<Alias>,
    },
    Potential,
}

/// The opponent's move `cell` is no better than the move `like`, as these `swaps` of cells show.
#[derive(Serialize, Deserialize)]
pub struct Alias {
    pub cell: Cell,
    pub like: Cell,
    pub swaps: Vec<[Cell; 2]>,
}

/// Why the prover reaches its goal from some board: `pairs` stop some lines, and an earlier `step`
/// deals with the rest.
#[derive(Default, Serialize, Deserialize)]
pub struct Link {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[Cell; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
}
