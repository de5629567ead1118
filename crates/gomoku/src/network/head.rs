//! The layers above the points. They turn the sums of all features and pairs into a value, and into
//! the weights by which a point's own give its logit as a move.

use std::{array::from_fn, hint::black_box};

use bytemuck::{Pod, Zeroable};

use super::{INPUTS, high_half, rounded};

pub const HIDDEN: usize = 64;
pub const SECOND: usize = 32;
/// The slope of a hidden unit below zero. With none, training leaves all but a few there for good.
pub const LEAK: f32 = 0.1;
/// No layer's input is further from zero.
const LIMIT: f32 = 7.99;
/// The whole numbers that stand for 1 in a layer's inputs and weights.
const INPUT_UNIT: f32 = 4096.0;
const WEIGHT_UNIT: f32 = 8192.0;

/// The weights for the player to move. Each layer has a row for every input, and then its biases.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    /// The two factors of a [`gated`] layer.
    pub first: [[[f32; HIDDEN]; INPUTS + 1]; 2],
    pub second: [[f32; SECOND]; HIDDEN + 1],
    /// From the first layer, the weights of each term of a [`move_logit`].
    pub policy: [[[f32; INPUTS]; HIDDEN + 1]; 3],
    /// From the second, the numbers of an [`Outlook`]. Unused ones follow, up to a whole vector.
    pub last: [[f32; 8]; SECOND + 1],
}

/// What the network expects of a position, for its mover.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// The logit of the expected result.
    pub value: f32,
    /// The logarithms of how far, on average, a search would lower that logit and raise it.
    pub swings: [f32; 2],
}

/// A sum grows with the stones. Its root keeps crowded boards in the same range as sparse ones.
#[inline(always)]
pub fn squashed(sum: f32) -> f32 {
    ((1.0 + sum.abs()).sqrt() - 1.0).copysign(sum)
}

#[inline(always)]
pub fn rectified(sum: f32) -> f32 {
    if sum > LEAK * sum { sum } else { LEAK * sum }
}

/// A product lets one unit say "this threat, unless that one".
#[inline(always)]
pub fn gated(sum: f32, gate: f32) -> f32 {
    rectified(sum) * gate
}

#[inline(always)]
pub fn limited(input: f32) -> f32 {
    let input = if input < LIMIT { input } else { LIMIT };
    if input > -LIMIT { input } else { -LIMIT }
}

/// Of three weighted sums of a point's features and pairs, the last two count only above zero: one
/// for the move, and one against it.
#[inline(always)]
pub fn move_logit([plain, merit, flaw]: [i32; 3]) -> i32 {
    plain.wrapping_add(merit.max(0)).wrapping_sub(flaw.max(0))
}

/// The biases, which are the last of `rows`, plus each other row times its input.
#[inline(always)]
pub fn layer<const N: usize>(inputs: &[f32], rows: &[[f32; N]]) -> [f32; N] {
    let mut sums = rows[inputs.len()];
    for (&input, row) in inputs.iter().zip(rows) {
        for i in 0..N {
            sums[i] += input * row[i];
        }
    }
    // Seeing what is done with them next, the compiler would add them up in narrow vectors.
    black_box(sums)
}

/// A [`layer`] in whole numbers, which take half the cache.
#[repr(C, align(64))]
struct Whole<const FROM: usize, const TO: usize> {
    rows: [[i16; TO]; FROM],
    biases: [f32; TO],
}

impl<const FROM: usize, const TO: usize> Whole<FROM, TO> {
    /// The size of 1 in a sum.
    const STEP: f32 = 65536.0 / (INPUT_UNIT * WEIGHT_UNIT);

    fn new(rows: &[[f32; TO]]) -> Self {
        Whole {
            rows: from_fn(|input| rows[input].map(|weight| (weight * WEIGHT_UNIT).round() as i16)),
            // Each product is rounded down, by half a step on average.
            biases: rows[FROM].map(|bias| bias + FROM as f32 * Self::STEP / 2.0),
        }
    }

    #[inline(always)]
    fn of(&self, inputs: &[i16; FROM]) -> [f32; TO] {
        let (mut sums, mut outputs) = ([0i16; TO], self.biases);
        for (row, &input) in self.rows.iter().zip(inputs) {
            for i in 0..TO {
                sums[i] = sums[i].saturating_add(high_half(row[i], input));
            }
        }
        for (output, sum) in outputs.iter_mut().zip(black_box(sums)) {
            *output += f32::from(sum) * Self::STEP;
        }
        outputs
    }
}

#[inline(always)]
fn whole<const N: usize>(input: impl Fn(usize) -> f32) -> [i16; N] {
    let mut inputs = [0; N];
    for (index, whole) in inputs.iter_mut().enumerate() {
        // An input of 0 would give exact products, where the biases allow for rounding.
        *whole = rounded(limited(input(index)) * INPUT_UNIT) | 1;
    }
    black_box(inputs)
}

/// The output of the first layer.
pub(super) type Hidden = [i16; HIDDEN];

/// A [`Head`] in the form that is quickest to use.
pub(super) struct QuickHead {
    first: [Whole<INPUTS, HIDDEN>; 2],
    second: Whole<HIDDEN, SECOND>,
    policy: [Whole<HIDDEN, INPUTS>; 3],
    last: [[f32; 8]; SECOND + 1],
}

impl QuickHead {
    pub fn new(Head { first, second, policy, last }: &Head) -> QuickHead {
        QuickHead {
            first: first.each_ref().map(|rows| Whole::new(rows)),
            second: Whole::new(second),
            policy: policy.each_ref().map(|rows| Whole::new(rows)),
            last: *last,
        }
    }

    /// Takes the sums of the features and pairs.
    #[inline(always)]
    pub fn outlook(&self, total: &[f32; INPUTS]) -> (Outlook, Hidden) {
        let inputs = whole(|i| squashed(total[i]));
        let (sums, gates) = (self.first[0].of(&inputs), self.first[1].of(&inputs));
        let hidden = whole(|i| gated(sums[i], gates[i]));
        let mut second = self.second.of(&hidden);
        second.iter_mut().for_each(|sum| *sum = rectified(*sum));
        let [value, fall, rise, ..] = layer(&second, &self.last);
        (Outlook { value, swings: [fall, rise] }, hidden)
    }

    /// The weight of each of a point's features and pairs in one `term` of its [`move_logit`].
    #[inline(always)]
    pub fn move_weights(&self, hidden: &Hidden, term: usize) -> [f32; INPUTS] {
        self.policy[term].of(hidden)
    }
}
