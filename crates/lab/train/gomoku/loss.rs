//! The errors that training lowers.

use inarow_gomoku::network::head::Outlook;

use super::samples::Sample;

/// How much the error in the choice of move counts beside that in the value.
pub const POLICY_SHARE: f32 = 0.4;
/// And that in each swing.
const SWING_SHARE: f32 = 0.03;
/// A search that sees a win has changed the logit by this much, and no other by more.
const MOST_SWING: f32 = 3.0;

/// The mean errors of the value, of the choice of move and of the swings, each above its least.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    sums: [f64; 3],
    counts: [u64; 3],
}

impl Loss {
    pub fn means(self) -> [f64; 3] {
        [0, 1, 2].map(|i| self.sums[i] / self.counts[i].max(1) as f64)
    }

    pub fn merge(self, other: Loss) -> Loss {
        let sums = [0, 1, 2].map(|i| self.sums[i] + other.sums[i]);
        Loss { sums, counts: [0, 1, 2].map(|i| self.counts[i] + other.counts[i]) }
    }

    /// The sum whose gradient training follows.
    #[cfg(test)]
    pub fn total(self) -> f64 {
        let [value, policy, swing] = self.sums;
        value + f64::from(POLICY_SHARE) * policy + f64::from(SWING_SHARE) * swing
    }

    /// Adds the errors of an outlook, and gives their gradient.
    pub fn judge(&mut self, Outlook { value, swings }: Outlook, sample: &Sample) -> Outlook {
        let (chance, target) = (1.0 / (1.0 + (-value.clamp(-15.0, 15.0)).exp()), sample.target);
        let divergence = |p: f32, q: f32| p * (p.max(1e-9) / q).ln();
        self.add(0, divergence(target, chance) + divergence(1.0 - target, 1.0 - chance));
        let rise = (sample.searched - value).clamp(-MOST_SWING, MOST_SWING);
        let swings = [(swings[0], -rise), (swings[1], rise)].map(|(log, seen)| {
            // Poisson's error is least at the mean.
            let (expected, seen) = (log.clamp(-15.0, 3.0).exp(), seen.max(0.0));
            self.add(2, expected - seen + divergence(seen, expected));
            SWING_SHARE * (expected - seen)
        });
        Outlook { value: chance - target, swings }
    }

    pub fn add(&mut self, which: usize, loss: f32) {
        self.sums[which] += f64::from(loss);
        self.counts[which] += 1;
    }
}
