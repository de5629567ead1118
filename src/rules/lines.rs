//! The winning lines of each game.

use super::{Cell, Game, Kind};

/// A grid's directions as (columns right, rows down), by ascending second cell.
const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];

impl Game {
    /// Every winning line, once. Cells ascend; lines are ordered by first cell, then second.
    ///
    /// The lines are made on demand: a long Skip Counter row has far too many to hold.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Cell>> + '_ {
        let starts = if self.kind() == Kind::Custom { 0 } else { self.cells() };
        let regular = (0..starts).flat_map(move |start| {
            self.steps_from(start)
                .map(move |step| (0..self.k()).map(|i| start + i * step).collect())
        });
        regular.chain(self.listed_lines().cloned())
    }

    fn listed_lines(&self) -> impl Iterator<Item = &Vec<Cell>> {
        self.listed.iter().flat_map(|lines| lines.iter())
    }

    /// The distances between neighbouring cells of the lines that begin at `start`, ascending.
    fn steps_from(&self, start: Cell) -> impl Iterator<Item = usize> + '_ {
        let gaps = self.k() - 1;
        let (any_step_up_to, directions) = match self.kind() {
            _ if gaps == 0 => (1, &[][..]),
            Kind::Skip => ((self.cells() - 1 - start) / gaps, &[][..]),
            _ => (0, &DIRECTIONS[..]),
        };
        let on_grid = directions
            .iter()
            .filter(move |&&direction| self.ray(start, direction).nth(gaps - 1).is_some())
            .map(|&(right, down)| (right + down * self.width() as isize) as usize);
        (1..=any_step_up_to).chain(on_grid)
    }

    /// The cells met on going from `from` to the edge of the board, `from` left out.
    fn ray(&self, from: Cell, (right, down): (isize, isize)) -> impl Iterator<Item = Cell> {
        let (width, height) = (self.width(), self.height());
        (1..).map_while(move |i| {
            let column = (from % width).checked_add_signed(right * i).filter(|&c| c < width)?;
            let row = (from / width).checked_add_signed(down * i).filter(|&r| r < height)?;
            Some(row * width + column)
        })
    }

    /// Whether some line consists of `cell` and other cells that are all `held`.
    pub(crate) fn line_through(&self, cell: Cell, held: impl Fn(Cell) -> bool) -> bool {
        let gaps = self.k() - 1;
        let run = |direction| self.ray(cell, direction).take(gaps).take_while(|&c| held(c)).count();
        let completes =
            |(right, down): (isize, isize)| run((right, down)) + run((-right, -down)) >= gaps;
        match self.kind() {
            Kind::Custom => self
                .listed_lines()
                .any(|line| line.contains(&cell) && line.iter().all(|&c| c == cell || held(c))),
            _ if gaps == 0 => true,
            Kind::Skip => (1..=(self.cells() - 1) / gaps).any(|step| completes((step as isize, 0))),
            _ => DIRECTIONS.into_iter().any(completes),
        }
    }
}
