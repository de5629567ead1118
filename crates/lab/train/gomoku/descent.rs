//! Moves a model against its gradient: by Adam with weight decay, but by Muon for the shared head's
//! matrices. Their inputs are so alike that Adam would learn only a few directions.

use bytemuck::{cast_slice_mut, zeroed_box};
use inarow_gomoku::network::{ROLES, Weights, head::Head};

use super::{
    algebra::{add, orthogonalise},
    model::{Model, SIZE},
};

pub(super) struct Descent {
    moments: [Vec<f32>; 2],
    momentum: Box<Head>,
    steps: i32,
}

impl Descent {
    pub fn new() -> Descent {
        let moments = [0; 2].map(|_| vec![0.0; (1 + ROLES) * SIZE]);
        Descent { moments, momentum: zeroed_box(), steps: 0 }
    }

    /// Takes the `gradient`, and leaves zeros.
    #[inline(always)]
    pub fn step(&mut self, model: &mut Model, gradient: &mut [Weights], rate: f32) {
        self.steps += 1;
        // The moments start at zero, so the first steps are short.
        let rate = rate * (1.0 - 0.995f32.powi(self.steps));
        let heads = [&mut model.0[0].head, &mut gradient[0].head, &mut self.momentum];
        let [weights, gradients, momenta] = heads.map(
            |Head { first: [sums, gates], second, policy: [plain, merit, flaw], .. }| {
                ([sums, gates, plain, merit, flaw], second)
            },
        );
        for ((weights, gradient), momentum) in weights.0.into_iter().zip(gradients.0).zip(momenta.0)
        {
            muon([weights, gradient, momentum], rate);
        }
        muon([weights.1, gradients.1, momenta.1], rate);
        let [means, squares] = &mut self.moments;
        let blocks = (cast_slice_mut::<_, f32>(&mut model.0).chunks_mut(SIZE))
            .zip(cast_slice_mut::<_, f32>(gradient).chunks_mut(SIZE))
            .zip(means.chunks_mut(SIZE).zip(squares.chunks_mut(SIZE)));
        for (block, ((weights, gradients), (means, squares))) in blocks.enumerate() {
            // A role departs from the shared weights only as far as its games insist.
            let (rate, decay) = if block == 0 { (rate, 0.02) } else { (0.25 * rate, 2.0) };
            for i in 0..SIZE {
                // The small constants keep idle numbers from becoming subnormal, which is slow.
                let derivative = std::mem::take(&mut gradients[i]) + 1e-12;
                means[i] += 0.1 * (derivative - means[i]);
                squares[i] += 0.002 * (derivative * derivative - squares[i]);
                let change = means[i] / (squares[i].sqrt() + 1e-2) + decay * weights[i];
                weights[i] = (weights[i] - rate * change).clamp(-3.99, 3.99);
            }
        }
    }
}

/// Moves a layer's matrix against its momentum, equally far in every direction, and takes that
/// part of the gradient. The biases stay.
#[inline(always)]
fn muon<const N: usize>([weights, gradient, momentum]: [&mut [[f32; N]]; 3], rate: f32) {
    let inputs = weights.len() - 1;
    let change = &mut gradient[..inputs];
    for (change, mean) in change.as_flattened_mut().iter_mut().zip(momentum.as_flattened_mut()) {
        *mean = 0.9 * *mean + *change;
        *change += 0.9 * *mean;
    }
    orthogonalise(change);
    add(weights.as_flattened_mut(), change.as_flattened(), -1.6 * rate);
    change.fill([0.0; N]);
}
