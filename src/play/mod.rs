//! Opponents, move ratings and game reviews, for every game.
//!
//! An [`Opponent`] picks a move in a limited time, at a chosen [`Level`]. An [`Analyst`] rates the
//! moves of a position and reviews a game. Both ask the exact [`Solver`](crate::Solver) where they
//! can, and look ahead by rules of thumb where they cannot. A [`Choice`] says which it was.
//!
//! ```
//! use std::time::Duration;
//!
//! use inarow::play::{Level, Opponent};
//! use inarow::{Game, Position, Solver};
//!
//! let mut solver = Solver::new();
//! let mut opponent = Opponent::new(Level::Perfect).with_time_limit(Duration::from_secs(5));
//! let mut position = Position::start(Game::tictactoe(3, 3, 3)?);
//! while !position.is_over() {
//!     position.play(opponent.choose(&mut solver, &position)?.cell())?;
//! }
//! assert_eq!(position.winner(), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyst;
mod choice;
mod clock;
mod error;
mod field;
mod forcing;
mod judgement;
mod level;
mod lines;
mod lookahead;
mod notebook;
mod opponent;
mod ratings;
mod review;
mod threats;

pub use analyst::Analyst;
pub use choice::Choice;
pub use error::{MAX_CELLS, PlayError, supports};
pub use level::Level;
pub use notebook::Notebook;
pub use opponent::Opponent;
pub use ratings::Ratings;
pub use review::{Fault, Mistake, Review};
pub use threats::{Threat, threats};
