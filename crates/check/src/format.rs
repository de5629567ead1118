//! The proof file: gzip around lines of JSON, first a [`Header`] and then [`Record`]s.
//!
//! An unknown field is an error everywhere: it might change what is claimed.

use inarow_rules::{Cell, Game, Player, Position, Value};
use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "inarow-proof";
pub const VERSION: u64 = 5;
/// From this version on, a Connect Four strategy comes in [`Part`]s.
pub const PARTS_VERSION: u64 = 3;
/// In this version, a strategy for five in a row is made of [`Play`]s. In later ones it may be made
/// of [`Step`]s instead, under freestyle.
pub const PLAYS_VERSION: u64 = 4;
/// The most steps that any proof may have.
pub const MOST_STEPS: u64 = 100_000_000;

/// The first line: what the proof claims.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    pub format: String,
    pub version: u64,
    pub game: Game,
    /// A diagram, such as `X.O/.X./..O`.
    pub position: String,
    /// Only for a set-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to_move: Option<Player>,
    /// Only where X has ended a game of renju on this forbidden point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foul: Option<Cell>,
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

impl Header {
    pub fn new(position: &Position, value: Value) -> Header {
        Header {
            format: FORMAT.into(),
            version: VERSION,
            game: position.game().clone(),
            position: inarow_rules::diagram(position.board()),
            to_move: position.is_set_up().then(|| position.to_move()),
            foul: position.foul().filter(|_| position.is_set_up()).map(|(cell, _)| cell),
            value,
        }
    }
}

/// What one strategy of a proof shows for its *prover*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The prover completes a line first.
    Win,
    /// The opponent does not complete a line first.
    Hold,
}

/// The strategies, in order, that prove `value` for a position that is not over.
pub fn strategies(position: &Position, value: Value) -> Vec<(Player, Goal)> {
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
    /// Free placement: ends a strategy, and ties it to the position.
    Root(Link),
    /// Connect Four before version 3: the prover's next moves.
    Columns(Vec<usize>),
    /// Connect Four: a piece of a strategy.
    Part(Part),
    /// Five in a row: one step.
    Play(Play),
    /// Ends a strategy of parts or of plays.
    End,
}

/// An earlier play, and the symmetry that turns it.
pub type Cited = (usize, u8);

/// A move of the prover, and how it goes on after each reply.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Play {
    /// None in the last play, if the opponent is to move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// Freestyle only: cells that it takes the prover to have, and the opponent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub own: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub theirs: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<(Vec<Cell>, Cited)>,
    /// For every other reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest: Option<Cited>,
    /// The unbounded board only: the prover answers a move on one cell of a pair with the other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[Cell; 2]>,
    /// The unbounded board only: each reply of `rest` is the opponent's first stone, and far away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub far: bool,
    /// Freestyle only: how often it is cited, so that a checker can then forget it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uses: Option<u32>,
}

impl Play {
    pub fn cited(&self) -> impl Iterator<Item = Cited> {
        self.cases.iter().map(|&(_, cited)| cited).chain(self.rest)
    }
}

/// The symbols of [`Part::reasons`].
pub const REPLIES: char = '.';
pub const SHARED: char = '!';
pub const CITED: char = '*';
pub const GUARD: char = 'g';
pub const MOST_REASONS: usize = 1 << 20;

/// What a walk asks for, in its order.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// The diagrams from which it walks, with the opponent to move.
    pub from: Vec<String>,
    pub columns: Vec<usize>,
    pub reasons: String,
    pub guards: Vec<Guard>,
}

impl Part {
    pub fn steps(&self) -> u64 {
        (self.columns.len() + self.guards.len()) as u64
    }
}

/// Cells that the prover gets, and pairs of which it gets one.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guard {
    pub cells: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[Cell; 2]>,
}

/// A claim that the prover reaches its goal from `board`, with the reason.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
#[serde(rename_all = "lowercase", deny_unknown_fields)]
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
#[serde(deny_unknown_fields)]
pub struct Alias {
    pub cell: Cell,
    pub like: Cell,
    pub swaps: Vec<[Cell; 2]>,
}

/// Why the prover reaches its goal from some board: `pairs` stop some lines, and an earlier `step`
/// deals with the rest.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[Cell; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
}

/// The cells of a diagram.
pub fn markers(diagram: &str) -> Result<Vec<Option<Player>>, String> {
    let marker = |symbol| match symbol {
        'X' => Ok(Some(Player::X)),
        'O' => Ok(Some(Player::O)),
        '.' => Ok(None),
        _ => Err(format!("the position has {symbol:?} for a cell")),
    };
    diagram.chars().filter(|&c| c != '/').map(marker).collect()
}
