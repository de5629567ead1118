#![doc = include_str!("../README.md")]

// Each layer uses only those above it.
mod cpu;
pub mod rules;

pub mod notation;

pub mod search;

pub mod proof;
pub mod report;

pub mod exercises;
pub mod play;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;

pub use rules::{Board, Cell, Game, Kind, Player, Position};
pub use search::{Outcome, Query, Solution, Solver};
