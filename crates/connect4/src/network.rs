//! The learned move order: a network of one hidden layer that predicts, for each move, how cheaply
//! it can be proved to reach the target.

use bytemuck::Zeroable;

use crate::{
    bits::{Bits, Lanes},
    children::Children,
    features::{self, COVERED, GAINING, LOSING, PLANES, each_row, plane_row},
    node::Node,
    order::{ByThreats, Order},
    score::Score,
    shape::Shape,
    weights::{self, HIDDEN, Row, Term},
};

/// The network's output for odds of e to 1.
pub const LOGIT: i32 = 1 << 18;
/// What a point of the plain order adds. The network alone chooses better moves, but less alike in
/// similar positions, so that fewer lines of play meet in the table.
const PLAIN_POINT: i32 = LOGIT / 36;
/// A move is doubtful if its output is below this for each empty cell: larger proofs score lower.
const DOUBT_A_CELL: i32 = -LOGIT / 28;

impl Row {
    #[inline(always)]
    pub fn add(&mut self, other: &Row) {
        for i in 0..HIDDEN {
            self.0[i] = self.0[i].wrapping_add(other.0[i]);
        }
    }

    #[inline(always)]
    fn remove(&mut self, other: &Row) {
        for i in 0..HIDDEN {
            self.0[i] = self.0[i].wrapping_sub(other.0[i]);
        }
    }

    /// The weighted sum of the positive part of this hidden layer.
    #[inline(always)]
    pub fn output(&self, weights: &Row) -> i32 {
        let mut sum = 0i32;
        for i in 0..HIDDEN {
            sum = sum.wrapping_add(i32::from(self.0[i].max(0)) * i32::from(weights.0[i]));
        }
        sum
    }
}

/// The network of one shape for careful rankings, and `ByThreats` for the rest.
pub struct Learned {
    /// For an even number of empty cells, and for an odd number.
    pub sides: [Vec<Row>; 2],
}

impl Learned {
    /// For a shape of ordinary Connect Four.
    pub fn trained(shape: &impl Shape) -> Learned {
        Learned::new(shape, &weights::terms(shape), weights::trained(shape))
    }

    #[inline(always)]
    pub fn new(shape: &impl Shape, terms: &[Term], stored: [&[Row]; 2]) -> Learned {
        let mut sides = [(); 2].map(|()| vec![Row::zeroed(); plane_row(shape, PLANES)]);
        for (rows, stored) in sides.iter_mut().zip(stored) {
            for term in terms {
                let mut row = stored[term.feature];
                if term.is_swapped {
                    let (left, right) = row.0.split_at_mut(HIDDEN / 2);
                    left.swap_with_slice(right);
                }
                rows[term.row].add(&row);
            }
        }
        Learned { sides }
    }

    /// Sets each candidate's priority to the network's output. The hidden layer is summed once for
    /// the node, and then changed by the few features in which each move differs.
    #[inline(always)]
    pub fn predict<S: Shape, L: Lanes<Bits = S::Bits>>(
        &self,
        shape: &S,
        node: &Node<S::Bits>,
        target: Score,
        children: &mut Children<L>,
    ) {
        let rows = &self.sides[node.empty(shape) as usize % 2][..];
        let before = features::planes(shape, node, S::Bits::ZERO, node.my_threats);
        let mut shared = Row::zeroed();
        for (plane, &bits) in before.iter().enumerate() {
            each_row(
                plane_row(shape, plane),
                bits,
                #[inline(always)]
                |row| shared.add(&rows[row]),
            );
        }
        for row in features::node_rows(node.empty(shape), target) {
            shared.add(&rows[row]);
        }
        let (mut batch, mut after) = (usize::MAX, [children.lanes; PLANES]);
        for i in 0..children.candidates.len() {
            let (index, child) =
                (children.candidates[i].index as usize, children.get(children.candidates[i]));
            if batch != index / L::COUNT {
                batch = index / L::COUNT;
                let moves = &children.batches[batch];
                after = features::planes(shape, node, moves.bit, moves.my_threats);
            }
            let mut hidden = shared;
            for plane in GAINING {
                let gained = after[plane].lane(index % L::COUNT) & !before[plane];
                each_row(
                    plane_row(shape, plane),
                    gained,
                    #[inline(always)]
                    |row| hidden.add(&rows[row]),
                );
            }
            for plane in COVERED {
                if before[plane] & child.bit != S::Bits::ZERO {
                    hidden.remove(&rows[plane_row(shape, plane) + child.bit.first() as usize]);
                }
            }
            for plane in LOSING {
                let lost = before[plane] & !after[plane].lane(index % L::COUNT);
                each_row(
                    plane_row(shape, plane),
                    lost,
                    #[inline(always)]
                    |row| hidden.remove(&rows[row]),
                );
            }
            for row in features::move_rows(&child) {
                hidden.add(&rows[row]);
            }
            children.candidates[i].priority = hidden.output(&rows[features::output_row(target)]);
        }
    }
}

impl<S: Shape> Order<S> for Learned {
    #[inline(always)]
    fn rank<L: Lanes<Bits = S::Bits>>(
        &self,
        shape: &S,
        node: &Node<S::Bits>,
        target: Score,
        careful: bool,
        children: &mut Children<L>,
    ) {
        // On 6x9 the borrowed network doubles the nodes of the plain order.
        if !careful || (shape.width(), shape.height()) == (6, 9) {
            return ByThreats.rank(shape, node, target, false, children);
        }
        self.predict(shape, node, target, children);
        for i in 0..children.candidates.len() {
            let plain = ByThreats::priority(shape, node, &children.get(children.candidates[i]));
            let candidate = &mut children.candidates[i];
            candidate.doubtful = candidate.priority < DOUBT_A_CELL * node.empty(shape) as i32;
            candidate.priority += PLAIN_POINT * plain;
        }
    }
}
