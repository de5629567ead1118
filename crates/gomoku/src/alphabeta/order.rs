//! The order of a node's moves: the network's, bent by what has refuted similar lines.

use inarow_machine::cpu::Isa;
use inarow_rules::{Cell, Player};

use super::tuning::Tuning;
use crate::{
    board::{Board, MOST_CELLS, Points},
    network::{Evaluator, LOGIT_UNIT},
};

/// A move's logit in multiples of 1 over [`LOGIT_UNIT`], with its point in the low bits.
type Key = i32;

/// What one thread has learnt of moves, and the lists of the nodes on its line.
pub(super) struct Order {
    isa: Isa,
    /// For each player and point, what a key gains by how often that move has been best of late.
    history: Box<[[Key; MOST_CELLS]; 2]>,
    /// For each player and move of the opponent, the last refutation.
    counter_moves: Box<[[Option<u16>; MOST_CELLS]; 2]>,
    /// The same for each ply.
    killers: Vec<Option<u16>>,
    keys: Vec<Key>,
}

/// Where in a line a node is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub ply: usize,
    /// The move that led there.
    pub last: Cell,
}

/// The moves of one node. It must be closed before the list of the node above is used again.
pub(super) struct List {
    start: usize,
    /// The key of the move last given.
    given: Key,
    /// The logit that would be a certainty.
    normaliser: f32,
}

impl Order {
    pub fn new(plies: usize) -> Order {
        Order {
            isa: Isa::fastest(),
            history: Box::new([[0; MOST_CELLS]; 2]),
            counter_moves: Box::new([[None; MOST_CELLS]; 2]),
            killers: vec![None; plies],
            keys: Vec::new(),
        }
    }

    /// Begins another search.
    pub fn grow_older(&mut self) {
        self.history.as_flattened_mut().iter_mut().for_each(|history| *history /= 2);
    }

    /// Lists the `candidates` of the board that `evaluator` has just valued.
    pub fn list(
        &mut self,
        (board, evaluator): (&Board, &Evaluator),
        candidates: &Points,
        Place { ply, last }: Place,
        tuning: &Tuning,
    ) -> List {
        let (mover, start) = (board.mover() as usize, self.keys.len());
        let (history, keys) = (&mut self.history[mover], &mut self.keys);
        let refutations = [
            (self.killers[ply], tuning.killer),
            (self.counter_moves[mover][last], tuning.counter_move),
        ];
        let favour = |history: &mut [Key; MOST_CELLS], sign: Key| {
            for (cell, bonus) in refutations {
                cell.inspect(|&cell| {
                    history[Cell::from(cell)] += sign * (bonus * LOGIT_UNIT) as Key
                });
            }
        };
        favour(history, 1);
        keys.resize(start + candidates.len(), 0);
        let (mut slots, bonuses) = (keys[start..].iter_mut(), &*history);
        evaluator.rate_whole(board, candidates, move |cell, logit| {
            let key = logit.wrapping_add(bonuses[cell % MOST_CELLS]) & -(MOST_CELLS as Key);
            slots.next().into_iter().for_each(|slot| *slot = key | cell as Key);
        });
        favour(history, -1);
        let (top, normaliser) = self.isa.run(
            #[inline(always)]
            || {
                let top = keys[start..].iter().fold(Key::MIN, |top, &key| top.max(key));
                let sum = keys[start..].iter().map(|&key| share(top.wrapping_sub(key)));
                let sum = sum.fold(0, u32::wrapping_add) as f32 / share(0) as f32;
                (top, top as f32 / LOGIT_UNIT + sum.ln())
            },
        );
        List { start, given: top.wrapping_add(1), normaliser }
    }

    /// The likeliest move that `list` has not given yet, and its surprise.
    #[inline]
    pub fn next(&self, list: &mut List) -> Option<(Cell, f32)> {
        let (keys, below) = (&self.keys[list.start..], list.given.wrapping_sub(1));
        // The keys that have been given wrap round to the upper half.
        let gap = self.isa.run(
            #[inline(always)]
            move || keys.iter().fold(u32::MAX, |gap, &key| gap.min(below.wrapping_sub(key) as u32)),
        );
        list.given = below.wrapping_sub(gap.try_into().ok()?);
        Some((list.given as Cell % MOST_CELLS, list.normaliser - list.given as f32 / LOGIT_UNIT))
    }

    pub fn close(&mut self, list: List) {
        self.keys.truncate(list.start);
    }

    /// Notes that `best` did better than the moves that `failed`.
    pub fn reward(
        &mut self,
        mover: Player,
        place: Place,
        best: Cell,
        failed: &[Cell],
        (depth, tuning): (f32, &Tuning),
    ) {
        self.killers[place.ply] = Some(best as u16);
        self.counter_moves[mover as usize][place.last] = Some(best as u16);
        let history = &mut self.history[mover as usize];
        let rate = (0.01 * depth * depth).clamp(0.01, 0.4);
        let mut pull = |cell: Cell, sign: f32| {
            history[cell] +=
                (rate * (sign * tuning.history * LOGIT_UNIT - history[cell] as f32)) as Key
        };
        failed.iter().filter(|&&cell| cell != best).for_each(|&cell| pull(cell, -1.0));
        pull(best, 1.0);
    }
}

/// The chance of a move whose key is so far `below` the best, to within 6% of some multiple. It is
/// in whole numbers, which add up in any order and so vectorise.
#[inline(always)]
fn share(below: Key) -> u32 {
    const ONE: u32 = 1024;
    let halvings = (below as u32 / (LOGIT_UNIT as u32 / ONE)).wrapping_mul(369) / 256;
    (2 * ONE - halvings % ONE) << 9 >> (halvings / ONE).min(31)
}
