//! The exact solver.
//!
//! A [`Solver`] answers a [`Query`] about a [`Position`](crate::Position) with a [`Solution`]. It
//! has three engines: one for Connect Four, one for five in a row under every rule set, and one for
//! the other games in which any free cell may be played.

mod batch;
pub(crate) mod cells;
mod checkpoint;
pub(crate) mod control;
pub(crate) mod drop;
pub(crate) mod engine;
mod error;
pub(crate) mod field;
pub(crate) mod gomoku;
mod line;
pub(crate) mod memory;
#[cfg(test)]
pub(crate) mod minimax;
mod moves;
pub(crate) mod place;
mod query;
mod solution;
mod solver;
mod split;

pub use control::Monitor;
pub use drop::book::{Book, BookBuilder, BookError, BookProgress};
pub(crate) use drop::score::win_in;
pub use error::SolveError;
pub use query::{By, Query};
pub use solution::{Length, Outcome, Solution, Value};
pub use solver::Solver;
pub use split::{Finding, Job, Split};
