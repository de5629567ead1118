//! Fits the network to played games.

use std::mem::take;

use bytemuck::zeroed_vec;
use inarow_gomoku::network::ROLES;
use inarow_machine::cpu::Isa;
use rayon::prelude::*;

use super::{
    descent::Descent, games::Played, learner::Learner, loss::Loss, model::Model, samples::Samples,
};

/// The games whose positions are shuffled together.
const SHUFFLED: usize = 4000;
/// About so many positions make a step.
const BATCH: usize = 1024;
/// The parts of a batch that are studied side by side. It is fixed, so that the weights do not
/// depend on the number of cores.
const SHARES: usize = 2;

/// Fits at a rate that falls evenly to zero, and gives the errors in the last pass.
pub(super) fn fit(
    model: &mut Model,
    games: &mut [Played],
    (passes, rate): (usize, f32),
    random: &mut fastrand::Rng,
) -> [f64; 3] {
    let mut shares = [(); SHARES].map(|()| (Learner::new(), Samples::default(), random.fork()));
    let (mut descent, mut gradient) = (Descent::new(), Model(zeroed_vec(1 + ROLES)));
    let (mut roles, parts, mut loss) =
        (model.roles(), games.len().div_ceil(SHUFFLED), Loss::default());
    for pass in 0..passes {
        random.shuffle(games);
        for (part, games) in games.chunks(SHUFFLED).enumerate() {
            shares.par_iter_mut().enumerate().for_each(|(index, (_, samples, random))| {
                samples.load(portion(games, index, SHARES), random);
            });
            let steps =
                shares.iter().map(|share| share.1.list.len()).sum::<usize>().div_ceil(BATCH);
            for step in 0..steps {
                shares.par_iter_mut().for_each(|(learner, Samples { list, points }, _)| {
                    learner.study(&roles, portion(list, step, steps), points);
                });
                let done = (pass * parts + part) as f32 + step as f32 / steps as f32;
                let rate = rate * (1.0 - done / (passes * parts) as f32);
                Isa::fastest().run(
                    #[inline(always)]
                    || {
                        for (learner, ..) in &mut shares {
                            gradient.absorb(&mut learner.gradient);
                        }
                        descent.step(model, &mut gradient.0, rate);
                        model.write_roles(&mut roles);
                    },
                );
            }
        }
        loss = shares
            .iter_mut()
            .map(|share| take(&mut share.0.loss))
            .fold(Loss::default(), Loss::merge);
    }
    loss.means()
}

/// The one with this `index` of so many about equal parts.
fn portion<T>(all: &[T], index: usize, count: usize) -> &[T] {
    &all[index * all.len() / count..(index + 1) * all.len() / count]
}
