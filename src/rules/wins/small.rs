//! The loop for boards too small to repay any set-up. It allocates nothing.

use super::Line;
use crate::rules::{Cell, Game, Kind};

/// The longest row and the largest grid that are looped over.
pub(super) const MAX_ROW: usize = 64;
const MAX_GRID: usize = 512;

/// Whether the loop should take `game`. With k = 1 it only lists the markers, at any size.
pub(super) fn suits(game: &Game) -> bool {
    game.k() == 1 || game.cells() <= if game.kind().is_grid() { MAX_GRID } else { MAX_ROW }
}

/// The lines of `game` whose cells are all `held`, in order.
pub(super) fn lines(game: &Game, held: impl Fn(Cell) -> bool + Copy) -> impl Iterator<Item = Line> {
    (0..game.cells())
        .filter(move |&start| held(start))
        .flat_map(|start| steps(game, start).map(move |step| Line { start, step }))
        .filter(move |line| line.cells(game.k()).skip(1).all(held))
}

/// The steps, ascending, of the lines that begin at `start` and stay on the board.
fn steps(game: &Game, start: Cell) -> impl Iterator<Item = usize> {
    let (width, gaps) = (game.width(), game.k() - 1);
    let (row, column) = (start / width, start % width);
    let (up_to, [left, right, down]) = match game.kind() {
        _ if gaps == 0 => (1, [false; 3]),
        Kind::Skip => ((width - 1 - start) / gaps, [false; 3]),
        _ => (0, [gaps <= column, gaps < width - column, gaps < game.height() - row]),
    };
    let on_grid =
        [(right, 1), (left && down, width - 1), (down, width), (right && down, width + 1)];
    (1..=up_to).chain(on_grid.into_iter().filter_map(|(fits, step)| fits.then_some(step)))
}
