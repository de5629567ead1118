//! The reflections and turns under which a game stays the same.

use super::{Cell, Game};

impl Game {
    /// The symmetries other than the identity, each as the image of every cell.
    pub(crate) fn symmetries(&self) -> Vec<Vec<Cell>> {
        let (width, height) = (self.width(), self.height());
        let map = |kind: usize| {
            let moved = |cell: Cell| {
                let (column, row) = (cell % width, cell / width);
                let column = if kind & 1 == 0 { column } else { width - 1 - column };
                let row = if kind & 2 == 0 { row } else { height - 1 - row };
                if kind & 4 == 0 { row * width + column } else { column * width + row }
            };
            (0..width * height).map(moved).collect::<Vec<_>>()
        };
        let kinds = match self.has_gravity() {
            true => 2,
            false if width == height => 8,
            false => 4,
        };
        let mut maps: Vec<_> = (0..kinds).map(map).collect();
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
