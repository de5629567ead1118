//! Rebuilds the learned weights by self-play. This is a development tool, not a stable interface.

#[cfg(feature = "train")]
pub mod connect4;
pub mod gomoku;
pub mod placement;
