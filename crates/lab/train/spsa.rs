//! Simultaneous perturbation (SPSA): fits numbers that have no gradient, all at once.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// Nudges each of the floats in `numbers` by its size in `nudges`, up or down at random, and then
/// each the opposite way. `pull` compares the two, and says how many nudges to go towards the first.
pub fn step<T: Pod>(
    numbers: &mut T,
    nudges: &T,
    random: &mut fastrand::Rng,
    pull: impl FnOnce([T; 2]) -> f32,
) {
    let sizes: &[f32] = cast_slice(std::slice::from_ref(nudges));
    let nudge: Vec<f32> =
        sizes.iter().map(|size| if random.bool() { *size } else { -size }).collect();
    let nudged = |by: f32| {
        let mut nudged = [*numbers];
        let floats: &mut [f32] = cast_slice_mut(&mut nudged);
        floats.iter_mut().zip(&nudge).for_each(|(number, size)| *number += by * size);
        nudged[0]
    };
    let by = pull([1.0, -1.0].map(nudged));
    *numbers = nudged(by);
}

#[test]
fn it_finds_the_least_of_a_noisy_bowl() {
    let (mut numbers, mut noise) = ([5.0f32, -300.0], fastrand::Rng::with_seed(1));
    let random = &mut fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let mut cost = |[x, y]: [f32; 2]| (x - 1.0).powi(2) + (y / 100.0).powi(2) + noise.f32();
        step(&mut numbers, &[0.5, 50.0], random, |[up, down]| 0.01 * (cost(down) - cost(up)));
    }
    assert!((numbers[0] - 1.0).abs() < 0.1 && numbers[1].abs() < 10.0, "{numbers:?}");
}
