//! Runs the network on the boards of a search.

#![allow(clippy::needless_range_loop, reason = "loops over indices vectorise most surely")]

use std::{hint::black_box, ops::Range};

use inarow_machine::cpu::Isa;
use inarow_rules::{Cell, Player};

use super::{
    FEATURES, INPUTS, Network, SIGNAL_UNIT, SIGNALS, UNIT,
    head::{Hidden, Outlook, move_logit},
    high_half, rounded, turned,
};
use crate::{
    board::{Board, Points, REACH, STAR, Sight},
    pattern::Code,
};

/// The whole number that stands for 1 in a move's weights.
const POLICY_UNIT: f32 = 256.0;
/// And in a move's logit.
pub const LOGIT_UNIT: f32 = POLICY_UNIT * UNIT as f32;
/// And in the product of two signals.
const PAIR_UNIT: f32 = SIGNAL_UNIT as f32 * SIGNAL_UNIT as f32;
/// The changes in so many points' features add up within 16 bits. A stone changes more points.
const SUMMED: usize = (i16::MAX / (UNIT - 1)) as usize;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lanes<const N: usize>([i16; N]);

type Features = Lanes<FEATURES>;
type Signals = Lanes<SIGNALS>;

/// The features of the boards that it has seen, each built on one with fewer stones. So a search pays
/// for the points of a move once, and for little on taking it back.
#[derive(Clone)]
pub struct Evaluator<'a> {
    network: &'a Network,
    isa: Isa,
    /// The first is the empty board.
    frames: Vec<Frame>,
    /// Those of the last frame: by point, and by [place](Board::places).
    rows: Vec<[u16; 4]>,
    features: Vec<Features>,
    signals: Vec<Signals>,
    /// What every frame has replaced, up to its `end`.
    replaced: Vec<Replaced>,
    /// The hash of the board last valued, and what the head made of it.
    valued: Option<u64>,
    hidden: Hidden,
}

#[derive(Clone, Copy)]
struct Frame {
    stones: [Points; 2],
    /// The sums of the features, and then of the pairs, each counted once.
    total: [i32; INPUTS],
    end: usize,
}

#[derive(Clone, Copy)]
struct Replaced {
    cell: Cell,
    rows: [u16; 4],
    features: Features,
    signals: [Signals; 4],
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the boards of one game.
    pub fn new(network: &'a Network) -> Evaluator<'a> {
        Evaluator {
            network,
            isa: Isa::fastest(),
            frames: vec![Frame { stones: [Points::NONE; 2], total: [0; INPUTS], end: 0 }],
            rows: Vec::new(),
            features: Vec::new(),
            signals: Vec::new(),
            replaced: Vec::new(),
            valued: None,
            hidden: [0; _],
        }
    }

    /// The logit of the mover's expected result.
    pub fn value(&mut self, board: &Board) -> f32 {
        self.outlook(board).value
    }

    pub fn outlook(&mut self, board: &Board) -> Outlook {
        self.catch_up(board);
        self.value_last(board.hash(), board.mover())
    }

    /// That of the board after a move on `cell`. Most leaves of a search need no more, and this
    /// is quicker than making the move.
    pub fn outlook_after(&mut self, board: &Board, cell: Cell) -> Outlook {
        self.catch_up(board);
        self.frames.extend_from_within(self.frames.len() - 1..);
        self.add_stone(board, cell, board.mover());
        self.value_last(board.hash_after(cell), board.mover().other())
    }

    /// Makes `board` the one last valued, unless it is that already.
    #[inline]
    pub fn recall(&mut self, board: &Board) {
        if self.valued != Some(board.hash()) {
            self.value(board);
        }
    }

    /// Tells `rated` the logit of each of `moves`, on the board that was last valued.
    pub fn rate(&self, board: &Board, moves: &Points, mut rated: impl FnMut(Cell, f32)) {
        self.rate_whole(board, moves, |cell, logit| rated(cell, logit as f32 / LOGIT_UNIT));
    }

    /// The same in multiples of 1 over [`LOGIT_UNIT`].
    #[inline(always)]
    pub fn rate_whole(&self, board: &Board, moves: &Points, mut rated: impl FnMut(Cell, i32)) {
        self.isa.run(
            #[inline(always)]
            move || {
                let mover = board.mover();
                let mut weights = [[0; INPUTS]; 3];
                for (term, weights) in weights.iter_mut().enumerate() {
                    let exact =
                        turned(self.network.head(mover).move_weights(&self.hidden, term), mover);
                    for i in 0..INPUTS {
                        // Below, a pair is shifted up by 4 bits and down by 16.
                        let unit = if i < FEATURES { f32::from(UNIT) } else { PAIR_UNIT / 4096.0 };
                        weights[i] = rounded(exact[i] * (LOGIT_UNIT / unit));
                    }
                }
                // Seeing where they came from, the compiler would keep the weights 32 bits wide.
                let weights = black_box(weights);
                for cell in moves.iter() {
                    let mut inputs = [0i16; INPUTS];
                    inputs[..FEATURES].copy_from_slice(&self.features[cell].0);
                    for place in board.places(cell) {
                        let line = &self.signals[around(place)];
                        let (own, heard) = (line[REACH].0, heard(line));
                        for i in 0..SIGNALS {
                            let pair = high_half(own[i] << 4, heard[i]);
                            inputs[FEATURES + i] = inputs[FEATURES + i].saturating_add(pair);
                        }
                    }
                    let mut terms = [0i32; 3];
                    for (term, weights) in terms.iter_mut().zip(&weights) {
                        let product = |i: usize| i32::from(inputs[i]) * i32::from(weights[i]);
                        *term = (0..INPUTS).map(product).fold(0, i32::wrapping_add);
                    }
                    rated(cell, move_logit(terms));
                }
            },
        );
    }

    /// Values the last frame.
    fn value_last(&mut self, hash: u64, mover: Player) -> Outlook {
        self.isa.run(
            #[inline(always)]
            || {
                let (sums, mut total) = (&self.frames[self.frames.len() - 1].total, [0.0; INPUTS]);
                for i in 0..INPUTS {
                    let unit = if i < FEATURES { f32::from(UNIT) } else { PAIR_UNIT / 2.0 };
                    total[i] = sums[i] as f32 * unit.recip();
                }
                let (outlook, hidden) = self.network.head(mover).outlook(&turned(total, mover));
                (self.valued, self.hidden) = (Some(hash), hidden);
                outlook
            },
        )
    }

    #[cold]
    fn begin(&mut self, board: &Board) {
        let rows = |codes: &[Code; 4]| codes.map(|code| self.network.index.row(code));
        self.rows = board.empty_codes().iter().map(rows).collect();
        self.features = vec![Lanes([0; _]); self.rows.len()];
        self.signals = vec![Lanes([0; _]); board.place_count()];
    }

    /// Makes `board` the last frame.
    fn catch_up(&mut self, board: &Board) {
        if self.rows.is_empty() {
            self.begin(board);
        }
        let added = self.isa.run(
            #[inline(always)]
            || {
                let ([x, o], end) = (board.stones(), self.frames[self.frames.len() - 1].end);
                let has_more = |frame: &mut Frame| {
                    !((frame.stones[0] - *x) | (frame.stones[1] - *o)).is_empty()
                };
                while self.frames.pop_if(has_more).is_some() {}
                let kept = &self.frames[self.frames.len() - 1];
                let (features, signals) = (&mut self.features[..], &mut self.signals[..]);
                for old in self.replaced[kept.end..end].iter().rev() {
                    (self.rows[old.cell], features[old.cell]) = (old.rows, old.features);
                    let places = board.places(old.cell);
                    (0..4).for_each(|i| signals[usize::from(places[i])] = old.signals[i]);
                }
                Some((*x - kept.stones[0]) | (*o - kept.stones[1])).filter(|new| !new.is_empty())
            },
        );
        if let Some(added) = added {
            self.frames.extend_from_within(self.frames.len() - 1..);
            for stone in added.iter() {
                self.add_stone(board, stone, board.holder(stone).expect("a stone"));
            }
        }
    }

    /// Adds a `stone` to the last frame, and renews the points that see it. The board has that stone,
    /// or else just those of the frame.
    fn add_stone(&mut self, board: &Board, stone: Cell, player: Player) {
        let Evaluator { network, isa, frames, rows, features, signals, replaced, .. } = self;
        let frame = frames.last_mut().expect("the empty board's stays");
        frame.stones[player as usize].insert(stone);
        if replaced.len() < frame.end + STAR {
            replaced.resize(frame.end + STAR, Replaced::NONE);
        }
        let (rows, features, signals, replaced) =
            (&mut rows[..], &mut features[..], &mut signals[..], &mut replaced[..]);
        isa.run(
            #[inline(always)]
            move || {
                let (stale, count) = network.stale(board, (stone, player), rows);
                for part in stale[..count].chunks(SUMMED) {
                    let (mut change, mut pairs) = ([0i16; FEATURES], [0i32; SIGNALS]);
                    for (&(cell, new_rows), old) in part.iter().zip(&mut replaced[frame.end..]) {
                        let (cell, places) = (cell.into(), board.places(cell.into()));
                        let (new, sent) = network.point(new_rows);
                        old.rows = std::mem::replace(&mut rows[cell], new_rows);
                        let before = std::mem::replace(&mut features[cell], new);
                        for i in 0..FEATURES {
                            change[i] = change[i].wrapping_add(new.0[i].wrapping_sub(before.0[i]));
                        }
                        (old.cell, old.features) = (cell, before);
                        old.signals = send(sent, places, signals, &mut pairs);
                    }
                    let (sums, pair_sums) = frame.total.split_at_mut(FEATURES);
                    for (sum, change) in sums.iter_mut().zip(change) {
                        *sum = sum.wrapping_add(change.into());
                    }
                    for (sum, change) in pair_sums.iter_mut().zip(pairs) {
                        *sum = sum.wrapping_add(change);
                    }
                    frame.end += part.len();
                }
            },
        );
    }
}

impl Replaced {
    const NONE: Replaced =
        Replaced { cell: 0, rows: [0; 4], features: Lanes([0; _]), signals: [Lanes([0; _]); 4] };
}

/// Exchanges a point's `own` signals for those at its `places`, and adds the change in all `pairs`.
#[inline(always)]
fn send(
    mut own: [Signals; 4],
    places: [u16; 4],
    signals: &mut [Signals],
    pairs: &mut [i32; SIGNALS],
) -> [Signals; 4] {
    let mut factors = [[[0; SIGNALS]; 2]; 4];
    for (direction, [rise, sum]) in factors.iter_mut().enumerate() {
        let (line, new) = (&mut signals[around(places[direction])], own[direction]);
        let before = std::mem::replace(&mut line[REACH], new);
        for i in 0..SIGNALS {
            rise[i] = new.0[i].wrapping_sub(before.0[i]);
        }
        (*sum, own[direction]) = (heard(line), before);
    }
    // Seeing these wide products, the compiler would use half vectors above.
    for [rise, heard] in black_box(&factors) {
        for i in 0..SIGNALS {
            pairs[i] = pairs[i].wrapping_add(i32::from(rise[i]) * i32::from(heard[i]));
        }
    }
    own
}

/// The places that share a five with this one, and itself.
#[inline(always)]
pub fn around(place: u16) -> Range<usize> {
    let start = usize::from(place.wrapping_sub(REACH as u16));
    start..start + 2 * REACH + 1
}

/// What the middle of a `line` hears: each other signal, once for each five that holds both points.
#[inline(always)]
fn heard(line: &[Signals]) -> [i16; SIGNALS] {
    let (mut within, mut sum) = ([0i16; SIGNALS], [0i16; SIGNALS]);
    for distance in 1..=REACH {
        let (left, right) = (&line[REACH - distance].0, &line[REACH + distance].0);
        for i in 0..SIGNALS {
            within[i] = within[i].wrapping_add(left[i].wrapping_add(right[i]));
            sum[i] = sum[i].wrapping_add(within[i]);
        }
    }
    sum
}

impl Network {
    /// The points that [`Evaluator::add_stone`] renews, with their rows, and their count. No branch
    /// here depends on the stones.
    #[inline(always)]
    fn stale(
        &self,
        board: &Board,
        (stone, player): (Cell, Player),
        rows: &[[u16; 4]],
    ) -> ([(u16, [u16; 4]); STAR], usize) {
        let digit = if board.is_free(stone) { player as u32 + 1 } else { 0 };
        let (mut stale, mut count) = ([(0, [0; 4]); STAR], 1);
        stale[0].0 = stone as u16;
        for &Sight { cell, direction, weight } in board.sights(stone) {
            let (at, direction) = (Cell::from(cell), usize::from(direction) % 4);
            let row = self.index.row(board.codes(at)[direction] + weight * digit);
            stale[count] = (cell, rows[at]);
            stale[count].1[direction] = row;
            count += usize::from(board.is_free(at) & (row != rows[at][direction]));
        }
        (stale, count)
    }

    /// The features of a point with these `rows`, and its signals by direction.
    #[inline(always)]
    fn point(&self, rows: [u16; 4]) -> (Features, [Signals; 4]) {
        let rows = if self.index.sees_stone(rows) { rows } else { [0; 4] };
        let row = |direction: usize| &self.rows[usize::from(rows[direction])].0;
        let rows @ [a, b, c, d] = [row(0), row(1), row(2), row(3)];
        let (mut scaled, mut features, mut signals) = ([0; FEATURES], [0; _], [Lanes([0; _]); 4]);
        for i in 0..FEATURES {
            let sum = a[i].saturating_add(b[i]).saturating_add(c[i].saturating_add(d[i]));
            let clipped = sum.clamp(0, UNIT - 1);
            // This is the sum in units of 2 to the 15.
            scaled[i] = clipped << (15 - UNIT.ilog2());
            features[i] = high_half(scaled[i], clipped << 1);
        }
        for (signals, row) in signals.iter_mut().zip(rows) {
            (0..SIGNALS).for_each(|i| signals.0[i] = high_half(scaled[i], row[FEATURES + i]));
        }
        (Lanes(features), signals)
    }
}
