//! The network's latest estimates, which one thread keeps.

use super::score::{PER_LOGIT, Score, score_of_logit};
use crate::network::head::Outlook;

const SLOTS: usize = 1 << 14;
/// The logarithm of an ordinary swing.
const USUAL_SWING: f32 = -1.0;

/// An [`Outlook`] in scores, with a part of its position's hash.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    check: u16,
    score: i16,
    swings: [i16; 2],
}

impl Estimate {
    pub fn score(self) -> Score {
        self.score.into()
    }

    /// The logarithm of the swing towards `bar`, in ordinary swings.
    pub fn swing_to(self, bar: Score) -> f32 {
        f32::from(self.swings[usize::from(self.score() < bar)]) / PER_LOGIT - USUAL_SWING
    }

    /// The same for the larger of the two swings.
    pub fn swing(self) -> f32 {
        f32::from(self.swings[0].max(self.swings[1])) / PER_LOGIT - USUAL_SWING
    }
}

pub(super) struct Estimates(Vec<Estimate>);

impl Estimates {
    pub fn new() -> Estimates {
        Estimates(vec![Estimate::default(); SLOTS])
    }

    /// That of the position with this `hash`. If it is not here, the network takes a `look`.
    #[inline]
    pub fn of(&mut self, hash: u64, look: impl FnOnce() -> Outlook) -> Estimate {
        let (slot, check) = (&mut self.0[hash as usize % SLOTS], (hash >> 48) as u16 | 1);
        if slot.check != check {
            let Outlook { value, swings } = look();
            let swings = swings.map(|swing| score_of_logit(swing.clamp(-4.0, 1.0)) as i16);
            *slot = Estimate { check, score: score_of_logit(value) as i16, swings };
        }
        *slot
    }
}
