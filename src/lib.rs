#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

#[doc(inline)]
pub use {
    inarow_advice as play, inarow_exercises as exercises, inarow_notation as notation,
    inarow_opening as opening, inarow_rules as rules,
};

/// The exact solver.
///
/// A [`Solver`] answers a [`Query`] about a [`Position`] with a [`Solution`].
pub mod search {
    pub use inarow_connect4::book::{Book, BookError};
    pub use inarow_engine::{By, Monitor, Query, Solution, SolveError};
    pub use inarow_rules::{Length, Outcome, Value};
    pub use inarow_solver::{BookBuilder, BookProgress, Finding, Job, Solver, Split};
}

/// Proofs of a position's value that can be checked without searching.
///
/// A [`Prover`](proof::Prover) writes one, and [`verify`](proof::verify) checks it. The checker
/// depends on the rules alone, so a fault in the solver cannot make it accept a false claim.
/// `docs/proofs.md` gives the format.
///
/// ```
/// use inarow::{Game, Position, Query, Solver, proof, search::Value};
///
/// let position = Position::start(Game::tictactoe(4, 3, 3)?);
/// let mut file = Vec::new();
/// proof::Prover::new(Solver::new()).prove(&position, &Query::new(), &mut file)?;
///
/// let theorem = proof::verify(file.as_slice())?;
/// assert_eq!((theorem.position, theorem.value), (position, Value::Win));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod proof {
    pub use inarow_check::{Theorem, VerifyError, verify, verify_within};
    pub use inarow_solver::prove::{ProveError, Prover};

    pub use crate::strategy::strategy;
}

pub mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod gomocup;
pub mod question;
pub mod report;
#[cfg(site)]
mod site;
mod strategy;

pub use rules::{Board, Cell, Game, Kind, Player, Position};
pub use search::{Outcome, Query, Solution, Solver};
