//! The way through the network's head and back, for one position.

use std::array::from_fn;

use inarow_gomoku::network::{
    INPUTS,
    head::{HIDDEN, Head, LEAK, Outlook, SECOND, gated, layer, limited, rectified, squashed},
};

use super::algebra::{add, dot};

pub type Row = [f32; INPUTS];

/// What each layer puts out.
pub struct Layers {
    inputs: Row,
    factors: [[f32; HIDDEN]; 2],
    hidden: [f32; HIDDEN],
    second: [f32; SECOND],
    pub outlook: Outlook,
    /// By term.
    pub move_weights: [Row; 3],
}

impl Layers {
    #[inline(always)]
    pub fn new(Head { first, second, policy, last }: &Head, total: &Row) -> Layers {
        let inputs: Row = from_fn(|i| limited(squashed(total[i])));
        let factors = [layer(&inputs, &first[0]), layer(&inputs, &first[1])];
        let hidden = from_fn(|i| limited(gated(factors[0][i], factors[1][i])));
        let second = layer(&hidden, second).map(rectified);
        let [value, fall, rise, ..] = layer(&second, last);
        let [plain, merit, flaw] = policy;
        let move_weights = [layer(&hidden, plain), layer(&hidden, merit), layer(&hidden, flaw)];
        let outlook = Outlook { value, swings: [fall, rise] };
        Layers { inputs, factors, hidden, second, outlook, move_weights }
    }

    /// Carries the gradients of the outputs back to the head's `gradient`, and gives that of the
    /// total. The limits are so seldom reached that they are passed over.
    #[inline(always)]
    pub fn back(
        &self,
        head: &Head,
        gradient: &mut Head,
        by: Outlook,
        by_weights: &[Row; 3],
    ) -> Row {
        let slope = |sum: f32| if sum > 0.0 { 1.0 } else { LEAK };
        let (mut by_last, mut by_second) = ([0.0; 8], [0.0; SECOND]);
        [by_last[0], by_last[1], by_last[2]] = [by.value, by.swings[0], by.swings[1]];
        back(&self.second, &head.last, &mut gradient.last, &by_last, &mut by_second);
        let (by_second, mut by_hidden) =
            (from_fn(|i| by_second[i] * slope(self.second[i])), [0.0; HIDDEN]);
        back(&self.hidden, &head.second, &mut gradient.second, &by_second, &mut by_hidden);
        for (term, gradient) in gradient.policy.iter_mut().enumerate() {
            back(&self.hidden, &head.policy[term], gradient, &by_weights[term], &mut by_hidden);
        }
        let ([sums, gates], mut by_inputs) = (&self.factors, [0.0; INPUTS]);
        let by_factors = [
            from_fn(|i| by_hidden[i] * gates[i] * slope(sums[i])),
            from_fn(|i| by_hidden[i] * rectified(sums[i])),
        ];
        for (factor, gradient) in gradient.first.iter_mut().enumerate() {
            back(&self.inputs, &head.first[factor], gradient, &by_factors[factor], &mut by_inputs);
        }
        from_fn(|i| by_inputs[i] * 0.5 / (1.0 + self.inputs[i].abs()))
    }
}

/// Carries the gradients `by_outputs` of a layer back to its `gradient` and its inputs.
#[inline(always)]
fn back<const N: usize>(
    inputs: &[f32],
    rows: &[[f32; N]],
    gradient: &mut [[f32; N]],
    by_outputs: &[f32; N],
    by_inputs: &mut [f32],
) {
    for (index, &input) in inputs.iter().enumerate() {
        add(&mut gradient[index], by_outputs, input);
        by_inputs[index] += dot(&rows[index], by_outputs);
    }
    add(&mut gradient[inputs.len()], by_outputs, 1.0);
}
