//! Trains the 7x6 move order, from nothing but the engine's own rules.

mod games;
mod model;

use fastrand::Rng;

use self::{games::Teacher, model::Model};
use crate::{
    cpu::Isa,
    search::drop::{self, bits::Lanes},
};

/// Games played side by side, so that consecutive examples are unrelated.
const GAMES: usize = 1024;
const EXAMPLES_A_ROUND: u32 = 1_000_000;
/// The first round's learning rate. It falls evenly to nothing.
const RATE: f32 = 0.012;

/// Learns from a million examples in each of so many `rounds`, and returns the weights' file.
/// `report` gets each round's number and its root-mean-square error.
pub fn train(rounds: u32, report: impl FnMut(u32, f64)) -> Vec<u8> {
    match Isa::fastest() {
        Isa::Portable => train_with(0u64, rounds, report),
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2(avx2) => train_with(drop::vector::Four::new(avx2), rounds, report),
        #[cfg(target_arch = "aarch64")]
        Isa::Neon(neon) => train_with(drop::vector::Four::new(neon), rounds, report),
    }
}

fn train_with<L: Lanes<Bits = u64>>(
    lanes: L,
    rounds: u32,
    mut report: impl FnMut(u32, f64),
) -> Vec<u8> {
    let mut rng = Rng::with_seed(0);
    let mut teacher = Teacher::new(lanes, Model::random(&mut rng), rng);
    let mut games = vec![None; GAMES];
    for round in 0..rounds {
        let rate = RATE * (1.0 - round as f32 / rounds as f32);
        let (mut squares, mut examples) = (0.0, 0);
        while examples < EXAMPLES_A_ROUND {
            for game in &mut games {
                let goal = game.take().unwrap_or_else(|| {
                    lanes.run(
                        #[inline(always)]
                        || teacher.opening(),
                    )
                });
                if let Some((error, next)) = lanes.run(
                    #[inline(always)]
                    || teacher.step(goal, rate),
                ) {
                    (squares, examples, *game) =
                        (squares + f64::from(error * error), examples + 1, next);
                }
            }
        }
        report(round + 1, (squares / f64::from(examples)).sqrt());
    }
    teacher.model.to_bytes()
}
