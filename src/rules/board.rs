//! Any arrangement of markers.

use super::{Game, Player, PositionError};

/// Markers on a game's cells, whether or not turns could have put them there.
///
/// A board can be checked for wins. To play on it or solve it, turn it into a
/// [`Position`](super::Position).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    game: Game,
    pub(super) cells: Vec<Option<Player>>,
}

impl Board {
    /// The board with these `cells`, in reading order.
    pub fn new(game: Game, cells: Vec<Option<Player>>) -> Result<Board, PositionError> {
        if cells.len() == game.cells() {
            Ok(Board { game, cells })
        } else {
            Err(PositionError::WrongLength { found: cells.len(), expected: game.cells() })
        }
    }

    /// The board with no markers.
    pub fn empty(game: Game) -> Board {
        Board { cells: vec![None; game.cells()], game }
    }

    /// The rules.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who holds each cell, in reading order.
    pub fn cells(&self) -> &[Option<Player>] {
        &self.cells
    }

    /// How many markers `player` has.
    pub fn count(&self, player: Player) -> usize {
        self.cells.iter().filter(|&&cell| cell == Some(player)).count()
    }

    /// Whether every cell is taken.
    pub fn is_full(&self) -> bool {
        self.cells.iter().all(Option::is_some)
    }
}
