//! The size of a board.

use std::fmt;

/// A board's size as a user gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    /// A width and a height.
    Grid(usize, usize),
    /// The cells of a one-row game.
    Row(usize),
    /// The whole plane. Cells have names in a window of [`WINDOW`](Size::WINDOW) by as many.
    Unbounded,
}

impl Size {
    /// The side of the unbounded board's window.
    pub const WINDOW: usize = 45;
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Size::Grid(width, height) => write!(f, "{width}x{height}"),
            Size::Row(cells) => write!(f, "{cells}"),
            Size::Unbounded => f.write_str("unbounded"),
        }
    }
}
