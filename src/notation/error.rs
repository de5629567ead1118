//! Why some text is refused.

use std::borrow::Cow;

use thiserror::Error;

use super::Size;
use crate::rules::{GameError, Kind, MoveError, Player, PositionError};

/// Why some text is not a game, a position or a move. Places count from 1.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum NotationError {
    #[error("{found:?} is not a game: the games are {}", kind_names())]
    UnknownKind { found: String },
    #[error("{found:?} is not a player: the players are X and O")]
    UnknownPlayer { found: String },
    #[error("{found:?} is not a size: write WIDTHxHEIGHT, such as 7x6, or a number of cells")]
    BadSize { found: String },
    #[error("{kind} is played on a grid, so its size is WIDTHxHEIGHT, not {size}")]
    NeedsGrid { kind: Kind, size: Size },
    #[error("{kind} is played on one row, not on {size}")]
    NeedsRow { kind: Kind, size: Size },
    #[error("{0} has no default size: give a diagram or --size N")]
    NeedsSize(Kind),
    /// Settings that do not go together.
    #[error("{0}")]
    Conflict(&'static str),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error("line {line}: {found:?} is not a cell number (a whole number from 0)")]
    BadCell { line: usize, found: String },

    #[error("row {row}, cell {place} is {found:?}, but a cell is X, O, or one of . - _ for blank")]
    BadMarker { row: usize, place: usize, found: char },
    #[error("character {place} of the list is {found}, where {expected} should be")]
    BadList { place: usize, found: String, expected: &'static str },
    #[error("the diagram is ragged: row {row} has {found} cells, but row 1 has {expected}")]
    Ragged { row: usize, found: usize, expected: usize },
    #[error("the diagram has no cells")]
    NoCells,
    #[error("the diagram has {rows} rows, but {kind} is played on one")]
    ManyRows { kind: Kind, rows: usize },
    #[error("the diagram's size is {found}, which contradicts --size {expected}")]
    WrongSize { found: Size, expected: Size },
    #[error("one row of {found} cells does not fold to {size}: separate the rows or give --size")]
    Unfoldable { found: usize, size: Size },
    #[error("the diagram does not fit the winning lines: {0}")]
    LinesOffDiagram(GameError),
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("{cause}, if {first} moved first (the counts are equal; --first changes that)")]
    AssumedFirst { cause: PositionError, first: Player },

    #[error("move {number}, {found:?}, is not {expected}")]
    BadMove { number: usize, found: String, expected: String },
    #[error("move {number}, {found:?}, cannot be played: {cause}")]
    IllegalMove { number: usize, found: String, cause: MoveError },
    #[error(
        "{found:?} mixes moves run together with separate ones; \
         if the last number is a score, use --from pons"
    )]
    MixedMoves { found: String },

    #[error("{found:?} follows the moves, where one score or nothing should")]
    BadScore { found: String },
    #[error("Pons's format takes only moves run together, such as 4453, not {found:?}")]
    NotRunTogether { found: String },
    #[error("{row:?} is not a header, nor {cells} cells and an optional class (fields: {found})")]
    FieldCount { row: String, found: usize, cells: usize },
    #[error("field {place} is {found:?}, but a cell is x, o or b")]
    BadField { place: usize, found: String },
}

impl NotationError {
    /// Whether the game is too large.
    pub fn is_past_limit(&self) -> bool {
        matches!(self, NotationError::Game(GameError::TooLarge { .. }))
    }

    /// Whether the fault is in the game asked for, which may be past a limit, and not in a
    /// position. The command exits with 2 for these.
    pub fn is_about_game(&self) -> bool {
        use NotationError::*;
        matches!(
            self,
            UnknownKind { .. }
                | UnknownPlayer { .. }
                | BadSize { .. }
                | NeedsGrid { .. }
                | NeedsRow { .. }
                | NeedsSize(_)
                | Conflict(_)
                | Game(_)
        )
    }
}

fn kind_names() -> String {
    Kind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}
