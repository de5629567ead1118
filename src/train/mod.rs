//! Rebuilds the learned weights by self-play. This is a development tool, not a stable interface.

pub mod connect4;
pub mod gomoku;
pub mod placement;
