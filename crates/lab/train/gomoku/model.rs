//! Fits the network to played games.

use std::{array::from_fn, ops::Range};

use anyhow::Context;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut, zeroed_vec};
use inarow_gomoku::{
    board::{MOST_CELLS, REACH},
    network::{FEATURES, HIDDEN, Head, INPUTS, Index, LEAK, ROLES, SIGNALS, Weights, role, turned},
};
use inarow_machine::cpu::Isa;
use inarow_rules::{Player, Rule};

use super::samples::{Point, Sample, Samples};

const BATCH: usize = 512;
/// How much the error in the choice of move counts beside that in the value.
const POLICY_SHARE: f32 = 0.4;

type Row = [f32; INPUTS];
type Signals = [f32; SIGNALS];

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
        for part in parts {
            fill(&mut part[..FEATURES / 2], 0.005, 0.05);
            fill(&mut part[FEATURES / 2..], 0.08, 0.0);
        }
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

/// The shorter length must be a multiple of 8. Each 8 are read before any is written, so that they
/// are one vector even where the compiler cannot rule out an overlap.
#[inline(always)]
fn add(sums: &mut [f32], numbers: &[f32], factor: f32) {
    for (sums, &numbers) in sums.as_chunks_mut::<8>().0.iter_mut().zip(numbers.as_chunks::<8>().0) {
        let mut new = *sums;
        for i in 0..8 {
            new[i] += factor * numbers[i];
        }
        *sums = new;
    }
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut parts = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|i| parts[i] += a[i] * b[i]);
    }
    std::hint::black_box(parts).iter().sum()
}

/// Of the first numbers of each.
#[inline(always)]
fn product(a: &[f32], b: &[f32]) -> Signals {
    let (mut products, a, b) = ([0.0; SIGNALS], &a[..SIGNALS], &b[..SIGNALS]);
    for i in 0..SIGNALS {
        products[i] = a[i] * b[i];
    }
    products
}

/// What a `place` hears: each other signal, once for each five that holds both points.
#[inline(always)]
fn heard(signals: &[Signals], place: u16) -> Signals {
    let line = &signals[usize::from(place) - REACH..][..=2 * REACH];
    let (mut within, mut sum) = ([0.0; SIGNALS], [0.0; SIGNALS]);
    for distance in 1..=REACH {
        for i in 0..SIGNALS {
            within[i] += line[REACH - distance][i] + line[REACH + distance][i];
            sum[i] += within[i];
        }
    }
    sum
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

/// The rows of one rule that a batch has used.
struct Rows {
    /// For each row, its index in `used` plus 1, or else 0.
    indices: Vec<u32>,
    used: Vec<Used>,
}

/// A row, its gradient and its number.
#[repr(C, align(32))]
struct Used(Row, Row, usize);

/// What the way back needs of a point.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
struct Pass {
    /// The clipped sums of its rows.
    sums: [f32; FEATURES],
    /// Its features and pairs.
    inputs: Row,
    heard: [Signals; 4],
    /// Where its rows are in `used`.
    rows: [u32; 4],
    by_logit: f32,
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
    /// For the sample in hand: each point, and the signal at each place.
    points: Vec<Pass>,
    signals: Vec<Signals>,
    pub loss: Loss,
}

impl Optimiser {
    pub fn new(model: Model) -> Optimiser {
        let rows =
            |&rule| Rows { indices: vec![0; Index::of(rule).recipes.len()], used: Vec::new() };
        let mut roles = zeroed_vec(ROLES);
        model.write_roles(&mut roles);
        Optimiser {
            model,
            roles,
            gradient: zeroed_vec(1 + ROLES),
            moments: [0; 2].map(|_| vec![0.0; (1 + ROLES) * SIZE]),
            steps: 0,
            rows: Rule::ALL.iter().map(rows).collect(),
            points: zeroed_vec(MOST_CELLS),
            signals: zeroed_vec(1 << u16::BITS),
            loss: Loss::default(),
        }
    }

    /// Takes a step for each batch of `samples`, at a rate that goes evenly through `rates`.
    pub fn fit(&mut self, samples: &Samples, rates: Range<f32>) {
        for (index, batch) in samples.list.chunks(BATCH).enumerate() {
            let done = (index * BATCH) as f32 / samples.list.len() as f32;
            let rate = rates.start + done * (rates.end - rates.start);
            // Each rule's rows then stay in the cache.
            let mut sorted: Vec<&Sample> = batch.iter().collect();
            sorted.sort_by_key(|sample| sample.rule as usize);
            Isa::fastest().run(
                #[inline(always)]
                || {
                    for sample in sorted {
                        self.learn(sample, &samples.points[sample.points.clone()]);
                    }
                    self.gather();
                    self.step(rate);
                },
            );
        }
    }

    /// Works out the features and pairs of each point, and gives their sums.
    #[inline(always)]
    fn forward(&mut self, rule: Rule, points: &[Point]) -> Row {
        let (rows, recipes) = (&mut self.rows[rule as usize], &Index::of(rule).recipes);
        let roles = Player::BOTH.map(|player| &self.roles[role(rule, player)]);
        for (point, pass) in points.iter().zip(&mut self.points) {
            let mut sums = [0.0; FEATURES];
            for (index, row) in pass.rows.iter_mut().zip(point.rows.map(usize::from)) {
                if rows.indices[row] == 0 {
                    rows.used.push(Used(Weights::row(roles, &recipes[row]), [0.0; _], row));
                    rows.indices[row] = rows.used.len() as u32;
                }
                *index = rows.indices[row] - 1;
                add(&mut sums, &rows.used[*index as usize].0[..FEATURES], 1.0);
            }
            for (sum, feature) in sums.iter_mut().zip(&mut pass.inputs) {
                *sum = sum.clamp(0.0, 1.0);
                *feature = *sum * *sum;
            }
            for (index, place) in pass.rows.into_iter().zip(point.places) {
                let gates = &rows.used[index as usize].0[FEATURES..];
                self.signals[usize::from(place)] = product(&sums, gates);
            }
            pass.sums = sums;
        }
        let mut total = [0.0; INPUTS];
        for (point, pass) in points.iter().zip(&mut self.points) {
            let mut pairs = [0.0; SIGNALS];
            for (sum, place) in pass.heard.iter_mut().zip(point.places) {
                *sum = heard(&self.signals, place);
                add(&mut pairs, &product(sum, &self.signals[usize::from(place)]), 1.0);
            }
            pass.inputs[FEATURES..].copy_from_slice(&pairs);
            add(&mut total, &pass.inputs, 1.0);
        }
        total
    }

    /// Adds a sample's gradient to those of its head and rows.
    #[inline(always)]
    fn learn(&mut self, sample: &Sample, points: &[Point]) {
        let total = turned(self.forward(sample.rule, points), sample.mover);
        let (which, passes) = (role(sample.rule, sample.mover), &mut self.points[..points.len()]);
        let (head, gradient) = (&self.roles[which].head, &mut self.gradient[1 + which].head);
        let layers = head.layers(&total);
        let weights = turned(head.move_weights(&layers.first), sample.mover);

        let mut by_weights = [0.0; INPUTS];
        passes.iter_mut().for_each(|pass| pass.by_logit = 0.0);
        if sample.has_best {
            let moves = &mut passes[..sample.moves];
            for pass in &mut *moves {
                pass.by_logit = dot(&pass.inputs, &weights);
            }
            let top = moves.iter().map(|pass| pass.by_logit).fold(0.0, f32::max);
            let mut sum = sample.blank_moves as f32 * (-top).exp();
            for Pass { by_logit, .. } in &mut *moves {
                *by_logit = (*by_logit - top).max(-30.0).exp();
                sum += *by_logit;
            }
            self.loss.add(1, -(moves[0].by_logit / sum).ln());
            moves[0].by_logit -= sum;
            for pass in moves {
                pass.by_logit *= POLICY_SHARE / sum;
                add(&mut by_weights, &pass.inputs, pass.by_logit);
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
        let by_weights = turned(by_weights, sample.mover);
        back(&layers.first, &head.policy, policy, &by_weights, &mut by_first);
        let mut by_total = [0.0; INPUTS];
        back(&total, &head.first, first, &gated(by_first, &layers.first), &mut by_total);
        self.backward(sample.rule, points, &turned(by_total, sample.mover), &weights);
    }

    /// Carries the gradients of the sums and of the logits, which have these `weights`, to the rows.
    #[inline(always)]
    fn backward(&mut self, rule: Rule, points: &[Point], by_total: &Row, weights: &Row) {
        // A signal counts in its own point's pairs, and in those of the points that hear it. For the
        // latter, each place now holds the gradient of what it hears.
        for (point, pass) in points.iter().zip(&mut self.points) {
            pass.inputs = *by_total;
            add(&mut pass.inputs, weights, pass.by_logit);
            for place in point.places {
                let signals = &mut self.signals[usize::from(place)];
                *signals = product(signals, &pass.inputs[FEATURES..]);
            }
        }
        let used = &mut self.rows[rule as usize].used;
        for (point, pass) in points.iter().zip(&self.points) {
            let (mut by_sums, by_inputs) = ([0.0; FEATURES], &pass.inputs);
            (0..FEATURES).for_each(|i| by_sums[i] = 2.0 * pass.sums[i] * by_inputs[i]);
            for direction in 0..4 {
                let mut by_signals = heard(&self.signals, point.places[direction]);
                add(&mut by_signals, &product(&pass.heard[direction], &by_inputs[FEATURES..]), 1.0);
                let Used(row, gradient, _) = &mut used[pass.rows[direction] as usize];
                add(&mut by_sums, &product(&by_signals, &row[FEATURES..]), 1.0);
                add(&mut gradient[FEATURES..], &product(&by_signals, &pass.sums), 1.0);
            }
            for (by_sum, &sum) in by_sums.iter_mut().zip(&pass.sums) {
                *by_sum = if (0.0 < sum) & (sum < 1.0) { *by_sum } else { 0.0 };
            }
            for index in pass.rows {
                add(&mut used[index as usize].1, &by_sums, 1.0);
            }
        }
        for place in points.iter().flat_map(|point| point.places) {
            self.signals[usize::from(place)] = [0.0; SIGNALS];
        }
    }

    /// Passes the gradients of the rows on to their parts, and those of the roles to the shared weights.
    #[inline(always)]
    fn gather(&mut self) {
        for (rows, &rule) in self.rows.iter_mut().zip(Rule::ALL) {
            let recipes = &Index::of(rule).recipes;
            for Used(row, gradient, number) in &mut rows.used {
                rows.indices[*number] = 0;
                for i in FEATURES..INPUTS {
                    gradient[i] = if row[i].abs() < 1.0 { gradient[i] } else { 0.0 };
                }
                for player in Player::BOTH {
                    let half: [f32; INPUTS / 2] = from_fn(|i| gradient[2 * i + player as usize]);
                    let parts = &mut self.gradient[1 + role(rule, player)].parts;
                    for part in recipes[*number][player as usize] {
                        add(&mut parts[usize::from(part)], &half, 1.0);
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

/// Carries `gradients` back through the rectifier that gave these `outputs`.
#[inline(always)]
fn gated(mut gradients: [f32; HIDDEN], outputs: &[f32; HIDDEN]) -> [f32; HIDDEN] {
    (0..HIDDEN).for_each(|i| gradients[i] *= if outputs[i] > 0.0 { 1.0 } else { LEAK });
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

    use inarow_gomoku::{
        alphabeta::Limits,
        board::{Board, Points},
        network::{Evaluator, Network},
    };

    use super::*;
    use crate::gomoku::games::{self, Played, Turn, usual_game};

    /// The error that training lowers, and its gradient.
    fn error_at(weights: &[Weights], samples: &Samples) -> (f64, Vec<f32>) {
        let mut optimiser = Optimiser::new(Model(weights.to_vec()));
        for sample in &samples.list {
            optimiser.learn(sample, &samples.points[sample.points.clone()]);
        }
        optimiser.gather();
        let [value, policy] = optimiser.loss.sums;
        (value + f64::from(POLICY_SHARE) * policy, cast_slice(&optimiser.gradient).to_vec())
    }

    #[test]
    fn the_engine_values_positions_and_moves_as_training_does() {
        let mut optimiser = Optimiser::new(Model::read(Network::built_in()).unwrap());
        let (random, mut all) = (&mut fastrand::Rng::with_seed(2), Samples::default());
        for index in 0..40 {
            let game = usual_game(index);
            let network = Network::trained(game.rule());
            let (engine, mut board) = (&mut games::engine(network, 50), Board::empty(&game));
            let opening = games::opening(engine, &game, Some(50), random);
            opening.iter().for_each(|&cell| board.make(cell));
            let best = games::think(engine, &board, Limits::SCORE, 50).unwrap().cell;
            let turns = vec![Turn(best, 0, best)];
            all.load(&[Played { game, opening, turns, winner: None }], random);

            let (rule, mover) = (board.rule(), board.mover());
            optimiser.signals.fill([0.0; SIGNALS]);
            let total = turned(optimiser.forward(rule, &all.points), mover);
            let head = &optimiser.roles[role(rule, mover)].head;
            let layers = head.layers(&total);
            let weights = turned(head.move_weights(&layers.first), mover);
            let trained = [layers.value, dot(&optimiser.points[0].inputs, &weights)];

            let mut evaluator = Evaluator::new(network);
            let mut played = [evaluator.value(&board), f32::NAN];
            evaluator.rate(&board, &Points::of(best), |_, logit| played[1] = logit);
            // The engine rounds to whole numbers.
            let is_close =
                (0..2).all(|i| (played[i] - trained[i]).abs() < 0.1 + 0.02 * trained[i].abs());
            assert!(is_close, "{played:?}, not {trained:?}");
        }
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
