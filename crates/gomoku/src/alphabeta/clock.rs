//! When a move has had its share of a match's time.

use std::time::Duration;

use inarow_machine::host::Instant;

use super::{Rated, score::PER_LOGIT};

/// The share of the pace after which no round begins, if the last few have all agreed.
const CALM: f32 = 0.45;
/// What is added to that for a change of the best move, and for each logit that the score has lost.
const PER_CHANGE: f32 = 0.8;
const PER_FALL: f32 = 1.5;
/// How much of an earlier round's doubt is left after the next.
const FADING: f32 = 0.6;

pub(super) struct Clock {
    started: Instant,
    pace: Duration,
    best: Option<Rated>,
    doubt: f32,
}

impl Clock {
    pub fn start(pace: Duration) -> Clock {
        Clock { started: Instant::now(), pace, best: None, doubt: 0.0 }
    }

    /// Takes the `best` move of a round, and says whether to play it.
    pub fn is_due(&mut self, best: Rated) -> bool {
        if let Some(last) = self.best.replace(best) {
            let fall = ((last.score - best.score) as f32 / PER_LOGIT).clamp(0.0, 1.0);
            let change = f32::from(last.cell != best.cell);
            self.doubt = FADING * self.doubt + PER_CHANGE * change + PER_FALL * fall;
        }
        self.started.elapsed().as_secs_f32() >= self.pace.as_secs_f32() * (CALM + self.doubt)
    }
}
