//! Shrinks a state to the part that matters, so that more positions share a table entry.

use super::{
    cells::Cells,
    lines::Lines,
    state::{State, Style},
};
use crate::rules::Cell;

impl<const W: usize> State<W> {
    /// Removes twins, and then the cells on no live line. Tells `paired` of each pair of twins.
    ///
    /// Twins are two free cells on exactly the same lines of the attacker, and on none of the
    /// defender. The defender answers one with the other, which stops those lines and changes
    /// nothing else.
    pub fn reduce(&mut self, lines: &Lines<W>, mut paired: impl FnMut([Cell; 2])) {
        if self.style != Style::Any {
            return;
        }
        let [attacker, defender] = &mut self.needs;
        let defended = defender.span(lines, 0);
        let mut unchecked = self.free - defended;
        while let Some(cell) = unchecked.first() {
            unchecked -= Cells::of(cell);
            let through = lines.through(cell);
            if !attacker.uses(through) {
                continue;
            }
            let others = self.free - defended - Cells::of(cell);
            let is_twin =
                |&other: &Cell| attacker.companions(lines, other, Cells::of(cell)).has(cell);
            if let Some(twin) = attacker.companions(lines, cell, others).iter().find(is_twin) {
                attacker.block(through);
                paired([cell, twin]);
                unchecked = self.free - defended;
            }
        }
        let attacked = attacker.span(lines, 0);
        self.free &= attacked | defended;
        self.held = [self.held[0] & attacked, self.held[1] & defended];
    }
}
