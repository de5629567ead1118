#![doc = include_str!("../README.md")]

// Each layer uses only those above it.
mod cpu;
#[doc(hidden)]
pub mod draft;
mod host;
pub mod rules;

pub mod notation;

pub mod search;

pub mod exercises;
pub mod play;
pub mod proof;
#[cfg(any(test, feature = "train"))]
#[doc(hidden)]
pub mod train;

pub mod report;

pub mod api;
#[cfg(site)]
mod site;

pub use rules::{Board, Cell, Game, Kind, Player, Position};
pub use search::{Outcome, Query, Solution, Solver};
