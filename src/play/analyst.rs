//! Judges many positions within one time limit.

use std::{iter, time::Duration};

use super::{
    Notebook, PlayError,
    clock::Clock,
    field::Field,
    forcing,
    judgement::{Judgement, is_settled},
    lookahead::{self, Sight},
    notebook::Note,
};
use crate::{
    rules::{Cell, Position},
    search::{Monitor, Outcome, Solver},
};

const FIRST_TURN: Duration = Duration::from_millis(2);
const LONGEST_GUESS: Duration = Duration::from_secs(1);

/// Rates moves and reviews games, proving as much as its time allows.
///
/// It works in rounds, giving each open question a longer turn than in the round before. So the
/// easy answers come first, and one hard position cannot take all the time.
pub struct Analyst<'a> {
    solver: &'a mut Solver,
    time_limit: Duration,
    monitor: Monitor,
    pub(super) notebook: Notebook,
}

impl<'a> Analyst<'a> {
    /// An analyst with no time limit. Set one for any game that may be too large to solve.
    pub fn new(solver: &'a mut Solver) -> Analyst<'a> {
        let (monitor, notebook) = (Monitor::new(), Notebook::new());
        Analyst { solver, time_limit: Duration::MAX, monitor, notebook }
    }

    /// Spends at most about this long on each call, over all the positions in it.
    #[must_use]
    pub fn with_time_limit(self, limit: impl Into<Option<Duration>>) -> Analyst<'a> {
        Analyst { time_limit: limit.into().unwrap_or(Duration::MAX), ..self }
    }

    /// Lets another thread watch the work or end it early.
    #[must_use]
    pub fn with_monitor(self, monitor: Monitor) -> Analyst<'a> {
        Analyst { monitor, ..self }
    }

    /// Starts from what is in `notebook`, and adds to it.
    #[must_use]
    pub fn with_notebook(self, notebook: Notebook) -> Analyst<'a> {
        Analyst { notebook, ..self }
    }

    pub(super) fn start_clock(&self) -> Clock {
        Clock::start(self.time_limit, &self.monitor)
    }

    /// The length of a turn in each round. One round does all that can be done for a game past
    /// the solver's limits.
    pub(super) fn turns(position: &Position) -> impl Iterator<Item = Duration> + use<> {
        let is_solvable = Solver::supports(position.game()).is_ok();
        let first = if is_solvable { FIRST_TURN } else { LONGEST_GUESS / 4 };
        iter::successors(Some(first), move |turn| turn.checked_mul(4).filter(|_| is_solvable))
    }

    /// What is known of `position` without any search.
    pub(super) fn recall(&self, position: &Position) -> Judgement {
        match Outcome::of_ended(position) {
            Some(outcome) => Judgement { outcome, best: None },
            None => self.notebook.read(position).map_or(Judgement::UNKNOWN, |note| note.judgement),
        }
    }

    /// What is known of `position` once the solver has had a `turn` at it, now or before.
    pub(super) fn judge(
        &mut self,
        position: &Position,
        turn: Duration,
        clock: &Clock,
    ) -> Result<Judgement, PlayError> {
        if position.is_over() || clock.is_out() {
            return Ok(self.recall(position));
        }
        let mut note = self.notebook.read(position).unwrap_or(Note::BLANK);
        if !note.forced && !is_settled(note.judgement.outcome, position) {
            let found = forcing::judge(&mut Field::new(position), clock);
            note.judgement = note.judgement.or_sharper(found);
            note.forced = !clock.is_out();
        }
        if note.tried < turn && !is_settled(note.judgement.outcome, position) {
            note.judgement = note.judgement.or_sharper(self.solve(position, &clock.part(turn))?);
            // A turn that was cut short does not count as tried.
            if !clock.is_out() {
                note.tried = turn;
            }
        }
        Ok(self.notebook.add(position, note).judgement)
    }

    /// The solver's answer, which for a game past its limits is unknown.
    pub(super) fn solve(
        &mut self,
        position: &Position,
        clock: &Clock,
    ) -> Result<Judgement, PlayError> {
        if Solver::supports(position.game()).is_err() {
            return Ok(Judgement::UNKNOWN);
        }
        let solution = self.solver.solve(position, &clock.query())?;
        Ok(Judgement { outcome: solution.outcome, best: solution.best })
    }

    /// The best-looking move that is not proved to lose, if there is one.
    pub(super) fn guess(&self, position: &Position, turn: Duration, clock: &Clock) -> Option<Cell> {
        let loses = |cell| {
            let next = position.after(cell).expect("a legal move");
            matches!(self.recall(&next).outcome, Outcome::Win(_))
        };
        let open: Vec<Cell> = position.moves().filter(|&cell| !loses(cell)).collect();
        let clock = clock.part(turn.min(clock.left() / 4).min(LONGEST_GUESS));
        let (field, random) = (&mut Field::new(position), &mut fastrand::Rng::with_seed(0));
        (!open.is_empty())
            .then(|| lookahead::guess(field, |c| open.contains(&c), Sight::FULL, random, &clock))
    }
}
