//! The front door of the search: builds whole answers from the engines' verdicts.

use std::{num::NonZero, sync::Arc, thread, time::Duration};

use inarow_connect4::book::Book;
use inarow_engine::{
    By, Control, Forced, Query, Resources, Solution, SolveError, Verdict,
    field::{self, Field},
};
use inarow_gomoku::strategy::book::Booked;
use inarow_rules::{Game, Outcome, Player, Position};

use crate::{
    engines::{self, EngineKind, Engines, Openings},
    glance,
};

/// Solves positions of any game exactly.
///
/// A solver remembers what it has proved about the game that it last saw, so keep one for many
/// positions. It takes memory only as a search needs it.
pub struct Solver {
    #[doc(hidden)]
    pub engines: Engines,
    pub(crate) crew: Vec<Solver>,
    /// The time that batches have taken before they were shared.
    pub(crate) batch_time: Duration,
}

impl Default for Solver {
    fn default() -> Solver {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        let resources = Resources { threads, memory: Solver::DEFAULT_MEMORY };
        Solver::with(resources, Openings::BuiltIn(Some(Book::built_in)))
    }
}

impl Solver {
    /// The bytes that a solver may use unless told otherwise.
    pub const DEFAULT_MEMORY: usize = 512 << 20;
    /// The fewest bytes that a solver works in.
    pub const MIN_MEMORY: usize = engines::MIN_MEMORY;
    /// The most threads that a solver uses.
    pub const MAX_THREADS: usize = 1024;

    /// A solver that uses every core, the default memory and the built-in opening book.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// A solver that has only gomoku's built-in book, for a program that must be small.
    #[doc(hidden)]
    pub fn for_gomoku(threads: usize, memory: usize) -> Solver {
        Solver::with(Resources { threads, memory }, Openings::BuiltIn(None))
    }

    /// Uses this many threads, from 1 to [`MAX_THREADS`](Solver::MAX_THREADS). With one, node
    /// counts repeat.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Solver {
        Solver::with(Resources { threads, ..self.engines.resources }, self.engines.book)
    }

    /// Uses at most this many bytes, or [`MIN_MEMORY`](Solver::MIN_MEMORY) if that is more.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Solver {
        Solver::with(Resources { memory: bytes, ..self.engines.resources }, self.engines.book)
    }

    /// Uses `book`, in place of the built-in one, for the game that it names.
    #[must_use]
    pub fn with_book(mut self, book: impl Into<Arc<Book>>) -> Solver {
        self.set_book(book.into());
        self
    }

    /// Searches every position, with no opening book.
    #[must_use]
    pub fn without_book(self) -> Solver {
        Solver::with(self.engines.resources, Openings::None)
    }

    /// Gives back its memory.
    pub(crate) fn forget(&mut self) {
        *self = Solver::with(self.engines.resources, self.engines.book.clone());
    }

    /// The threads and memory that this solver may use.
    pub(crate) fn resources(&self) -> Resources {
        self.engines.resources
    }

    fn with(Resources { threads, memory }: Resources, book: Openings) -> Solver {
        let (threads, memory) =
            (threads.clamp(1, Solver::MAX_THREADS), memory.max(Solver::MIN_MEMORY));
        Solver::of(Engines::new(Resources { threads, memory }, book))
    }

    pub(crate) fn of(engines: Engines) -> Solver {
        Solver { engines, crew: Vec::new(), batch_time: Duration::ZERO }
    }

    /// Changes the book, and keeps what has been proved.
    pub(crate) fn set_book(&mut self, book: Arc<Book>) {
        self.crew.iter_mut().for_each(|solver| solver.set_book(Arc::clone(&book)));
        self.engines.set_book(book);
    }

    /// Refuses a game that is past the solver's limits.
    pub fn supports(game: &Game) -> Result<(), SolveError> {
        EngineKind::supports(game)
    }

    /// Answers `query` about `position`.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Result<Solution, SolveError> {
        self.solve_within(position, query, &Control::new(query))
    }

    pub(crate) fn solve_within(
        &mut self,
        position: &Position,
        query: &Query,
        control: &Control,
    ) -> Result<Solution, SolveError> {
        Solver::supports(position.game())?;
        let (to_move, wants_line) = (position.to_move(), query.pv || query.by.is_some());
        // The last tenth of the time is for following the line.
        let search = &if wants_line {
            control.for_time(control.time_left() / 10 * 9)
        } else {
            control.clone()
        };
        let (mut verdict, mut moves, mut exhausted) = (Verdict::UNKNOWN, None, false);
        match query.by.filter(|_| !position.is_over()) {
            Some(by) => match self.force(position, to_move, by, search)? {
                Forced::Found(found) => verdict = found,
                forced => exhausted = forced == Forced::Exhausted,
            },
            None if query.all_moves => {
                let (own, each) = self.rate_all(position, search)?;
                (verdict, moves) = (own, Some(each));
            }
            None => verdict = self.verdict(position, search)?,
        }
        let mut candidates = None;
        if verdict.outcome == Outcome::Unknown && query.by.is_none() {
            let mut blank = Vec::from_iter(position.moves().map(|cell| (cell, Outcome::Unknown)));
            let each = moves.as_mut().unwrap_or(&mut blank);
            (verdict, candidates) = glance::at_moves(position, each, &control.with_overtime());
        }
        let pv = wants_line.then(|| self.line(position, verdict, query.by, control)).transpose()?;
        Ok(Solution {
            to_move,
            outcome: if query.weak { verdict.outcome.unmeasured() } else { verdict.outcome },
            best: pv.as_ref().and_then(|pv| pv.first().copied()).or(verdict.best),
            candidates,
            moves,
            pv,
            exhausted,
            nodes: control.nodes(),
            unsaved: query.checkpoint.as_ref().and_then(|_| query.monitor.unsaved()),
        })
    }

    /// Looks for a win of `attacker` by threats alone, in a position that is not over. Wins by fours,
    /// and all wins in gomoku, are looked for on every board that can be played on.
    #[doc(hidden)]
    pub fn force(
        &mut self,
        position: &Position,
        attacker: Player,
        by: By,
        control: &Control,
    ) -> Result<Forced, SolveError> {
        if by == By::Threats || EngineKind::of(position.game()) == EngineKind::Five {
            return self.engines.exact(position)?.force(position, attacker, by, control);
        }
        let field = &mut Field::new(position);
        Ok(match attacker == position.to_move() {
            true => field::vcf::win(field, control),
            false => field::vcf::loss(field, control).map_or(Forced::Stopped, Forced::Found),
        })
    }

    /// The outcome and best move of any position, ended or not.
    #[doc(hidden)]
    pub fn verdict(
        &mut self,
        position: &Position,
        control: &Control,
    ) -> Result<Verdict, SolveError> {
        let known = match Outcome::of_ended(position) {
            Some(outcome) => Verdict { outcome, best: None },
            None => {
                self.engines.booked(position).and_then(Booked::verdict).unwrap_or(Verdict::UNKNOWN)
            }
        };
        let engine = self.engines.exact(position)?;
        let mut verdict = match position.is_over() || known.is_enough_for(control) {
            true => known,
            false => engine.solve(position, control)?.or_sharper(known),
        };
        if control.is_weak() {
            verdict.outcome = verdict.outcome.unmeasured();
        }
        Ok(verdict)
    }
}
