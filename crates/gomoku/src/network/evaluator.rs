//! Runs the network on the boards of a search.

use inarow_machine::cpu::Isa;
use inarow_rules::{Cell, Player};

use super::{FEATURES, HIDDEN, Layers, Network, Row, UNIT, VIEW, rounded};
use crate::board::{Board, MOST_CELLS, Points, STAR, Sight};

/// The whole number that stands for 1 in a move's weights.
const POLICY_UNIT: f32 = 256.0;
/// And in a move's logit.
pub const LOGIT_UNIT: f32 = POLICY_UNIT * UNIT as f32;
/// The changes in so many points' features add up within 16 bits. A stone changes more points.
const SUMMED: usize = (i16::MAX / (UNIT - 1)) as usize;

/// The features of the boards that it has seen, each built on one with fewer stones. So a search pays
/// for the points of a move once, and for next to nothing on taking it back.
#[derive(Clone)]
pub struct Evaluator<'a> {
    network: &'a Network,
    isa: Isa,
    /// The first is the empty board.
    frames: Vec<Frame>,
    /// The features of every frame, up to its `end`. The first are all zero.
    features: Vec<Row>,
    /// For each of those, its point and that point's place before.
    replaced: Vec<[u16; 2]>,
    /// For each point, the place of its features in the last frame.
    places: Box<[u16; MOST_CELLS]>,
    /// The hash of the board last valued, and the first layer's output for it.
    valued: Option<u64>,
    first: [f32; HIDDEN],
}

#[derive(Clone)]
struct Frame {
    stones: [Points; 2],
    total: [i32; FEATURES],
    end: usize,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the boards of one game.
    pub fn new(network: &'a Network) -> Evaluator<'a> {
        Evaluator {
            network,
            isa: Isa::fastest(),
            frames: vec![Frame { stones: [Points::NONE; 2], total: [0; FEATURES], end: 1 }],
            features: vec![Row([0; FEATURES])],
            replaced: vec![[0; 2]],
            places: Box::new([0; MOST_CELLS]),
            valued: None,
            first: [0.0; HIDDEN],
        }
    }

    /// The logit of the mover's expected result.
    pub fn value(&mut self, board: &Board) -> f32 {
        self.isa.run(
            #[inline(always)]
            || {
                let layers = self.network.layers(&self.catch_up(board), board.mover());
                (self.valued, self.first) = (Some(board.hash()), layers.first);
                layers.value
            },
        )
    }

    /// The value of the board after a move on `cell`. Most leaves of a search need no more, and this
    /// is far quicker than making the move.
    pub fn value_after(&mut self, board: &Board, cell: Cell) -> f32 {
        self.isa.run(
            #[inline(always)]
            || {
                let (mut total, digit) = (self.catch_up(board), board.mover() as u32 + 1);
                let (network, features, places) = (self.network, &self.features[..], &*self.places);
                let old = |cell: Cell| &features[usize::from(places[cell % MOST_CELLS])].0;
                (0..FEATURES).for_each(|i| total[i] -= i32::from(old(cell)[i]));
                let (stale, count) = free_sights(board, cell);
                for part in stale[..count].chunks(SUMMED) {
                    let mut change = [0; FEATURES];
                    for &Sight { cell, direction, weight } in part {
                        let mut codes = board.codes(cell.into());
                        for (own, code) in (0..).zip(&mut codes) {
                            *code += if own == direction { weight * digit } else { 0 };
                        }
                        let new = network.features(network.index.rows_of(codes));
                        add_difference(&mut change, &new.0, old(cell.into()));
                    }
                    (0..FEATURES).for_each(|i| total[i] += i32::from(change[i]));
                }
                network.layers(&total, board.mover().other()).value
            },
        )
    }

    /// Makes `board` the one last valued, unless it is that already.
    #[inline]
    pub fn recall(&mut self, board: &Board) {
        if self.valued != Some(board.hash()) {
            self.value(board);
        }
    }

    /// Tells `rated` the logit of each of `moves`, on the board whose `value` was last asked for.
    pub fn rate(&self, board: &Board, moves: &Points, mut rated: impl FnMut(Cell, f32)) {
        self.rate_whole(board, moves, |cell, logit| rated(cell, logit as f32 / LOGIT_UNIT));
    }

    /// The same in multiples of 1 over [`LOGIT_UNIT`].
    #[inline(always)]
    pub fn rate_whole(&self, board: &Board, moves: &Points, mut rated: impl FnMut(Cell, i32)) {
        self.isa.run(
            #[inline(always)]
            move || {
                let mover = board.mover() as usize;
                let exact = self.network.head(board.mover()).move_weights(&self.first);
                let mut weights = [0; FEATURES];
                for (view, half) in weights.chunks_mut(VIEW).enumerate() {
                    let exact = &exact[(view ^ mover) * VIEW..][..VIEW];
                    (0..VIEW).for_each(|i| half[i] = rounded(exact[i] * POLICY_UNIT));
                }
                // Seeing where they came from, the compiler would keep the weights 32 bits wide.
                let (weights, all, places) =
                    (std::hint::black_box(weights), &self.features[..], &*self.places);
                for cell in moves.iter() {
                    let features = &all[usize::from(places[cell % MOST_CELLS])].0;
                    let mut parts = [0i32; 16];
                    for (a, b) in
                        features.as_chunks::<16>().0.iter().zip(weights.as_chunks::<16>().0)
                    {
                        for i in 0..16 {
                            parts[i] = parts[i].wrapping_add(i32::from(a[i]) * i32::from(b[i]));
                        }
                    }
                    rated(cell, parts.into_iter().fold(0, i32::wrapping_add));
                }
            },
        );
    }

    /// Makes `board` the last frame, and gives the sum of its features.
    #[inline(always)]
    fn catch_up(&mut self, board: &Board) -> [i32; FEATURES] {
        let [x, o] = board.stones();
        let mut kept = self.frames.len() - 1;
        while !((self.frames[kept].stones[0] - *x) | (self.frames[kept].stones[1] - *o)).is_empty()
        {
            kept -= 1;
        }
        let Frame { stones, mut total, mut end } = self.frames[kept];
        for &[cell, place] in
            self.replaced[end..self.frames[self.frames.len() - 1].end].iter().rev()
        {
            self.places[usize::from(cell) % MOST_CELLS] = place;
        }
        self.valued = self.valued.filter(|_| self.frames.len() == kept + 1);
        self.frames.truncate(kept + 1);
        let added = (*x - stones[0]) | (*o - stones[1]);
        if added.is_empty() {
            return total;
        }
        for stone in added.iter() {
            // A frame adds at most a star of rows for each stone, so places fit in 16 bits.
            if self.features.len() < end + STAR {
                self.features.resize(end + STAR, Row([0; FEATURES]));
                self.replaced.resize(end + STAR, [0; 2]);
            }
            let (mut stale, count) = free_sights(board, stone);
            stale[count].cell = stone as u16;
            for part in stale[..=count].chunks(SUMMED) {
                let change = self.renew(board, part, end);
                (0..FEATURES).for_each(|i| total[i] += i32::from(change[i]));
                end += part.len();
            }
        }
        self.valued = None;
        self.frames.push(Frame { stones: [*x, *o], total, end });
        total
    }

    /// Writes the features of the `stale` points, from `end` on. Gives the change in their sum.
    #[inline(always)]
    fn renew(&mut self, board: &Board, stale: &[Sight], end: usize) -> [i16; FEATURES] {
        let (network, places, mut change) = (self.network, &mut *self.places, [0; FEATURES]);
        let (kept, added) = self.features.split_at_mut(end);
        let outputs = added.iter_mut().zip(&mut self.replaced[end..]).zip(end..);
        for (&Sight { cell, .. }, ((features, replaced), place)) in stale.iter().zip(outputs) {
            let before =
                std::mem::replace(&mut places[usize::from(cell) % MOST_CELLS], place as u16);
            let new = network.features(network.index.rows(board, cell.into()));
            add_difference(&mut change, &new.0, &kept[usize::from(before)].0);
            (*features, *replaced) = (new, [cell, before]);
        }
        change
    }
}

/// The free points that see `cell`, and their count. No branch here depends on the stones.
#[inline(always)]
fn free_sights(board: &Board, cell: Cell) -> ([Sight; STAR], usize) {
    let (mut free, mut count) = ([Sight::default(); STAR], 0);
    for &sight in board.sights(cell) {
        free[count] = sight;
        count += usize::from(board.is_free(sight.cell.into()));
    }
    (free, count)
}

/// This is exact for up to [`SUMMED`] points.
#[inline(always)]
fn add_difference(sums: &mut [i16; FEATURES], new: &[i16; FEATURES], old: &[i16; FEATURES]) {
    (0..FEATURES).for_each(|i| sums[i] = sums[i].wrapping_add(new[i].wrapping_sub(old[i])));
}

impl Network {
    #[inline(always)]
    fn features(&self, rows: [u16; 4]) -> Row {
        let row = |direction: usize| &self.rows[usize::from(rows[direction])].0;
        let (a, b, c, d, mut features) = (row(0), row(1), row(2), row(3), [0; FEATURES]);
        for i in 0..FEATURES {
            let sum = a[i].saturating_add(b[i]).saturating_add(c[i].saturating_add(d[i]));
            let clipped = sum.clamp(0, UNIT - 1) as u16;
            let scaled = clipped << (u16::BITS - UNIT.ilog2());
            features[i] = ((u32::from(scaled) * u32::from(clipped)) >> u16::BITS) as i16;
        }
        Row(features)
    }

    #[inline(always)]
    fn layers(&self, sums: &[i32; FEATURES], mover: Player) -> Layers {
        let mut total = [0.0; FEATURES];
        for (view, half) in total.chunks_mut(VIEW).enumerate() {
            let sums = &sums[(view ^ mover as usize) * VIEW..][..VIEW];
            (0..VIEW).for_each(|i| half[i] = sums[i] as f32 / f32::from(UNIT));
        }
        self.head(mover).layers(&total)
    }
}
