//! Fits the network to played games.

use std::ops::Range;

use anyhow::Context;
use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};
use inarow_gomoku::network::{FEATURES, HIDDEN, Head, Index, ROLES, VIEW, Weights, role};
use inarow_machine::cpu::Isa;
use inarow_rules::{Player, Rule};

use super::samples::{Sample, Samples};

const BATCH: usize = 512;
/// How much the error in the choice of move counts beside that in the value.
const POLICY_SHARE: f32 = 0.4;

type Row = [f32; FEATURES];

/// Weights that all roles share, and then each role's difference from them.
pub(super) struct Model(pub Vec<Weights>);

const SIZE: usize = size_of::<Weights>() / size_of::<f32>();

impl Model {
    pub fn random(random: &mut fastrand::Rng) -> Model {
        let mut model = Model(zeroed_vec(1 + ROLES));
        let Weights { parts, head } = &mut model.0[0];
        let mut fill = |numbers: &mut [f32], mean: f32, spread: f32| {
            numbers.fill_with(|| mean + spread * (2.0 * random.f32() - 1.0));
        };
        fill(parts.as_flattened_mut(), 0.005, 0.05);
        fill(head.first.as_flattened_mut(), 0.0, 0.05);
        fill(head.second.as_flattened_mut(), 0.0, 0.3);
        fill(&mut head.value, 0.0, 0.1);
        fill(&mut head.policy[HIDDEN], 0.0, 0.5);
        model
    }

    /// The model of a file of weights: the roles share their mean.
    pub fn read(file: &[u8]) -> anyhow::Result<Model> {
        let mut model = Model(zeroed_vec(1 + ROLES));
        for (role, weights) in model.0[1..].iter_mut().enumerate() {
            *weights = *Weights::read(file, role).context("the weights have another shape")?;
        }
        let (shared, roles) = cast_slice_mut::<_, f32>(&mut model.0).split_at_mut(SIZE);
        roles.chunks(SIZE).for_each(|role| add(shared, role, 1.0 / ROLES as f32));
        roles.chunks_mut(SIZE).for_each(|role| add(role, shared, -1.0));
        Ok(model)
    }

    fn write_roles(&self, roles: &mut [Weights]) {
        let (shared, differences) = cast_slice::<_, f32>(&self.0).split_at(SIZE);
        let roles = cast_slice_mut::<_, f32>(roles).chunks_mut(SIZE);
        for (role, difference) in roles.zip(differences.chunks(SIZE)) {
            role.copy_from_slice(shared);
            add(role, difference, 1.0);
        }
    }

    /// The weights as the engine reads them.
    pub fn file(&self) -> Vec<u8> {
        let mut roles = zeroed_vec(ROLES);
        self.write_roles(&mut roles);
        Weights::file(&roles)
    }
}

#[inline(always)]
fn add(sums: &mut [f32], numbers: &[f32], factor: f32) {
    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += factor * number);
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut parts = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|i| parts[i] += a[i] * b[i]);
    }
    parts.iter().sum()
}

/// The mean cross-entropies of the value and of the choice of move, each above its least.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    sums: [f64; 2],
    counts: [u64; 2],
}

impl Loss {
    pub fn means(self) -> [f64; 2] {
        [0, 1].map(|i| self.sums[i] / self.counts[i].max(1) as f64)
    }

    fn add(&mut self, which: usize, loss: f32) {
        self.sums[which] += f64::from(loss);
        self.counts[which] += 1;
    }
}

/// The rows of one rule that a batch has used, each with its gradient.
struct Rows {
    /// For each row, its place in `used` plus 1, or else 0.
    places: Vec<u32>,
    used: Vec<(u16, Row, Row)>,
}

/// Adam, with weight decay.
pub(super) struct Optimiser {
    pub model: Model,
    roles: Vec<Weights>,
    /// As in the model: for the shared weights, then for each role.
    gradient: Vec<Weights>,
    moments: [Vec<f32>; 2],
    steps: i32,
    rows: Vec<Rows>,
    /// For each point of the sample in hand: the places of its rows, and their clipped sums.
    points: Vec<([u32; 4], Row)>,
    pub loss: Loss,
}

impl Optimiser {
    pub fn new(model: Model) -> Optimiser {
        let rows =
            |&rule| Rows { places: vec![0; Index::of(rule).recipes.len()], used: Vec::new() };
        let mut roles = zeroed_vec(ROLES);
        model.write_roles(&mut roles);
        Optimiser {
            model,
            roles,
            gradient: zeroed_vec(1 + ROLES),
            moments: [0; 2].map(|_| vec![0.0; (1 + ROLES) * SIZE]),
            steps: 0,
            rows: Rule::ALL.iter().map(rows).collect(),
            points: Vec::new(),
            loss: Loss::default(),
        }
    }

    /// Takes a step for each batch of `samples`, at a rate that goes evenly through `rates`.
    pub fn fit(&mut self, samples: &Samples, rates: Range<f32>) {
        for (index, batch) in samples.list.chunks(BATCH).enumerate() {
            let done = (index * BATCH) as f32 / samples.list.len() as f32;
            let rate = rates.start + done * (rates.end - rates.start);
            Isa::fastest().run(
                #[inline(always)]
                || {
                    for sample in batch {
                        self.learn(sample, &samples.rows[sample.points.clone()]);
                    }
                    self.gather();
                    self.step(rate);
                },
            );
        }
    }

    /// Adds a sample's gradient to those of its head and rows.
    #[inline(always)]
    fn learn(&mut self, sample: &Sample, points: &[[u16; 4]]) {
        let (rule, turn) = (sample.rule, sample.mover as usize * VIEW);
        let (rows, recipes) = (&mut self.rows[rule as usize], &Index::of(rule).recipes);
        let mut total = [0.0; FEATURES];
        self.points.clear();
        for point in points {
            let (mut places, mut sums) = ([0; 4], [0.0; FEATURES]);
            for (place, &row) in places.iter_mut().zip(point) {
                let known = &mut rows.places[usize::from(row)];
                if *known == 0 {
                    let mut made = [0.0; FEATURES];
                    for (player, half) in Player::BOTH.into_iter().zip(made.chunks_mut(VIEW)) {
                        for part in recipes[usize::from(row)][player as usize] {
                            add(
                                half,
                                &self.roles[role(rule, player)].parts[usize::from(part)],
                                1.0,
                            );
                        }
                    }
                    rows.used.push((row, made, [0.0; FEATURES]));
                    *known = rows.used.len() as u32;
                }
                *place = *known - 1;
                add(&mut sums, &rows.used[*place as usize].1, 1.0);
            }
            for i in 0..FEATURES {
                sums[i] = sums[i].clamp(0.0, 1.0);
                total[i] += sums[i] * sums[i];
            }
            self.points.push((places, sums));
        }

        // The head has the mover's half first, and rows have X's.
        let turned = |mut row: Row| {
            row.rotate_left(turn);
            row
        };
        let which = role(rule, sample.mover);
        let (head, gradient, total) =
            (&self.roles[which].head, &mut self.gradient[1 + which].head, turned(total));
        let layers = head.layers(&total);
        let weights = turned(head.move_weights(&layers.first));
        let features = |sums: &Row| {
            let mut features = *sums;
            features.iter_mut().for_each(|sum| *sum *= *sum);
            features
        };

        let mut by_logit = Vec::with_capacity(sample.moves);
        let mut by_weights = [0.0; FEATURES];
        if sample.has_best {
            for (_, sums) in &self.points[..sample.moves] {
                by_logit.push(dot(&features(sums), &weights));
            }
            let top = by_logit.iter().copied().fold(0.0, f32::max);
            by_logit.iter_mut().for_each(|logit| *logit = (*logit - top).max(-30.0).exp());
            let sum = by_logit.iter().sum::<f32>() + sample.blank_moves as f32 * (-top).exp();
            self.loss.add(1, -(by_logit[0] / sum).ln());
            by_logit[0] -= sum;
            for (derivative, (_, sums)) in by_logit.iter_mut().zip(&self.points) {
                *derivative *= POLICY_SHARE / sum;
                add(&mut by_weights, &features(sums), *derivative);
            }
        }
        let (chance, target) =
            (1.0 / (1.0 + (-layers.value.clamp(-15.0, 15.0)).exp()), sample.target);
        let divergence = |p: f32, q: f32| p * (p.max(1e-9) / q).ln();
        self.loss.add(0, divergence(target, chance) + divergence(1.0 - target, 1.0 - chance));

        let Head { first, second, value, policy } = gradient;
        let mut by_second = [0.0; HIDDEN];
        add(&mut by_second, &head.value, chance - target);
        add(value, &layers.second, chance - target);
        value[HIDDEN] += chance - target;
        let mut by_first = [0.0; HIDDEN];
        back(&layers.first, &head.second, second, &gated(by_second, &layers.second), &mut by_first);
        back(&layers.first, &head.policy, policy, &turned(by_weights), &mut by_first);
        let mut by_total = [0.0; FEATURES];
        back(&total, &head.first, first, &gated(by_first, &layers.first), &mut by_total);
        let by_total = turned(by_total);

        for (index, (places, sums)) in self.points.iter().enumerate() {
            let (mut by_sums, by_logit) =
                ([0.0; FEATURES], by_logit.get(index).copied().unwrap_or(0.0));
            for i in 0..FEATURES {
                let derivative = if sums[i] < 1.0 { 2.0 * sums[i] } else { 0.0 };
                by_sums[i] = derivative * (by_total[i] + by_logit * weights[i]);
            }
            for &place in places {
                add(&mut rows.used[place as usize].2, &by_sums, 1.0);
            }
        }
    }

    /// Passes the gradients of the rows on to their parts, and those of the roles to the shared weights.
    #[inline(always)]
    fn gather(&mut self) {
        for (rows, &rule) in self.rows.iter_mut().zip(Rule::ALL) {
            let recipes = &Index::of(rule).recipes;
            for (row, _, gradient) in &rows.used {
                rows.places[usize::from(*row)] = 0;
                for (player, half) in Player::BOTH.into_iter().zip(gradient.chunks(VIEW)) {
                    for part in recipes[usize::from(*row)][player as usize] {
                        add(
                            &mut self.gradient[1 + role(rule, player)].parts[usize::from(part)],
                            half,
                            1.0,
                        );
                    }
                }
            }
            rows.used.clear();
        }
        let (shared, roles) = cast_slice_mut::<_, f32>(&mut self.gradient).split_at_mut(SIZE);
        for role in roles.chunks(SIZE) {
            add(shared, role, 1.0);
        }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        self.steps += 1;
        // The moments start at zero, so the first steps are short.
        let rate = rate * (1.0 - 0.995f32.powi(self.steps));
        let [means, squares] = &mut self.moments;
        let blocks = (cast_slice_mut::<_, f32>(&mut self.model.0).chunks_mut(SIZE))
            .zip(cast_slice_mut::<_, f32>(&mut self.gradient).chunks_mut(SIZE))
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
        self.model.write_roles(&mut self.roles);
    }
}

/// Zero wherever the rectifier's `outputs` are.
#[inline(always)]
fn gated(mut gradients: [f32; HIDDEN], outputs: &[f32; HIDDEN]) -> [f32; HIDDEN] {
    (0..HIDDEN).for_each(|i| gradients[i] = if outputs[i] > 0.0 { gradients[i] } else { 0.0 });
    gradients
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

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;
    use crate::gomoku::games::{Played, Turn, usual_game};

    /// The error that training lowers, and its gradient.
    fn error_at(weights: &[Weights], samples: &Samples) -> (f64, Vec<f32>) {
        let mut optimiser = Optimiser::new(Model(weights.to_vec()));
        for sample in &samples.list {
            optimiser.learn(sample, &samples.rows[sample.points.clone()]);
        }
        optimiser.gather();
        let [value, policy] = optimiser.loss.sums;
        (value + f64::from(POLICY_SHARE) * policy, cast_slice(&optimiser.gradient).to_vec())
    }

    #[test]
    fn gradients_match_finite_differences() {
        let (random, mut all) = (&mut fastrand::Rng::with_seed(1), Samples::default());
        let played = |index| {
            let turns = vec![Turn(98, 150, 98), Turn(96, -80, 96), Turn(84, 300, 84)];
            let opening = vec![112, 113, 97, 127];
            Played { game: usual_game(index), opening, turns, winner: Some(Player::X) }
        };
        all.load(&[0, 1].map(played), &mut random.clone());
        let mut weights = Model::random(random).0;
        // Moves then depend on the hidden layer, and not only on its biases.
        weights[0].head.policy.as_flattened_mut().fill_with(|| random.f32() - 0.5);
        let gradient = error_at(&weights, &all).1;
        let head = offset_of!(Weights, head) / 4;
        let layers = [
            offset_of!(Head, first),
            offset_of!(Head, second),
            offset_of!(Head, policy),
            offset_of!(Head, value),
        ];
        let bounds = [&[0], &layers.map(|offset| head + offset / 4)[..], &[SIZE]].concat();
        // The shared weights, and those of renju's first player.
        for block in [0, 1 + role(Rule::Renju, Player::X)] {
            for layer in
                bounds.windows(2).map(|ends| block * SIZE + ends[0]..block * SIZE + ends[1])
            {
                let steepest =
                    layer.max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs()));
                let (index, step) = (steepest.unwrap(), 2e-4);
                let [below, above] = [-step, step].map(|change| {
                    let mut moved = weights.clone();
                    cast_slice_mut::<_, f32>(&mut moved)[index] += change;
                    error_at(&moved, &all).0
                });
                let (measured, claimed) = ((above - below) as f32 / (2.0 * step), gradient[index]);
                assert!(claimed.abs() > 0.02, "weight {index} has a gradient of only {claimed}");
                assert!(
                    (measured / claimed - 1.0).abs() < 0.05,
                    "weight {index}: {measured}, not {claimed}"
                );
            }
        }
    }
}
