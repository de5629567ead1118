//! The exact solver.
//!
//! A [`Solver`] answers a [`Query`] about a [`Position`](crate::Position) with a [`Solution`]. It
//! has two engines: one for Connect Four, and one for every game in which any free cell may be
//! played.

mod batch;
pub(crate) mod control;
mod draft;
mod drop;
pub(crate) mod engine;
mod error;
#[cfg(test)]
pub(crate) mod minimax;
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
pub use query::Query;
pub use solution::{Length, Outcome, Solution, Value};
pub use solver::Solver;
