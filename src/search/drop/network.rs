//! The learned move order for 7x6: a network of one hidden layer that predicts, for each move, how
//! cheaply it can be proved to reach the target.

use super::{
    bits::Lanes,
    children::Children,
    features::{self, PLANES, ROWS, plane_rows},
    node::Node,
    order::{ByThreats, Order},
    score::Score,
    shape::Standard,
};

pub const HIDDEN: usize = 128;

/// A kind of weight: 16-bit integers in the search, and floats in training.
pub trait Weight: Copy + Default {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The weighted sum of the positive part of `hidden`, as an integer of the same order.
    fn output(hidden: &[Self; HIDDEN], weights: &[Self; HIDDEN]) -> i32;
}

impl Weight for i16 {
    #[inline(always)]
    fn plus(self, other: i16) -> i16 {
        self.wrapping_add(other)
    }
    #[inline(always)]
    fn minus(self, other: i16) -> i16 {
        self.wrapping_sub(other)
    }
    #[inline(always)]
    fn output(hidden: &[i16; HIDDEN], weights: &[i16; HIDDEN]) -> i32 {
        let mut sum = 0i32;
        for i in 0..HIDDEN {
            sum = sum.wrapping_add(i32::from(hidden[i].max(0)) * i32::from(weights[i]));
        }
        sum
    }
}

/// One player's weights.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Side<W>(pub [[W; HIDDEN]; ROWS]);

impl<W: Weight> Side<W> {
    #[inline(always)]
    pub fn add(&self, hidden: &mut [W; HIDDEN], row: usize) {
        let row = &self.0[row];
        for i in 0..HIDDEN {
            hidden[i] = hidden[i].plus(row[i]);
        }
    }

    #[inline(always)]
    fn remove(&self, hidden: &mut [W; HIDDEN], row: usize) {
        let row = &self.0[row];
        for i in 0..HIDDEN {
            hidden[i] = hidden[i].minus(row[i]);
        }
    }

    /// Sets each candidate's priority to the network's output. The hidden layer is summed once for
    /// the node, and then changed by the few features in which each move differs.
    #[inline(always)]
    pub fn rank<L: Lanes<Bits = u64>>(
        &self,
        node: &Node<u64>,
        target: Score,
        children: &mut Children<L>,
    ) {
        let before = features::planes(node, 0, node.my_threats);
        let mut shared = [W::default(); HIDDEN];
        for (plane, &bits) in before.iter().enumerate() {
            plane_rows(
                plane,
                bits,
                #[inline(always)]
                |row| self.add(&mut shared, row),
            );
        }
        for row in features::node_rows(node, target) {
            self.add(&mut shared, row);
        }
        let (mut batch, mut after) = (usize::MAX, [children.lanes; PLANES]);
        for i in 0..children.candidates.len() {
            let candidate = children.candidates[i];
            let index = candidate.index as usize;
            if batch != index / L::COUNT {
                batch = index / L::COUNT;
                after = features::planes(
                    node,
                    children.batches[batch].bit,
                    children.batches[batch].my_threats,
                );
            }
            let mut hidden = shared;
            for plane in 0..PLANES {
                let now = after[plane].lane(index % L::COUNT);
                plane_rows(
                    plane,
                    now & !before[plane],
                    #[inline(always)]
                    |row| self.add(&mut hidden, row),
                );
                plane_rows(
                    plane,
                    before[plane] & !now,
                    #[inline(always)]
                    |row| self.remove(&mut hidden, row),
                );
            }
            for row in features::move_rows(&children.get(candidate)) {
                self.add(&mut hidden, row);
            }
            children.candidates[i].priority =
                W::output(&hidden, &self.0[features::output_row(target)]);
        }
    }
}

/// The network's output for odds of e to 1.
pub const LOGIT: i32 = 1 << 18;
/// What a point of the plain order adds. The network alone chooses better moves, but less alike in
/// similar positions, so that fewer lines of play meet in the table.
const PLAIN_POINT: i32 = LOGIT / 25;
/// A move is doubtful if its output is below this for each empty cell: larger proofs score lower.
const DOUBT_A_CELL: i32 = -LOGIT / 20;

/// The network for careful rankings, and [`ByThreats`] for the rest.
pub struct Learned(&'static [Side<i16>]);

impl Learned {
    /// The file has the weights for the first player and for the second, in little-endian order.
    pub fn trained() -> Learned {
        // SAFETY: any bytes are valid integers.
        let (_, sides, _) = unsafe { crate::host::asset!("connect4-7x6.weights").align_to() };
        assert_eq!(sides.len(), 2);
        Learned(sides)
    }
}

impl Order<Standard> for Learned {
    #[inline(always)]
    fn rank<L: Lanes<Bits = u64>>(
        &self,
        shape: &Standard,
        node: &Node<u64>,
        target: Score,
        careful: bool,
        children: &mut Children<L>,
    ) {
        if !careful {
            return ByThreats.rank(shape, node, target, false, children);
        }
        self.0[node.ply as usize % 2].rank(node, target, children);
        for i in 0..children.candidates.len() {
            let plain = ByThreats::priority(shape, node, &children.get(children.candidates[i]));
            let candidate = &mut children.candidates[i];
            candidate.doubtful = candidate.priority < DOUBT_A_CELL * node.empty(shape) as i32;
            candidate.priority += PLAIN_POINT * plain;
        }
    }
}
