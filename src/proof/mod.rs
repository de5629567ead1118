//! Proofs of a position's value that can be checked without searching.
//!
//! A [`Prover`] writes one, and [`verify`] checks it. The checker uses only the rules, so a fault
//! in the solver cannot make it accept a false claim. `docs/proofs.md` gives the format.
//!
//! ```
//! use inarow::{Game, Position, Query, Solver, proof, search::Value};
//!
//! let position = Position::start(Game::tictactoe(4, 3, 3)?);
//! let mut file = Vec::new();
//! proof::Prover::new(Solver::new()).prove(&position, &Query::new(), &mut file)?;
//!
//! let theorem = proof::verify(file.as_slice())?;
//! assert_eq!((theorem.position, theorem.value), (position, Value::Win));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod format;
mod make;
#[cfg(test)]
mod tests;
mod theorem;

pub use check::{VerifyError, verify, verify_within};
pub use make::{ProveError, Prover};
pub use theorem::Theorem;
