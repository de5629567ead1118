//! The winning lines of each game.

use std::collections::BTreeSet;

use crate::{Cell, Game, game::Geometry};

/// Columns to the right and rows down.
pub(super) type Direction = (isize, isize);

/// A grid's directions, by ascending second cell.
pub(super) const DIRECTIONS: [Direction; 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];

impl Game {
    /// Every line, once. Cells ascend; lines are ordered by first cell, then second. Under a
    /// [`Rule`](super::Rule) other than freestyle, a line wins only if the points at its ends allow.
    ///
    /// The lines are made on demand: a long Skip Counter row has far too many to hold.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Cell>> + '_ {
        let starts = if self.listed_lines().is_some() { 0 } else { self.cells() };
        let regular = (0..starts).flat_map(move |start| {
            self.steps_from(start)
                .map(move |step| (0..self.k()).map(|i| start + i * step).collect())
        });
        regular.chain(self.listed_lines().into_iter().flatten().cloned())
    }

    /// The part of each line that is on the board, with repeats left out. These are the
    /// [lines](Game::lines), unless the board is [unbounded](Game::unbounded). There a line may
    /// reach past the window or miss it, and the last part is the empty one.
    pub fn traces(&self) -> Vec<Vec<Cell>> {
        let mut parts = BTreeSet::new();
        if self.is_unbounded() {
            let k = self.k() as isize;
            for cell in 0..self.cells() {
                for direction in [(1, 0), (-1, 1), (0, 1), (1, 1)] {
                    let part = |first| {
                        (first..first + k).filter_map(|i| self.step(cell, direction, i)).collect()
                    };
                    parts.extend(
                        (1 - k..=0).map(part).filter(|part: &Vec<Cell>| part.len() < self.k()),
                    );
                }
            }
            parts.insert(Vec::new());
        }
        self.lines().chain(parts.into_iter().rev()).collect()
    }

    /// The lines of a game that is given as a list of them.
    pub fn listed_lines(&self) -> Option<&[Vec<Cell>]> {
        match &self.geometry {
            Geometry::Listed(lines) => Some(lines),
            _ => None,
        }
    }

    /// The distances between neighbouring cells of the lines that begin at `start`, ascending.
    pub(super) fn steps_from(&self, start: Cell) -> impl Iterator<Item = usize> + use<> {
        let (width, gaps) = (self.width(), self.k() - 1);
        let (row, column) = (start / width, start % width);
        let (up_to, [left, right, down]) = match self.geometry {
            _ if gaps == 0 => (1, [false; 3]),
            Geometry::Row => ((width - 1 - start) / gaps, [false; 3]),
            _ => (0, [gaps <= column, gaps < width - column, gaps < self.height() - row]),
        };
        let on_grid =
            [(right, 1), (left && down, width - 1), (down, width), (right && down, width + 1)];
        (1..=up_to).chain(on_grid.into_iter().filter_map(|(fits, step)| fits.then_some(step)))
    }

    /// The cell that is `count` steps from `from`, if it is on the board.
    pub(super) fn step(&self, from: Cell, (right, down): Direction, count: isize) -> Option<Cell> {
        let (width, height) = (self.width(), self.height());
        let column = (from % width).checked_add_signed(right * count).filter(|&c| c < width)?;
        let row = (from / width).checked_add_signed(down * count).filter(|&r| r < height)?;
        Some(row * width + column)
    }

    /// The cells just past the two ends of a grid's `line` of two cells or more.
    pub fn ends_of(&self, line: &[Cell]) -> [Option<Cell>; 2] {
        let (width, [first, second]) = (self.width(), [line[0], line[1]]);
        let right = (second % width) as isize - (first % width) as isize;
        let direction = (right, (second / width - first / width) as isize);
        [-1, line.len() as isize].map(|count| self.step(first, direction, count))
    }

    /// Whether some line consists of `cell` and other cells that are all `held`, and has ends that
    /// are `accepted`.
    pub(super) fn line_through(
        &self,
        cell: Cell,
        held: impl Fn(Cell) -> bool,
        accepted: impl Fn([Option<Cell>; 2]) -> bool,
    ) -> bool {
        let gaps = self.k() - 1;
        let completes = |direction| {
            let run = |sign: isize| {
                let is_held =
                    |&count: &isize| self.step(cell, direction, sign * count).is_some_and(&held);
                (1..).take(gaps).take_while(is_held).count() as isize
            };
            (-run(-1)..=run(1).saturating_sub_unsigned(gaps)).any(|start| {
                accepted(
                    [start - 1, start + 1 + gaps as isize].map(|c| self.step(cell, direction, c)),
                )
            })
        };
        match &self.geometry {
            Geometry::Listed(lines) => lines
                .iter()
                .any(|line| line.contains(&cell) && line.iter().all(|&c| c == cell || held(c))),
            _ if gaps == 0 => true,
            Geometry::Row => {
                (1..=(self.cells() - 1) / gaps).any(|step| completes((step as isize, 0)))
            }
            Geometry::Grid | Geometry::Plane => DIRECTIONS.into_iter().any(completes),
        }
    }
}
