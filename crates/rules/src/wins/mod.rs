//! Finds the lines that a player holds.
//!
//! Outside custom games a line is k cells a fixed step apart, so one search serves them all:
//!
//! - `small` loops over a board that is too small to repay any set-up;
//! - `stream` yields a larger board's lines in order, one `batch` at a time;
//! - `markers` fills a batch: by pairs of markers if they are sparse, or else by the `kernel`,
//!   which runs on `bits` with the instructions of a `vector` back end.

mod batch;
mod bits;
mod kernel;
mod line;
mod markers;
mod players;
mod small;
mod stream;
#[cfg(test)]
mod tests;
mod vector;

pub use players::first_of_any_player;

use self::{markers::Markers, stream::Stream};
use crate::{Board, Cell, Player, game::Geometry};

impl Board {
    /// The first line that wins for `player`: the smallest first cell, then the smallest second.
    /// Breaker has none.
    ///
    /// ```
    /// use inarow_rules::{Board, Game, Player};
    ///
    /// let cells = (0..1_000_000).map(|cell| (cell % 1000 == 7).then_some(Player::X)).collect();
    /// let board = Board::new(Game::skip(1_000_000, 4)?, cells)?;
    /// assert_eq!(board.first_win(Player::X), Some(vec![7, 1007, 2007, 3007]));
    /// assert_eq!(board.first_win(Player::O), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn first_win(&self, player: Player) -> Option<Vec<Cell>> {
        self.wins(player).next()
    }

    /// Every line that wins for `player`, in the order of [`Game::lines`](super::Game::lines).
    ///
    /// Lines are found on demand, in memory linear in the board. A long search uses the threads of
    /// the current [rayon] pool.
    pub fn wins(&self, player: Player) -> impl Iterator<Item = Vec<Cell>> + '_ {
        self.held_lines(player).filter(move |line| self.would_win(player, line))
    }

    /// The lines whose cells are all `player`'s, whatever the rule says of their ends.
    pub(super) fn held_lines(&self, player: Player) -> impl Iterator<Item = Vec<Cell>> + '_ {
        let game = self.game();
        let held = move |cell: Cell| self.cells[cell] == Some(player);
        let (mut listed, mut looped, mut streamed) = (None, None, None);
        match &game.geometry {
            _ if !game.lines_count_for(player) => {}
            Geometry::Listed(lines) => listed = Some(&lines[..]),
            _ if small::suits(game) => looped = Some(small::lines(game, held)),
            Geometry::Row => streamed = Markers::in_row(&self.cells, Some(player), game.k()),
            Geometry::Grid | Geometry::Plane => {
                streamed = Markers::in_grid(&self.cells, Some(player), game.width(), game.k())
            }
        }
        let listed = listed.into_iter().flatten().filter(move |line| line.iter().all(|&c| held(c)));
        let regular =
            looped.into_iter().flatten().chain(streamed.into_iter().flat_map(Stream::new));
        regular.map(|line| line.cells(game.k()).collect()).chain(listed.cloned())
    }
}
