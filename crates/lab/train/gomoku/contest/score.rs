//! What the results of a match show. The two games of an opening are not independent, so a pair
//! counts as one sample.

use std::fmt;

/// A test ends once the logarithm of the likelihood ratio passes this: each error then has 5%.
const BOUND: f64 = 2.944;

/// How many pairs gave the first engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Default)]
pub struct Pairs(pub [u32; 5]);

impl Pairs {
    /// The mean score, from 0 to 1, and the variance of that mean.
    fn estimate(self) -> (f64, f64) {
        let count = f64::from(self.0.iter().sum::<u32>());
        let moment = |power| {
            let terms = self
                .0
                .iter()
                .zip(0..)
                .map(|(&n, i)| f64::from(n) * (f64::from(i) / 4.0).powi(power));
            terms.sum::<f64>() / count
        };
        (moment(1), (moment(2) - moment(1).powi(2)) / (count - 1.0))
    }

    /// The sequential probability ratio test (SPRT), in its normal approximation: whether the first
    /// engine is better by the higher of these `elos` and not the lower, once that is clear.
    pub fn verdict(self, elos: [f64; 2]) -> Option<bool> {
        let [low, high] = elos.map(|elo| 1.0 / (1.0 + 10f64.powf(-elo / 400.0)));
        let (mean, variance) = self.estimate();
        let ratio = (high - low) * (2.0 * mean - low - high) / (2.0 * variance);
        // A few pairs can agree by chance, and so give far too small a variance.
        (self.0.iter().sum::<u32>() >= 20 && ratio.abs() > BOUND).then_some(ratio > 0.0)
    }
}

impl fmt::Display for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mean, variance) = self.estimate();
        let (margin, elo) = (196.0 * variance.sqrt(), 400.0 * (mean / (1.0 - mean)).log10());
        write!(f, "{:.1}% ± {margin:.1} (95%), {elo:+.0} Elo, pairs {:?}", 100.0 * mean, self.0)
    }
}

#[test]
fn a_sequential_test_errs_about_one_time_in_twenty() {
    let mut random = fastrand::Rng::with_seed(1);
    // These are the chances of a win at 0 and 35 Elo.
    let passes = [0.5, 0.55].map(|chance| {
        let test = |_: &u32| {
            let mut pairs = Pairs::default();
            while pairs.verdict([0.0, 35.0]).is_none() {
                pairs.0[2 * (0..2).filter(|_| random.f64() < chance).count()] += 1;
            }
            pairs.verdict([0.0, 35.0]) == Some(true)
        };
        (0..400).filter(test).count()
    });
    assert!((8..36).contains(&passes[0]) && (364..392).contains(&passes[1]), "{passes:?}");
}
