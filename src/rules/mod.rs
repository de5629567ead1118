//! One model of the rules for every game.
//!
//! A [`Game`] says where markers may go and which sets of cells win. A [`Board`] is any
//! arrangement of markers, and can be checked for wins. A [`Position`] is a board that turns could
//! have produced, and can be played on and solved.

mod board;
mod drops;
mod error;
mod game;
mod lines;
mod player;
mod position;
mod reachable;
pub(crate) mod wins;

pub use board::Board;
pub use error::{GameError, MoveError, PositionError};
pub use game::{Game, Kind};
pub use player::Player;
pub use position::{Position, Status};

/// A cell's number: from 0, in reading order. A move is the cell that it fills.
pub type Cell = usize;
