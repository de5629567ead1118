//! Why a question gets no answer.

use thiserror::Error;

use crate::{notation::NotationError, play::PlayError};

/// Why a question gets no answer.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The question names no game, position or move, or is past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The question is sound, but its search failed.
    #[error("{0}")]
    Failed(String),
}

impl From<NotationError> for Refusal {
    fn from(error: NotationError) -> Refusal {
        Refusal::Invalid(error.to_string())
    }
}

impl From<PlayError> for Refusal {
    fn from(error: PlayError) -> Refusal {
        match error {
            PlayError::Solve(_) => Refusal::Failed(error.to_string()),
            _ => Refusal::Invalid(error.to_string()),
        }
    }
}
