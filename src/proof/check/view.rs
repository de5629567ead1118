//! A board seen as what each player still needs.

use super::set::Set;
use crate::rules::Cell;

/// The free cells, and for each line that a player can still complete, its *need*: its free cells.
#[derive(Clone)]
pub struct View<const W: usize> {
    pub free: Set<W>,
    /// The prover's needs.
    pub mine: Vec<Set<W>>,
    /// The opponent's needs.
    pub theirs: Vec<Set<W>>,
}

/// The needs of a player who holds `own`.
pub fn needs<const W: usize>(lines: &[Set<W>], own: Set<W>, free: Set<W>) -> Vec<Set<W>> {
    lines.iter().filter(|line| line.is_within(own | free)).map(|&line| line & free).collect()
}

impl<const W: usize> View<W> {
    /// After a move on a free `cell`, by the prover or by the opponent.
    pub fn after(&self, cell: Cell, by_prover: bool) -> Self {
        let taken = Set::of([cell]);
        let update = |needs: &[Set<W>], is_owner: bool| {
            needs.iter().filter(|need| is_owner || !need.has(cell)).map(|&n| n - taken).collect()
        };
        let (mine, theirs) = (update(&self.mine, by_prover), update(&self.theirs, !by_prover));
        View { free: self.free - taken, mine, theirs }
    }

    /// With two cells exchanged.
    pub fn swapped(mut self, swap: [Cell; 2]) -> Self {
        let sets = self.mine.iter_mut().chain(&mut self.theirs).chain([&mut self.free]);
        sets.for_each(|set| *set = set.swapped(swap));
        self
    }

    /// Whether a prover's strategy for `other` also works here: whenever it completes a need there
    /// it completes one here, and the opponent completes none here without completing one there.
    pub fn equals_or_beats(mut self, mut other: Self) -> bool {
        other.free.is_within(self.free)
            && each_contains_one(&other.mine, &mut self.mine)
            && each_contains_one(&self.theirs, &mut other.theirs)
    }
}

fn each_contains_one<const W: usize>(larger: &[Set<W>], smaller: &mut [Set<W>]) -> bool {
    smaller.sort_unstable();
    let contains_one = |set| smaller.iter().any(|small| small.is_within(set));
    larger.iter().all(|set| smaller.binary_search(set).is_ok() || contains_one(*set))
}
