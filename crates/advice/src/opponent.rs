//! A player that answers within a time limit.

use std::time::Duration;

use inarow_engine::{By, Control, Monitor, Query, Verdict};
use inarow_gomoku::strategy::book::Booked;
use inarow_rules::{Outcome, Position};
use inarow_solver::{CRAMPED, Solver};

use crate::{Analyst, Choice, Level, PlayError, guess, supports};

/// The time spent on choosing among moves that are proved equally good.
const TIE_BREAK: Duration = Duration::from_millis(40);
/// The most time spent on proving a win that the playing engine has seen.
const LONGEST_PROOF: Duration = Duration::from_secs(1);

/// Picks moves in any game of up to [`MAX_CELLS`](super::MAX_CELLS) cells, within a time limit.
///
/// It keeps nothing about the game between moves, so it can be asked about any position.
#[derive(Clone, Debug)]
pub struct Opponent {
    level: Level,
    time_limit: Duration,
    pace: Option<Duration>,
    monitor: Monitor,
    pub(super) random: fastrand::Rng,
}

impl Opponent {
    /// The time for one move unless told otherwise.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);

    /// An opponent whose games vary from one to the next.
    pub fn new(level: Level) -> Opponent {
        let (monitor, random) = (Monitor::new(), fastrand::Rng::new());
        Opponent { level, time_limit: Opponent::DEFAULT_TIME_LIMIT, pace: None, monitor, random }
    }

    /// Takes at most about this long for a move. However short it is, a win at once is taken.
    #[must_use]
    pub fn with_time_limit(self, time_limit: Duration) -> Opponent {
        Opponent { time_limit, ..self }
    }

    /// In gomoku at the perfect level, takes about this long for an ordinary move. It takes less
    /// where the best move is clear, and up to the time limit where that keeps changing.
    #[must_use]
    pub fn with_pace(self, pace: impl Into<Option<Duration>>) -> Opponent {
        Opponent { pace: pace.into(), ..self }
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

    /// Picks a legal move. Keep one `solver` for a whole game: its tables last from move to move.
    pub fn choose(
        &mut self,
        solver: &mut Solver,
        position: &Position,
    ) -> Result<Choice, PlayError> {
        supports(position.game())?;
        if position.is_over() {
            return Err(PlayError::GameOver);
        }
        let (level, control) = (self.level, self.start());
        let is_open_gomoku =
            position.game().is_five_in_a_row() && position.moves().count() > CRAMPED;
        if level == Level::Perfect && is_open_gomoku {
            return guess_then_prove(solver, position, &control, self.pace);
        }
        if level.sight().tactics {
            let mut known = Analyst::new(solver).force(position, By::Fours, &control)?;
            if level == Level::Perfect && !known.outcome.is_settled(position) {
                let share =
                    control.for_time(control.time_left() / 10 * solvers_tenths(position, known));
                known = known.or_sharper(Analyst::new(solver).solve(position, &share)?);
            }
            if known.outcome == Outcome::Draw {
                known = self.most_testing_draw(solver, position, known, &control)?;
            }
            if let Some(choice) = Choice::of(known) {
                return Ok(choice);
            }
        }
        let cell = match level {
            Level::Perfect if position.game().is_five_in_a_row() => {
                guess::best(solver, position, &control, self.pace)?.cell()
            }
            _ => guess::at_level(solver, position, level, &mut self.random, &control)?,
        };
        Ok(Choice::Guess { cell })
    }

    /// Starts the clock for one move.
    pub(super) fn start(&self) -> Control {
        Control::new(&Query::new().time_limit(self.time_limit).monitor(self.monitor.clone()))
    }

    /// The same for a search that cannot tell a hard move from an ordinary one.
    pub(super) fn start_at_pace(&self) -> Control {
        self.start().for_time(self.pace.unwrap_or(Duration::MAX))
    }

    /// Prefers the drawing move that looks strongest, as it gives the other side most to get wrong.
    fn most_testing_draw(
        &mut self,
        solver: &mut Solver,
        position: &Position,
        known: Verdict,
        control: &Control,
    ) -> Result<Verdict, PlayError> {
        let cell = guess::at_level(
            solver,
            position,
            Level::Strong,
            &mut self.random,
            &control.for_time(TIE_BREAK),
        )?;
        let next = position.after(cell).expect("a guess is a legal move");
        let reply = Analyst::new(solver).solve(&next, &control.for_time(5 * TIE_BREAK))?;
        Ok(match reply.outcome {
            Outcome::Draw => Verdict { best: Some(cell), ..known },
            _ => known,
        })
    }
}

/// On an open gomoku board, off the book, the playing engine has the time first. It returns early
/// once it sees the end of the game, and the solver then tries to prove that.
fn guess_then_prove(
    solver: &mut Solver,
    position: &Position,
    control: &Control,
    pace: Option<Duration>,
) -> Result<Choice, PlayError> {
    let booked = solver.engines.booked(position);
    if let Some(Booked::Proved(Verdict { outcome: outcome @ Outcome::Win(_), best: Some(cell) })) =
        booked
    {
        return Ok(Choice::Proved { cell, outcome });
    }
    let glance = control.for_time(control.time_left() / 16).for_nodes(1000);
    let mut known = Analyst::new(solver).force(position, By::Threats, &glance)?;
    if booked == Some(Booked::WinIsNear) && known == Verdict::UNKNOWN {
        let share = control.for_time(control.time_left() / 2);
        known = Analyst::new(solver).solve(position, &share.weak())?;
    }
    if !matches!(known.outcome, Outcome::Win(_)) {
        let guess = guess::best(solver, position, control, pace)?;
        if guess.is_decided && known.best.is_none() {
            let longest = pace.map_or(LONGEST_PROOF, |pace| LONGEST_PROOF.min(pace / 2));
            let share = control.for_time((control.time_left() / 2).min(longest));
            known = Analyst::new(solver).solve(position, &share.weak())?;
        }
        // Every move of a lost position loses, and the engine knows the most stubborn.
        match known.outcome {
            Outcome::Win(_) => {}
            Outcome::Loss(_)
                if known.outcome.plies() == Some(2) || known.best == Some(guess.cell()) => {}
            Outcome::Loss(_) => {
                known = Verdict { outcome: known.outcome.at_most(), best: Some(guess.cell()) }
            }
            _ => return Ok(Choice::Guess { cell: guess.cell() }),
        }
    }
    Ok(Choice::of(known).expect("a proved position has a move"))
}

/// The tenths of a move's time that go to the solver. The rest is kept for a guess.
fn solvers_tenths(position: &Position, known: Verdict) -> u32 {
    match known.best {
        // A proved value needs only shortening.
        Some(_) => 2,
        // Among so many moves the solver proves little but forced wins, and those it finds early.
        None if position.moves().count() > 64 => 4,
        None => 8,
    }
}
