//! Judges many positions within one time limit.

use std::{iter, time::Duration};

use inarow_engine::{By, Control, Forced, Monitor, Query, Verdict};
use inarow_rules::{Cell, Outcome, Position};
use inarow_solver::Solver;

use crate::{Notebook, PlayError, estimate::Guess, guess, notebook::Note};

const FIRST_TURN: Duration = Duration::from_millis(2);
const LONGEST_GUESS: Duration = Duration::from_secs(1);
/// The nodes of a short search by threats in gomoku, and of one by fours, whose nodes are cheaper.
const THREAT_NODES: u64 = 200;
const FOUR_NODES: u64 = 20_000;

/// Rates moves and reviews games, proving as much as its time allows.
///
/// It works in rounds, giving each open question a longer turn than in the round before. So the
/// easy answers come first, and one hard position cannot take all the time.
pub struct Analyst<'a> {
    pub(super) solver: &'a mut Solver,
    time_limit: Duration,
    monitor: Monitor,
    pub(super) notebook: Notebook,
    pub(super) opening: usize,
}

impl<'a> Analyst<'a> {
    /// An analyst with no time limit. Set one for any game that may be too large to solve.
    pub fn new(solver: &'a mut Solver) -> Analyst<'a> {
        let (monitor, notebook) = (Monitor::new(), Notebook::new());
        Analyst { solver, time_limit: Duration::MAX, monitor, notebook, opening: 0 }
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

    /// In a review, blames none of the first so many `moves`: an opening rule or a tournament has
    /// them aim at a level game.
    #[must_use]
    pub fn with_opening(self, moves: usize) -> Analyst<'a> {
        Analyst { opening: moves, ..self }
    }

    /// Starts the clock for one call.
    pub(super) fn start(&self) -> Control {
        Control::new(&Query::new().time_limit(self.time_limit).monitor(self.monitor.clone()))
    }

    /// The length of a turn in each round. Two rounds do all that can be done for a game past the
    /// solver's limits.
    pub(super) fn turns(position: &Position) -> impl Iterator<Item = Duration> + use<> {
        let is_solvable = Solver::supports(position.game()).is_ok();
        let (first, rounds) =
            if is_solvable { (FIRST_TURN, usize::MAX) } else { (LONGEST_GUESS / 16, 2) };
        iter::successors(Some(first), |turn| turn.checked_mul(4)).take(rounds)
    }

    /// What is known of `position` without any search.
    pub(super) fn recall(&self, position: &Position) -> Verdict {
        match Outcome::of_ended(position) {
            Some(outcome) => Verdict { outcome, best: None },
            None => self.notebook.read(position).map_or(Verdict::UNKNOWN, |note| note.verdict),
        }
    }

    /// What is known of `position` once the solver has had a `turn` at it, now or before.
    pub(super) fn judge(
        &mut self,
        position: &Position,
        turn: Duration,
        control: &Control,
    ) -> Result<Verdict, PlayError> {
        if position.is_over() || control.should_stop() {
            return Ok(self.recall(position));
        }
        let mut note = self.notebook.read(position).unwrap_or(Note::BLANK);
        if !note.forced && !note.verdict.outcome.is_settled(position) {
            let by = self.widest_threats(position);
            note.verdict = note.verdict.or_sharper(self.force(position, by, control)?);
            note.forced = !control.should_stop();
        }
        if note.tried < turn && !note.verdict.outcome.is_settled(position) {
            note.verdict = note.verdict.or_sharper(self.solve(position, &control.for_time(turn))?);
            // A turn that was cut short does not count as tried.
            if !control.should_stop() {
                note.tried = turn;
            }
        }
        Ok(self.notebook.add(position, note).verdict)
    }

    /// The same, with no time spent on shortening a win.
    pub(super) fn judge_value(
        &mut self,
        position: &Position,
        turn: Duration,
        control: &Control,
    ) -> Result<Verdict, PlayError> {
        self.judge(position, turn, &control.clone().content_with(position.game().cells()))
    }

    /// What a short search `by` threats proves, for either player, on a board of any size.
    pub(super) fn force(
        &mut self,
        position: &Position,
        by: By,
        control: &Control,
    ) -> Result<Verdict, PlayError> {
        let nodes = if position.game().is_five_in_a_row() { THREAT_NODES } else { FOUR_NODES };
        for attacker in [position.to_move(), position.to_move().other()] {
            if let Forced::Found(verdict) =
                self.solver.force(position, attacker, by, &control.for_nodes(nodes))?
            {
                return Ok(verdict);
            }
        }
        Ok(Verdict::UNKNOWN)
    }

    /// The solver's answer, which for a game past its limits is unknown.
    pub(super) fn solve(
        &mut self,
        position: &Position,
        control: &Control,
    ) -> Result<Verdict, PlayError> {
        if Solver::supports(position.game()).is_err() {
            return Ok(Verdict::UNKNOWN);
        }
        Ok(self.solver.verdict(position, control)?)
    }

    /// The best-looking move that is not proved to lose, if there is one.
    pub(super) fn guess(
        &mut self,
        position: &Position,
        time: Duration,
        control: &Control,
    ) -> Result<Option<Guess>, PlayError> {
        self.rival(position, None, &control.for_time(time.min(LONGEST_GUESS)))
    }

    /// The same apart from the move `played` and its mirror images, with all the time of `control`.
    pub(super) fn rival(
        &mut self,
        position: &Position,
        played: Option<Cell>,
        control: &Control,
    ) -> Result<Option<Guess>, PlayError> {
        let loses = |&cell: &Cell| {
            let next = position.after(cell).expect("a legal move");
            matches!(self.recall(&next).outcome, Outcome::Win(_))
        };
        let played = played.map(|own| (own, position.least_equal()));
        let is_same =
            |cell: Cell| played.as_ref().is_some_and(|(own, least)| least[*own] == least[cell]);
        let lost: Vec<Cell> =
            position.moves().filter(|cell| is_same(*cell) || loses(cell)).collect();
        Ok(guess::rank(self.solver, position, 1, &lost, control)?.into_iter().next())
    }
}
