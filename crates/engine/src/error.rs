//! Why the solver gives no answer.

use std::{io, path::PathBuf};

use inarow_rules::Game;
use thiserror::Error;

/// Why the solver gives no answer. Running out of time is not an error.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum SolveError {
    #[error("{game} is past the solver's limit of {limit} {unit}")]
    TooLarge { game: Game, limit: usize, unit: &'static str },
    #[error("the unbounded board is only for proofs of five in a row: see `inarow prove`")]
    Unbounded,
    #[error("the system refused {bytes} bytes of memory for the search: {source}")]
    Memory { bytes: usize, source: io::Error },
    #[error("checkpoint {}: {source}", .path.display())]
    Checkpoint { path: PathBuf, source: io::Error },
    #[error("where markers fall, only wins by fours can be looked for, not wins by threats")]
    NoThreats,
    #[error("a depth of {depth} is past the limit of {limit} sub-positions")]
    TooDeep { depth: usize, limit: usize },
}
