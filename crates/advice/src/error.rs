//! Why there is no move, rating or review.

use inarow_engine::{SolveError, field};
use inarow_opening::OpeningError;
use inarow_rules::{Game, MoveError};
use thiserror::Error;

/// The most cells of a game that can be played or reviewed.
pub const MAX_CELLS: usize = field::MOST_CELLS;

const _: () = assert!(MAX_CELLS <= inarow_gomoku::board::MOST_CELLS);

/// Why there is no move, rating or review. Running out of time is not an error.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum PlayError {
    #[error("{game} is past the limit of {MAX_CELLS} cells for play and review")]
    TooLarge { game: Game },
    #[error("the game is already over")]
    GameOver,
    #[error("the opening is already over")]
    OpeningOver,
    #[error("no move is left to choose from")]
    NoMoves,
    #[error(transparent)]
    Opening(#[from] OpeningError),
    #[error("move {} cannot be played: {cause}", .index + 1)]
    Move { index: usize, cause: MoveError },
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// Refuses a game that is too large to play. It need not be small enough to solve.
pub fn supports(game: &Game) -> Result<(), PlayError> {
    match game.cells() {
        _ if game.is_unbounded() => Err(SolveError::Unbounded.into()),
        ..=MAX_CELLS => Ok(()),
        _ => Err(PlayError::TooLarge { game: game.clone() }),
    }
}
