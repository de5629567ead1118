//! The exact solver.
//!
//! A [`Solver`] answers a [`Query`] about a [`Position`](crate::Position) with a [`Solution`]. It
//! has three engines: one for Connect Four, one for five in a row under every rule set, and one for
//! the other games in which any free cell may be played.

mod batch;
pub(crate) mod cells;
pub(crate) mod control;
pub(crate) mod draft;
mod drop;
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

pub use control::Monitor;
pub use drop::book::{Book, BookBuilder, BookError, BookProgress};
pub(crate) use drop::score::win_in;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use drop::train::train;
pub use error::SolveError;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use place::{train::train_placement, tune::tune_placement};
pub use query::{By, Query};
pub use solution::{Length, Outcome, Solution, Value};
pub use solver::Solver;
