//! A game's winning lines, packed: a long Skip Counter row has half a million.

use crate::rules::Game;

const _: () = assert!(super::MAX_CELLS <= u16::MAX as usize);

pub(super) struct Lines {
    /// The cells of every line, one line after another.
    cells: Vec<u16>,
    /// Where each line begins, and where the last one ends.
    bounds: Vec<u32>,
}

impl Lines {
    /// The lines of a game that is not too large to play.
    pub fn of(game: &Game) -> Lines {
        let mut lines = Lines { cells: Vec::new(), bounds: vec![0] };
        for line in game.lines() {
            lines.cells.extend(line.iter().map(|&cell| cell as u16));
            lines.bounds.push(lines.cells.len() as u32);
        }
        lines
    }

    pub fn get(&self, index: usize) -> &[u16] {
        &self.cells[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u16]> {
        (0..self.bounds.len() - 1).map(|index| self.get(index))
    }
}
