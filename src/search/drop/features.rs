//! What the learned move order sees of a 7x6 position, just after my move.
//!
//! It sees no stones, only what decides the rest of the game: column heights, open lines, and the
//! cells in which lines are nearly complete. Each set bit of each plane selects a row of weights.

use super::{
    bits::{Bits, Lanes},
    children::Child,
    node::Node,
    patterns::{Lines, spread},
    score::Score,
    shape::{Shape, Standard},
};

/// Heights, then mine and theirs of each of: threats, cells of half-built lines, open lines.
pub const PLANES: usize = 7;
/// In a plane of lines, diagonals are moved up by this much, past the horizontal lines.
pub const DIAGONALS: u32 = 28;
pub const PLANE_ROWS: usize = 56;

const TARGETS: usize = 16;
const TARGET: usize = PLANES * PLANE_ROWS;
const EMPTY: usize = TARGET + TARGETS;
const REPLIES: usize = EMPTY + 21;
const HOLES: usize = REPLIES + 8;
const OUTPUT: usize = HOLES + 16;
/// How many rows of weights each player has.
pub const ROWS: usize = OUTPUT + TARGETS;

/// The planes after a stone of mine on each `bit`, which gives me `my_threats`.
#[inline(always)]
pub fn planes<L: Lanes<Bits = u64>>(node: &Node<u64>, bit: L, my_threats: L) -> [L; PLANES] {
    let (mine, theirs) = (bit.splat(node.mine) | bit, bit.splat(node.mine ^ node.stones));
    let empty = bit.splat(Standard.board()) ^ mine ^ theirs;
    let ((my_halves, my_lines), (their_halves, their_lines)) =
        (prospects(mine, empty), prospects(theirs, empty));
    let heights = (mine | theirs).plus(bit.splat(Standard.bottom()));
    [
        heights,
        my_threats,
        bit.splat(node.their_threats) & empty,
        my_halves,
        their_halves,
        my_lines,
        their_lines,
    ]
}

/// The empty cells of the open lines that hold two `stones` or more, and the open lines.
#[inline(always)]
fn prospects<L: Lanes<Bits = u64>>(stones: L, empty: L) -> (L, L) {
    let open = Lines::within(&Standard, stones | empty);
    let mut halves = open.vertical.up(2) & stones.up(1);
    for (starts, step) in [(open.horizontal, 7), (open.rising, 8), (open.falling, 6)] {
        let (both, either) = (stones & stones.down(step), stones | stones.down(step));
        let two = both | both.down(2 * step) | (either & either.down(2 * step));
        halves = halves | spread(starts & two, step, 4);
    }
    (halves & empty, open.horizontal | (open.rising | open.falling).up(DIAGONALS))
}

/// Calls `row` for each set bit of a plane.
#[inline(always)]
pub fn plane_rows(plane: usize, mut bits: u64, mut row: impl FnMut(usize)) {
    while bits != 0 {
        row(plane * PLANE_ROWS + bits.first() as usize);
        bits &= bits - 1;
    }
}

#[inline(always)]
fn target_index(target: Score) -> usize {
    (target.clamp(-7, 8) + 7) as usize
}

/// The rows that are the same for all of a node's moves, beside those of the planes.
#[inline(always)]
pub fn node_rows(node: &Node<u64>, target: Score) -> [usize; 2] {
    [TARGET + target_index(target), EMPTY + node.ply as usize / 2]
}

/// The rows of one move, beside those of the planes.
#[inline(always)]
pub fn move_rows(child: &Child<u64>) -> [usize; 2] {
    let holes = 2 * child.holes.count().min(7) as usize + usize::from(child.claimed_lines != 0);
    [REPLIES + child.replies.count().min(7) as usize, HOLES + holes]
}

/// The row that weighs the hidden layer.
#[inline(always)]
pub fn output_row(target: Score) -> usize {
    OUTPUT + target_index(target)
}
