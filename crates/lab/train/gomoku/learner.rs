//! Works out the gradient of the network's errors on played positions.

use std::array::from_fn;

use bytemuck::{Zeroable, zeroed_vec};
use inarow_gomoku::{
    board::{MOST_CELLS, REACH},
    network::{FEATURES, INPUTS, Index, ROLES, SIGNALS, Weights, around, role, turned},
};
use inarow_machine::cpu::Isa;
use inarow_rules::{Player, Rule};

use super::{
    algebra::{add, dot},
    head::{Layers, Row},
    loss::{Loss, POLICY_SHARE},
    samples::{Point, Sample},
};

type Signals = [f32; SIGNALS];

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
    let line = &signals[around(place)];
    let (mut within, mut sum) = ([0.0; SIGNALS], [0.0; SIGNALS]);
    for distance in 1..=REACH {
        for i in 0..SIGNALS {
            within[i] += line[REACH - distance][i] + line[REACH + distance][i];
            sum[i] += within[i];
        }
    }
    sum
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
    /// The gradient of each term of its logit.
    by_terms: [f32; 3],
}

impl Pass {
    /// Leaves the logit's own derivatives in `by_terms`.
    #[inline(always)]
    fn logit(&mut self, [plain, merit, flaw]: &[Row; 3]) -> f32 {
        let (merit, flaw) = (dot(&self.inputs, merit), dot(&self.inputs, flaw));
        self.by_terms = [1.0, f32::from(merit > 0.0), -f32::from(flaw > 0.0)];
        dot(&self.inputs, plain) + merit.max(0.0) - flaw.max(0.0)
    }
}

pub(super) struct Learner {
    /// By role.
    pub gradient: Vec<Weights>,
    pub loss: Loss,
    rows: Vec<Rows>,
    /// For the sample in hand: each point, and the signal at each place.
    points: Vec<Pass>,
    signals: Vec<Signals>,
}

impl Learner {
    pub fn new() -> Learner {
        let rows =
            |&rule| Rows { indices: vec![0; Index::of(rule).recipes.len()], used: Vec::new() };
        Learner {
            gradient: zeroed_vec(ROLES),
            loss: Loss::default(),
            rows: Rule::ALL.iter().map(rows).collect(),
            points: zeroed_vec(MOST_CELLS),
            signals: zeroed_vec(1 << u16::BITS),
        }
    }

    /// Adds the errors of these `roles` on a `batch` to the loss, and their gradient to its own.
    pub fn study(&mut self, roles: &[Weights], batch: &[Sample], points: &[Point]) {
        // Each rule's rows then stay in the cache.
        let mut sorted: Vec<&Sample> = batch.iter().collect();
        sorted.sort_by_key(|sample| sample.rule as usize);
        Isa::fastest().run(
            #[inline(always)]
            || {
                for sample in sorted {
                    self.learn(roles, sample, &points[sample.points.clone()]);
                }
                self.gather();
            },
        );
    }

    /// Works out the features and pairs of each point, and gives their sums.
    #[inline(always)]
    fn forward(&mut self, roles: &[Weights], rule: Rule, points: &[Point]) -> Row {
        let (rows, recipes) = (&mut self.rows[rule as usize], &Index::of(rule).recipes);
        let roles = Player::BOTH.map(|player| &roles[role(rule, player)]);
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
    fn learn(&mut self, roles: &[Weights], sample: &Sample, points: &[Point]) {
        let total = turned(self.forward(roles, sample.rule, points), sample.mover);
        let (which, passes) = (role(sample.rule, sample.mover), &mut self.points[..points.len()]);
        let (head, gradient) = (&roles[which].head, &mut self.gradient[which].head);
        let layers = Layers::new(head, &total);
        let weights = layers.move_weights.map(|weights| turned(weights, sample.mover));

        let mut by_weights = [[0.0; INPUTS]; 3];
        passes.iter_mut().for_each(|pass| pass.by_terms = [0.0; 3]);
        if sample.has_best {
            let mut odds = Vec::with_capacity(sample.moves);
            for pass in &mut passes[..sample.moves] {
                odds.push(pass.logit(&weights));
            }
            let top = odds.iter().copied().fold(0.0, f32::max);
            odds.iter_mut().for_each(|logit| *logit = (*logit - top).max(-30.0).exp());
            let sum = sample.blank_moves as f32 * (-top).exp() + odds.iter().sum::<f32>();
            self.loss.add(1, -(odds[0] / sum).ln());
            odds[0] -= sum;
            for (pass, odds) in passes.iter_mut().zip(odds) {
                pass.by_terms = pass.by_terms.map(|sign| sign * odds * POLICY_SHARE / sum);
                for (by_weights, by_term) in by_weights.iter_mut().zip(pass.by_terms) {
                    add(by_weights, &pass.inputs, by_term);
                }
            }
        }
        let by_outlook = self.loss.judge(layers.outlook, sample);
        let by_weights = by_weights.map(|by_weights| turned(by_weights, sample.mover));
        let by_total = layers.back(head, gradient, by_outlook, &by_weights);
        self.backward(sample.rule, points, &turned(by_total, sample.mover), &weights);
    }

    /// Carries the gradients of the sums and of the logits, which have these `weights`, to the rows.
    #[inline(always)]
    fn backward(&mut self, rule: Rule, points: &[Point], by_total: &Row, weights: &[Row; 3]) {
        // A signal counts in its own point's pairs, and in those of the points that hear it. For the
        // latter, each place now holds the gradient of what it hears.
        for (point, pass) in points.iter().zip(&mut self.points) {
            pass.inputs = *by_total;
            for (weights, by_term) in weights.iter().zip(pass.by_terms) {
                add(&mut pass.inputs, weights, by_term);
            }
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

    /// Passes the gradients of the rows on to their parts.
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
                    let parts = &mut self.gradient[role(rule, player)].parts;
                    for part in recipes[*number][player as usize] {
                        add(&mut parts[usize::from(part)], &half, 1.0);
                    }
                }
            }
            rows.used.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use bytemuck::{cast_slice, cast_slice_mut};
    use inarow_gomoku::{
        alphabeta::Limits,
        board::{Board, Points},
        network::{
            Evaluator, Network,
            head::{Head, Outlook},
        },
    };

    use super::*;
    use crate::gomoku::{
        games::{self, Played, Turn, usual_game},
        model::{Model, SIZE},
        samples::Samples,
    };

    /// The error that training lowers, and its gradient.
    fn error_at(weights: &[Weights], samples: &Samples) -> (f64, Vec<f32>) {
        let (mut learner, mut gradient) = (Learner::new(), Model(zeroed_vec(1 + ROLES)));
        learner.study(&Model(weights.to_vec()).roles(), &samples.list, &samples.points);
        gradient.absorb(&mut learner.gradient);
        (learner.loss.total(), cast_slice(&gradient.0).to_vec())
    }

    #[test]
    fn the_engine_values_positions_and_moves_as_training_does() {
        let (mut learner, roles) =
            (Learner::new(), Model::read(Network::built_in()).unwrap().roles());
        let (random, mut all) = (&mut fastrand::Rng::with_seed(2), Samples::default());
        let (positions, mut errors) = (40, [0.0; 4]);
        for index in 0..positions {
            let game = usual_game(index);
            let network = Network::trained(game.rule());
            let (engine, mut board) = (&mut games::engine(network, 50), Board::empty(&game));
            let opening = games::opening(engine, &game, Some(50), random);
            opening.iter().for_each(|&cell| board.make(cell));
            let best = games::think(engine, &board, Limits::SCORE, 50).unwrap().cell;
            let turns = vec![Turn(best, 0, best)];
            all.load(&[Played { game, opening, turns, winner: None }], random);

            let (rule, mover) = (board.rule(), board.mover());
            learner.signals.fill([0.0; SIGNALS]);
            let total = turned(learner.forward(&roles, rule, &all.points), mover);
            let head = &roles[role(rule, mover)].head;
            let Layers { outlook, move_weights, .. } = Layers::new(head, &total);
            let logit =
                learner.points[0].logit(&move_weights.map(|weights| turned(weights, mover)));
            let trained = [outlook.value, logit, outlook.swings[0], outlook.swings[1]];

            let mut evaluator = Evaluator::new(network);
            let Outlook { value, swings: [fall, rise] } = evaluator.outlook(&board);
            let mut played = [value, f32::NAN, fall, rise];
            evaluator.rate(&board, &Points::of(best), |_, logit| played[1] = logit);
            for (i, error) in errors.iter_mut().enumerate() {
                *error += ((played[i] - trained[i]) / (0.05 + 0.01 * trained[i].abs())).powi(2);
            }
        }
        // The engine rounds to whole numbers, which now and then adds up, so the bound is on the mean.
        assert!(errors.iter().all(|&error| error < positions as f32), "{errors:?}");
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
        // What the swings should be then does not depend on the value.
        all.list.iter_mut().for_each(|sample| sample.searched *= 100.0);
        let mut weights = Model::random(random).0;
        // Moves then depend on the hidden layer, and not only on its biases.
        cast_slice_mut(&mut weights[0].head.policy).fill_with(|| random.f32() - 0.5);
        let gradient = error_at(&weights, &all).1;
        let head = offset_of!(Weights, head) / 4;
        let layers = [
            offset_of!(Head, first),
            offset_of!(Head, second) / 2,
            offset_of!(Head, second),
            offset_of!(Head, policy),
            offset_of!(Head, last),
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
