//! The three exercises, on each example that they give.

#[cfg(feature = "cli")]
mod command;
mod skip;
mod tictactoe;
mod transform;
