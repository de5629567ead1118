//! Which move to try first. The order changes the cost of a search, never its result.

use super::{
    bits::{Bits, Lanes},
    children::{Child, Children},
    node::Node,
    score::Score,
    shape::Shape,
};

/// A way to rank a node's candidates.
pub trait Order<S: Shape>: Sync {
    /// Sets the priority of each candidate in a search for `target`.
    fn rank<L: Lanes<Bits = S::Bits>>(
        &self,
        shape: &S,
        node: &Node<S::Bits>,
        target: Score,
        children: &mut Children<L>,
    );
}

/// An order for any board: make threats, and spoil the opponent's lines.
pub struct ByThreats;

impl<S: Shape> Order<S> for ByThreats {
    #[inline(always)]
    fn rank<L: Lanes<Bits = S::Bits>>(
        &self,
        shape: &S,
        node: &Node<S::Bits>,
        _: Score,
        children: &mut Children<L>,
    ) {
        for i in 0..children.candidates.len() {
            let Child { bit, my_threats, their_lines, .. } = children.get(children.candidates[i]);
            let useful = my_threats & !node.their_threats.up(1);
            let good = if node.empty(shape) % 2 == 0 { !shape.upper() } else { shape.upper() };
            let column = (bit.first() / shape.stride()) as i32;
            let off_centre = (2 * column + 1 - shape.width() as i32).abs();
            let spoils = bit.up(1) & node.my_threats != S::Bits::ZERO;
            children.candidates[i].priority = 16 * useful.count() as i32
                + 8 * (useful & good).count() as i32
                - 2 * their_lines.count() as i32
                - 3 * off_centre
                - 32 * i32::from(spoils);
        }
    }
}
