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
        Refusal::Invalid(without_flags(&error.to_string()))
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

/// Each phrase of the library's that names one of the command's flags, and the same for those who
/// have a form or a question in its place.
const PHRASES: [(&str, &str); 20] = [
    ("give a diagram or --size N", "give a diagram or a number of cells"),
    ("contradicts --size", "is not the chosen size,"),
    ("separate the rows or give --size", "separate the rows or choose the size"),
    (", or give --size", ", or choose the size"),
    ("--first changes that", "the other player can be chosen to go first"),
    ("use --from pons", "leave it out"),
    ("a score, which --from pons reads,", "a score, which should be left out,"),
    ("which --columns-from 0 says", "where here they count from 1"),
    ("if the columns count from 0, give --columns-from 0", "here they count from 1"),
    ("; --memory changes that", ""),
    ("contradicts --to-move", "contradicts the choice of"),
    ("; --to-move makes the diagram a set-up, with any counts", ""),
    ("--rule changes that", "another rule can be chosen"),
    ("give --rule", "choose a rule other than freestyle"),
    ("--lines is only", "winning lines are only"),
    (": give --lines FILE", ""),
    ("takes no -k", "takes no k"),
    ("--file reads those", "open them as a file"),
    ("check, solve and review read one with --file", "open the file itself"),
    (": give --from uci", ": only the command reads those"),
];

pub(super) fn without_flags(text: &str) -> String {
    PHRASES.iter().fold(text.into(), |text: String, (flag, plain)| text.replace(flag, plain))
}
