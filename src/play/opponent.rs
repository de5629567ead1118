//! A player that answers within a time limit.

use std::time::Duration;

use super::{
    Analyst, Choice, Level, PlayError,
    clock::Clock,
    field::Field,
    forcing,
    judgement::{Judgement, is_settled},
    lookahead, supports,
};
use crate::{
    rules::Position,
    search::{Monitor, Outcome, Solver},
};

/// The time spent on choosing among moves that are proved equally good.
const TIE_BREAK: Duration = Duration::from_millis(40);

/// Picks moves in any game of up to [`MAX_CELLS`](super::MAX_CELLS) cells, within a time limit.
///
/// It keeps nothing about the game between moves, so it can be asked about any position.
#[derive(Clone, Debug)]
pub struct Opponent {
    level: Level,
    time_limit: Duration,
    monitor: Monitor,
    random: fastrand::Rng,
}

impl Opponent {
    /// The time for one move unless told otherwise.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);

    /// An opponent whose games vary from one to the next.
    pub fn new(level: Level) -> Opponent {
        let (monitor, random) = (Monitor::new(), fastrand::Rng::new());
        Opponent { level, time_limit: Opponent::DEFAULT_TIME_LIMIT, monitor, random }
    }

    /// Takes at most about this long for a move. However short it is, a win at once is taken.
    #[must_use]
    pub fn with_time_limit(self, time_limit: Duration) -> Opponent {
        Opponent { time_limit, ..self }
    }

    /// Repeats its choices from run to run, as long as the time limit cuts no search short.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Opponent {
        Opponent { random: fastrand::Rng::with_seed(seed), ..self }
    }

    /// Lets another thread end the thinking early. The best move so far is still returned.
    #[must_use]
    pub fn with_monitor(self, monitor: Monitor) -> Opponent {
        Opponent { monitor, ..self }
    }

    /// How well it plays.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Picks a legal move. Only [`Level::Perfect`] uses the `solver`; keep one for a whole game.
    pub fn choose(
        &mut self,
        solver: &mut Solver,
        position: &Position,
    ) -> Result<Choice, PlayError> {
        supports(position.game())?;
        if position.is_over() {
            return Err(PlayError::GameOver);
        }
        let (level, clock) = (self.level, Clock::start(self.time_limit, &self.monitor));
        let mut field = Field::overlooking(position, |line| {
            self.random.f64() < level.chance_to_overlook(position.game(), line)
        });
        if level.sight().tactics {
            let mut known = forcing::judge(&mut field, &clock);
            if level == Level::Perfect && !is_settled(known.outcome, position) {
                let share = solvers_share(position, known);
                let clock = clock.part(self.time_limit.mul_f64(share));
                known = known.or_sharper(Analyst::new(solver).solve(position, &clock)?);
            }
            if known.outcome == Outcome::Draw {
                known = self.most_testing_draw(solver, position, &mut field, known, &clock)?;
            }
            if let Some(choice) = known.choice() {
                return Ok(choice);
            }
        }
        let cell = lookahead::guess(&mut field, |_| true, level.sight(), &mut self.random, &clock);
        Ok(Choice::Guess { cell })
    }

    /// Prefers the drawing move that looks strongest, as it gives the other side most to get wrong.
    fn most_testing_draw(
        &mut self,
        solver: &mut Solver,
        position: &Position,
        field: &mut Field,
        known: Judgement,
        clock: &Clock,
    ) -> Result<Judgement, PlayError> {
        let sight = Level::Strong.sight();
        let cell =
            lookahead::guess(field, |_| true, sight, &mut self.random, &clock.part(TIE_BREAK));
        let next = position.after(cell).expect("a guess is a legal move");
        let reply = Analyst::new(solver).solve(&next, &clock.part(5 * TIE_BREAK))?;
        Ok(match reply.outcome {
            Outcome::Draw => Judgement { best: Some(cell), ..known },
            _ => known,
        })
    }
}

/// The part of a move's time that goes to the solver. The rest is kept for a guess.
fn solvers_share(position: &Position, known: Judgement) -> f64 {
    match known.best {
        // A proved value needs only shortening.
        Some(_) => 0.2,
        // Among so many moves the solver proves little but forced wins, and those it finds early.
        None if position.moves().count() > 64 => 0.4,
        None => 0.8,
    }
}
