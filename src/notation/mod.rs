//! Games, positions and moves as text.
//!
//! A [`Setup`] is a game as a user describes it, and reads every form of position:
//!
//! ```
//! use inarow::{Kind, notation::{Setup, diagram}};
//!
//! let setup = Setup::new(Kind::TicTacToe);
//! let position = setup.position("b2 a1")?;
//! assert_eq!(diagram(position.board()), ".../.O./X..");
//! assert_eq!(setup.position("[[0,0,0],[0,2,0],[1,0,0]]")?, position);
//! # Ok::<(), inarow::notation::NotationError>(())
//! ```

mod drawing;
mod error;
mod markers;
mod moves;
mod reader;
mod settings;
mod setup;
mod uci;

pub use drawing::draw;
pub use error::{NotationError, excerpt};
pub use markers::diagram;
pub use moves::{cell_name, move_list, move_name, parse_move};
pub use reader::{Entry, LineFormat, Reader};
pub use settings::{Size, parse_kind, parse_lines, parse_player, parse_size};
pub use setup::{Record, Setup, Unchecked};
