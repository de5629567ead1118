//! Opponents, reviews, and the game in the terminal.

mod analysis;
#[cfg(feature = "cli")]
mod commands;
mod opponents;
mod support;
#[cfg(all(unix, feature = "cli"))]
mod terminal;
