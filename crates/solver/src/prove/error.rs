//! Why no proof was written.

use std::io;

use inarow_check::VerifyError;
use inarow_engine::SolveError;
use inarow_rules::Rule;
use thiserror::Error;

/// Why no proof was written.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum ProveError {
    #[error(transparent)]
    Solve(#[from] SolveError),
    #[error("the position is a draw, and under the rule {0} only wins have proofs")]
    Rule(Rule),
    #[error("no win was found, and on the unbounded board only wins have proofs")]
    NoWinFound,
    #[error("the search was stopped before the proof was complete")]
    Stopped,
    #[error("the proof would pass the limit of {limit} steps")]
    TooManySteps { limit: u64 },
    #[error("the proof would pass {limit} steps, the most that its share of the memory holds")]
    OutOfMemory { limit: u64 },
    #[error("the solver contradicted itself, which is a bug")]
    Contradiction,
    #[error("the checker did not accept the proof: {0}")]
    Refused(VerifyError),
    #[error("cannot write the proof: {0}")]
    Write(#[from] io::Error),
}
