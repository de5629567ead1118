//! Moves that a symmetry makes equal.

use inarow_rules::{Cell, Position};

/// Sorts `moves` into those that the position's symmetries take to one another, in their order.
pub(super) fn classes(
    position: &Position,
    moves: impl IntoIterator<Item = Cell>,
) -> Vec<Vec<Cell>> {
    let (least_equal, mut classes) = (position.least_equal(), Vec::<Vec<Cell>>::new());
    let mut class_of = vec![None; least_equal.len()];
    for cell in moves {
        let class = *class_of[least_equal[cell]].get_or_insert(classes.len());
        classes.resize(classes.len().max(class + 1), Vec::new());
        if !classes[class].contains(&cell) {
            classes[class].push(cell);
        }
    }
    classes
}
