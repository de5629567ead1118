//! The network in floating point, and one step of gradient descent on it.

use std::array;

use fastrand::Rng;

use crate::search::drop::{
    children::Child,
    features::{self, DIAGONALS, PLANE_ROWS, PLANES, ROWS},
    network::{HIDDEN, LOGIT, Side, Weight},
    node::Node,
    score::Score,
};

/// The integer that stands for a weight of 1. An output is a sum of products of two weights.
const UNIT: f32 = LOGIT.isqrt() as f32;

/// The output weights see every example, so they take smaller steps.
const OUTPUT_RATE: f32 = 0.3;

/// The last two planes hold lines, not cells.
const FIRST_LINE_PLANE: usize = PLANES - 2;

type Row = [f32; HIDDEN];

impl Weight for f32 {
    #[inline(always)]
    fn plus(self, other: f32) -> f32 {
        self + other
    }
    #[inline(always)]
    fn minus(self, other: f32) -> f32 {
        self - other
    }
    #[inline(always)]
    fn output(hidden: &Row, weights: &Row) -> i32 {
        let mut partial = [0.0; 16];
        for (hidden, weights) in hidden.as_chunks::<16>().0.iter().zip(weights.as_chunks::<16>().0)
        {
            for i in 0..16 {
                partial[i] += if hidden[i] > 0.0 { hidden[i] } else { 0.0 } * weights[i];
            }
        }
        (partial.iter().sum::<f32>() * UNIT * UNIT) as i32
    }
}

/// What the network predicts by giving a move this priority: a number from 0 to 1.
#[inline(always)]
pub fn prediction(priority: i32) -> f32 {
    1.0 / (1.0 + (-priority as f32 / (UNIT * UNIT)).exp())
}

/// Both players' weights.
///
/// A position and its mirror image get the same output, which doubles the worth of each example:
/// a feature's row is that of its mirror image with the two halves swapped.
pub struct Model {
    pub sides: Vec<Side<f32>>,
    mirrors: Vec<usize>,
    /// How often each row has been used, and how many examples there have been.
    uses: Vec<f64>,
    examples: f64,
}

impl Model {
    pub fn random(rng: &mut Rng) -> Model {
        let mut model = Model {
            sides: vec![Side([[0.0; HIDDEN]; ROWS]); 2],
            mirrors: (0..ROWS).map(mirror).collect(),
            uses: vec![1.0; ROWS],
            examples: 1.0,
        };
        let output: Row = array::from_fn(|_| (rng.f32() - 0.5) * 0.3);
        for (side, row) in (0..2).flat_map(|side| (0..ROWS).map(move |row| (side, row))) {
            let noise = array::from_fn(|_| (rng.f32() - 0.5) * 0.1);
            let change = if row >= features::output_row(Score::MIN) { output } else { noise };
            model.change(side, row, &change, &swapped(&change), 1.0);
        }
        model
    }

    /// The weights as the engine reads them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.sides.iter().flat_map(|side| side.0.as_flattened());
        weights.flat_map(|weight| ((weight * UNIT).round() as i16).to_le_bytes()).collect()
    }

    #[inline(always)]
    fn change(&mut self, side: usize, row: usize, by: &Row, swapped: &Row, factor: f32) {
        for (row, by) in [(row, by), (self.mirrors[row], swapped)] {
            let weights = &mut self.sides[side].0[row];
            for i in 0..HIDDEN {
                weights[i] += factor * by[i];
            }
        }
    }

    /// Moves the prediction for a move towards `wanted`, by cross-entropy. Returns its error.
    #[inline(always)]
    pub fn learn(
        &mut self,
        node: &Node<u64>,
        child: &Child<u64>,
        target: Score,
        wanted: f32,
        rate: f32,
    ) -> f32 {
        let mut rows = Vec::with_capacity(128);
        for (plane, bits) in
            features::planes(node, child.bit, child.my_threats).into_iter().enumerate()
        {
            features::plane_rows(plane, bits, |row| rows.push(row));
        }
        rows.extend(
            features::node_rows(node, target).into_iter().chain(features::move_rows(child)),
        );

        let (side, output) = (node.ply as usize % 2, features::output_row(target));
        let mut hidden = [0.0; HIDDEN];
        for &row in &rows {
            self.sides[side].add(&mut hidden, row);
        }
        let weights = self.sides[side].0[output];
        let error = wanted - prediction(f32::output(&hidden, &weights));
        let (mut inner, mut outer) = ([0.0; HIDDEN], [0.0; HIDDEN]);
        for i in 0..HIDDEN {
            let step = if hidden[i] > 0.0 { rate * error } else { 0.0 };
            (inner[i], outer[i]) = (step * weights[i], step * hidden[i] * OUTPUT_RATE);
        }
        let inner_swapped = swapped(&inner);
        for &row in &rows {
            // Rare features take larger steps, so that they learn about as fast as common ones.
            self.uses[row] += 1.0;
            let rarity = ((self.examples / self.uses[row]) as f32).sqrt().min(8.0);
            self.change(side, row, &inner, &inner_swapped, rarity);
        }
        self.change(side, output, &outer, &swapped(&outer), 1.0);
        self.examples += 1.0;
        error
    }
}

#[inline(always)]
fn swapped(row: &Row) -> Row {
    let mut swapped = *row;
    let (left, right) = swapped.split_at_mut(HIDDEN / 2);
    left.swap_with_slice(right);
    swapped
}

/// The row of a feature's mirror image.
fn mirror(row: usize) -> usize {
    let (plane, bit) = (row / PLANE_ROWS, row % PLANE_ROWS);
    let (x, y, diagonals) = (bit / 7, bit % 7, DIAGONALS as usize);
    let mirrored = match plane {
        PLANES.. => bit,
        ..FIRST_LINE_PLANE if x < 7 => (6 - x) * 7 + y,
        FIRST_LINE_PLANE.. if bit < diagonals => (3 - x) * 7 + y,
        // A rising line becomes a falling one, which starts three rows higher.
        FIRST_LINE_PLANE.. if y < 6 => diagonals + (7 - x) * 7 + (y + 3) % 6,
        _ => bit,
    };
    plane * PLANE_ROWS + mirrored
}
