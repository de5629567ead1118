//! Pairing strategies: disjoint pairs of free cells, one within each need of the attacker.
//!
//! The defender answers each cell of a pair with the other, so no line is ever completed. Finding
//! a pairing is NP-hard; this is a short backtracking search that may miss one.

use super::{
    cells::Cells,
    lines::{BLOCK, Block, Lines},
    needs::Needs,
    tune,
};
use crate::rules::Cell;

/// A need is counted as having at most this many unpaired cells.
const WIDEST: usize = 7;

/// The needs without a pair, by how many unpaired cells they have left.
type Unmet = [Block; WIDEST + 1];

struct Finder<const W: usize> {
    needs: [Cells<W>; BLOCK],
    through: [[Block; 64]; W],
    pairs: Vec<[Cell; 2]>,
    steps_left: usize,
}

/// A pairing for `needs`, none of which is a single cell.
#[inline(always)]
pub(crate) fn find<const W: usize>(
    lines: &Lines<W>,
    needs: &Needs,
    free: Cells<W>,
) -> Option<Vec<[Cell; 2]>> {
    if needs.len() > BLOCK.min(free.len() * tune(0, 20.0) as usize / 10) {
        return None;
    }
    let mut finder = Finder {
        needs: [Cells::NONE; BLOCK],
        through: [[0; 64]; W],
        pairs: Vec::with_capacity(32),
        steps_left: tune(1, 60.0) as usize,
    };
    let (mut unmet, mut count): (Unmet, _) = ([0; WIDEST + 1], 0);
    for size in 2..=lines.longest {
        needs.each(size, |line| {
            let (need, bit) = (lines.cells[line] & free, 1 << count);
            finder.needs[count] = need;
            need.iter().for_each(|cell| finder.through.as_flattened_mut()[cell] |= bit);
            unmet[size.min(WIDEST)] |= bit;
            count += 1;
        });
    }
    finder.extend(&unmet, free).then_some(finder.pairs)
}

impl<const W: usize> Finder<W> {
    /// Pairs the tightest need first, trying first the pairs that meet most and crowd least.
    fn extend(&mut self, unmet: &Unmet, unpaired: Cells<W>) -> bool {
        super::cpu::fast(
            #[inline(always)]
            || {
                let Some(tightest) = unmet.iter().find(|&&needs| needs != 0) else { return true };
                if self.steps_left == 0 {
                    return false;
                }
                self.steps_left -= 1;
                let cells = self.needs[tightest.trailing_zeros() as usize] & unpaired;
                let mut options = [(0, [0; 2]); WIDEST * (WIDEST - 1) / 2];
                let mut count = 0;
                for (index, a) in cells.iter().take(WIDEST).enumerate() {
                    for b in cells.iter().take(index) {
                        if let Some(merit) = self.merit(unmet, [a, b]) {
                            options[count] = (merit, [a as u16, b as u16]);
                            count += 1;
                        }
                    }
                }
                while let Some(best) = (0..count).max_by_key(|&option| options[option].0) {
                    let pair = options[best].1.map(Cell::from);
                    count -= 1;
                    options[best] = options[count];
                    self.pairs.push(pair);
                    if self.extend(&self.after(unmet, pair), unpaired - Cells::from_iter(pair)) {
                        return true;
                    }
                    self.pairs.pop();
                }
                false
            },
        )
    }

    /// The needs that a pair meets, and those that lose one cell to it.
    #[inline(always)]
    fn effect(&self, pair: [Cell; 2]) -> (Block, Block) {
        let [a, b] = pair.map(|cell| self.through.as_flattened()[cell]);
        (a & b, a ^ b)
    }

    /// How promising a pair is, unless it leaves some need without two cells.
    #[inline(always)]
    fn merit(&self, unmet: &Unmet, pair: [Cell; 2]) -> Option<i32> {
        let (met, crowded) = self.effect(pair);
        let count = |needs: Block| needs.count_ones() as i32;
        let wide = unmet[5] | unmet[6] | unmet[7];
        (unmet[2] & crowded == 0).then(|| {
            tune(2, 12.0) as i32 * count(met & (unmet[2] | unmet[3]))
                + tune(3, 8.0) as i32 * count(met & (unmet[4] | wide))
                - tune(4, 6.0) as i32 * count(crowded & unmet[3])
                - tune(5, 3.0) as i32 * count(crowded & unmet[4])
                - tune(6, 2.0) as i32 * count(crowded & wide)
        })
    }

    #[inline(always)]
    fn after(&self, unmet: &Unmet, pair: [Cell; 2]) -> Unmet {
        let (met, crowded) = self.effect(pair);
        let mut next = [0; WIDEST + 1];
        for size in 2..=WIDEST {
            next[size] =
                unmet[size] & !(met | crowded) | unmet.get(size + 1).unwrap_or(&0) & crowded;
        }
        next
    }
}
