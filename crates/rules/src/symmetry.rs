//! The reflections and turns under which a game stays the same.

use crate::{Cell, Game, Position};

impl Game {
    /// How many [turns](Game::turned) the board has. On a narrow one, some are the same.
    pub fn turns(&self) -> u8 {
        match self.has_gravity() {
            true => 2,
            false if self.width() == self.height() => 8,
            false => 4,
        }
    }

    /// Where a `turn` takes `cell`. Its lowest bit reverses the columns, the next reverses the rows,
    /// and the third then exchanges the two. Proofs store these numbers.
    pub fn turned(&self, turn: u8, cell: Cell) -> Cell {
        let (width, height) = (self.width(), self.height());
        let (column, row) = (cell % width, cell / width);
        let column = if turn & 1 == 0 { column } else { width - 1 - column };
        let row = if turn & 2 == 0 { row } else { height - 1 - row };
        if turn & 4 == 0 { row * width + column } else { column * width + row }
    }

    /// The symmetries other than the identity, each as the image of every cell.
    pub fn symmetries(&self) -> Vec<Vec<Cell>> {
        let map = |turn| (0..self.cells()).map(|cell| self.turned(turn, cell)).collect();
        let mut maps: Vec<Vec<Cell>> = (0..self.turns()).map(map).collect();
        maps.sort_unstable();
        maps.dedup();
        maps.remove(0);
        if let Some(lines) = self.listed_lines() {
            maps.retain(|map| {
                lines.iter().all(|line| {
                    let mut image: Vec<Cell> = line.iter().map(|&cell| map[cell]).collect();
                    image.sort_unstable();
                    lines.binary_search(&image).is_ok()
                })
            });
        }
        maps
    }
}

impl Position {
    /// For each cell, the least one that a symmetry of this position takes it to. Moves on cells
    /// with the same one are equal.
    pub fn least_equal(&self) -> Vec<Cell> {
        let (cells, mut maps) = (self.board().cells(), self.game().symmetries());
        maps.retain(|map| map.iter().zip(cells).all(|(&image, &held)| cells[image] == held));
        (0..cells.len())
            .map(|cell| maps.iter().map(|map| map[cell]).fold(cell, Cell::min))
            .collect()
    }
}
