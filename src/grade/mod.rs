//! Marks a solution to an exercise, and explains each failure.
//!
//! - `run` starts the program within limits, and cleans up after it.
//! - `tictactoe` and `skip` each supply cases and diagnose a run, as an `exercise`.
//! - `marking` runs the cases, groups the `finding`s by cause and shortens each example.
//! - `report` writes the result in each format.

// Elsewhere nothing can be run, which leaves parts of `run` unused.
#![cfg_attr(not(unix), allow(dead_code))]

pub mod exercise;
pub mod finding;
pub mod marking;
pub mod report;
pub mod run;
pub mod skip;
pub mod tictactoe;
