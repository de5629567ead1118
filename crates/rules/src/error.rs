//! Why a game, a position or a move is refused.

use thiserror::Error;

use crate::{Cell, Player, Rule};

pub(crate) const MAX_CELLS: usize = 1 << 24;

/// Why a game cannot be set up.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum GameError {
    #[error("a board needs at least one cell, but the size is {width}x{height}")]
    Empty { width: usize, height: usize },
    #[error("a size of {width}x{height} is past the limit of {MAX_CELLS} cells")]
    TooLarge { width: usize, height: usize },
    #[error("k must be at least 1, but it is 0")]
    ZeroK,
    #[error("winning line {} has no cells", .index + 1)]
    EmptyLine { index: usize },
    #[error("winning line {} names cell {cell}, but the cells are 0 to {}", .index + 1, .cells - 1)]
    LineOffBoard { index: usize, cell: Cell, cells: usize },
    #[error("the rule {rule} is for ordinary gomoku with k = 5, not for {game}")]
    RuleDoesNotApply { rule: Rule, game: String },
    #[error("the unbounded board is only for gomoku under freestyle, and not for Maker-Breaker")]
    Bounded,
}

/// Why some markers are not a board, or a board is not a position.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum PositionError {
    #[error("the board has {found} cells, but the game has {expected}")]
    WrongLength { found: usize, expected: usize },
    #[error("impossible counts: X has {x} markers and O has {o}, where {first} moves first")]
    Counts { x: usize, o: usize, first: Player },
    #[error("the marker in column {column}, row {row} from the bottom, floats above an empty cell")]
    Floating { column: usize, row: usize },
    #[error("both players already have a winning line")]
    BothWon,
    #[error("play went on after {0} had won")]
    PlayedOn(Player),
    #[error("no order of alternating moves stacks the markers this way")]
    NoOrder,
    #[error("{0} is to move, but already has a winning line")]
    MoverHasWon(Player),
}

/// Why a move cannot be played.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum MoveError {
    #[error("the game is already over")]
    GameOver,
    #[error("it is off the board")]
    OffBoard,
    #[error("the cell is already taken")]
    Taken,
    #[error("the column is full")]
    ColumnFull,
    #[error("the cell is not the lowest free one of its column")]
    Unsupported,
}
