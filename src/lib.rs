#![doc = include_str!("../README.md")]

// Each layer uses only those above it.
pub mod rules;

pub mod notation;

pub mod search;

pub mod proof;
pub mod report;

pub mod exercises;
pub mod play;

pub use rules::{Board, Cell, Game, Kind, Player, Position};
pub use search::{Outcome, Query, Solution, Solver};
