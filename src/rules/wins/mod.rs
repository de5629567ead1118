//! Finds the lines that a player holds.

use super::{Board, Cell, Player};

impl Board {
    /// The first line that wins for `player`: the smallest first cell, then the smallest second.
    /// Breaker has none.
    pub fn first_win(&self, player: Player) -> Option<Vec<Cell>> {
        self.wins(player).next()
    }

    /// Every line that wins for `player`, in the order of [`Game::lines`](super::Game::lines).
    pub fn wins(&self, player: Player) -> impl Iterator<Item = Vec<Cell>> + '_ {
        let counts = self.game().lines_count_for(player);
        (self.game().lines())
            .take_while(move |_| counts)
            .filter(move |line| line.iter().all(|&cell| self.cells[cell] == Some(player)))
    }
}
