//! The front door of the search: picks an engine, and builds whole answers from its verdicts.

use std::{num::NonZero, sync::Arc, thread, time::Duration};

use super::{
    Book, Outcome, Query, Solution, SolveError,
    control::Control,
    drop,
    engine::{Engine, EngineKind, Resources, Verdict},
    place,
};
use crate::rules::{Cell, Game, Player, Position};

const CREW_SHARE: usize = 8;

/// Solves positions of any game exactly.
///
/// A solver remembers what it has proved about the game that it last saw, so keep one for many
/// positions. It takes memory only as a search needs it.
pub struct Solver {
    resources: Resources,
    book: Option<Arc<Book>>,
    engine: Option<(Game, Box<dyn Engine>)>,
    pub(super) crew: Vec<Solver>,
    /// The time that batches have taken before they were shared.
    pub(super) batch_time: Duration,
}

impl Default for Solver {
    fn default() -> Solver {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        let resources = Resources { threads, memory: Solver::DEFAULT_MEMORY };
        Solver::with(resources, Some(Arc::new(Book::built_in())))
    }
}

impl Solver {
    /// The bytes that a solver may use unless told otherwise.
    pub const DEFAULT_MEMORY: usize = 512 << 20;
    /// The fewest bytes that a solver works in.
    pub const MIN_MEMORY: usize = 1 << 20;
    /// The most threads that a solver uses.
    pub const MAX_THREADS: usize = 1024;

    /// A solver that uses every core, the default memory and the built-in opening book.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// Uses this many threads, from 1 to [`MAX_THREADS`](Solver::MAX_THREADS). With one, node
    /// counts repeat.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Solver {
        let threads = threads.clamp(1, Solver::MAX_THREADS);
        Solver::with(Resources { threads, ..self.resources }, self.book)
    }

    /// Uses at most this many bytes, or [`MIN_MEMORY`](Solver::MIN_MEMORY) if that is more.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Solver {
        Solver::with(
            Resources { memory: bytes.max(Solver::MIN_MEMORY), ..self.resources },
            self.book,
        )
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
        Solver::with(self.resources, None)
    }

    /// The threads and memory that this solver may use.
    pub(crate) fn resources(&self) -> Resources {
        self.resources
    }

    fn with(resources: Resources, book: Option<Arc<Book>>) -> Solver {
        Solver { resources, book, engine: None, crew: Vec::new(), batch_time: Duration::ZERO }
    }

    /// Changes the book, and keeps what has been proved.
    pub(super) fn set_book(&mut self, book: Arc<Book>) {
        self.crew.iter_mut().for_each(|solver| solver.set_book(Arc::clone(&book)));
        if let Some((game, engine)) = &mut self.engine {
            engine.use_book(Some(Arc::clone(&book)).filter(|book| book.game() == game));
        }
        self.book = Some(book);
    }

    /// Refuses a game that is past the solver's limits.
    pub fn supports(game: &Game) -> Result<(), SolveError> {
        (kind_for(game).supports)(game)
    }

    /// Answers `query` about `position`.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Result<Solution, SolveError> {
        self.solve_within(position, query, &Control::new(query))
    }

    /// How many solvers share a batch of positions. They take an eighth of the memory between them.
    pub(super) fn crew_size(&self) -> usize {
        let size =
            self.resources.threads.min(self.resources.memory / CREW_SHARE / Solver::MIN_MEMORY);
        if size > 1 { size } else { 0 }
    }

    /// The one-thread solvers that share a batch.
    pub(super) fn take_crew(&mut self) -> Vec<Solver> {
        let mut crew = std::mem::take(&mut self.crew);
        crew.resize_with(self.crew_size(), || {
            let memory = self.resources.memory / CREW_SHARE / self.crew_size();
            Solver::with(Resources { threads: 1, memory }, self.book.clone())
        });
        crew
    }

    pub(super) fn solve_within(
        &mut self,
        position: &Position,
        query: &Query,
        control: &Control,
    ) -> Result<Solution, SolveError> {
        let Verdict { outcome, best } = self.verdict(position, control)?;
        let pv = query.pv.then(|| self.perfect_game(position, best, control)).transpose()?;
        let mut outcome_of = |cell| match best == Some(cell) {
            true => Ok((cell, outcome)),
            false => Ok((
                cell,
                self.verdict(&after(position, cell), control)?.outcome.for_previous_mover(),
            )),
        };
        let moves =
            query.all_moves.then(|| position.moves().map(&mut outcome_of).collect()).transpose()?;
        Ok(Solution {
            to_move: position.to_move(),
            outcome,
            best,
            moves,
            pv,
            nodes: control.nodes(),
        })
    }

    fn perfect_game(
        &mut self,
        from: &Position,
        mut best: Option<Cell>,
        control: &Control,
    ) -> Result<Vec<Cell>, SolveError> {
        let (mut position, mut moves) = (from.clone(), Vec::new());
        while let Some(cell) = best {
            moves.push(cell);
            position = after(&position, cell);
            best = self.verdict(&position, control)?.best;
        }
        Ok(moves)
    }

    /// The outcome and best move of any position, ended or not.
    pub(crate) fn verdict(
        &mut self,
        position: &Position,
        control: &Control,
    ) -> Result<Verdict, SolveError> {
        let engine = self.engine_for(position)?;
        let mut verdict = match Outcome::of_ended(position) {
            Some(outcome) => Verdict { outcome, best: None },
            None => engine.solve(position, control)?,
        };
        if control.is_weak() {
            verdict.outcome = verdict.outcome.unmeasured();
        }
        Ok(verdict)
    }

    fn engine_for(&mut self, position: &Position) -> Result<&mut dyn Engine, SolveError> {
        // One engine serves whoever moved first: to it, X moves on even plies. Only a set-up can
        // put Maker on the odd ones.
        let game = position.game();
        let is_first_on_even =
            (position.to_move() == game.first()) == position.ply().is_multiple_of(2);
        let first =
            if is_first_on_even || !game.is_maker_breaker() { Player::X } else { Player::O };
        let game = game.clone().with_first(first);
        let kept = self.engine.take().filter(|(current, _)| *current == game);
        let entry = match kept {
            Some(entry) => entry,
            None => {
                Solver::supports(&game)?;
                let crew =
                    if self.crew_size() > 0 { self.resources.memory / CREW_SHARE } else { 0 };
                let resources =
                    Resources { memory: self.resources.memory - crew, ..self.resources };
                let mut engine = (kind_for(&game).make)(&game, resources)?;
                engine.use_book(self.book.clone().filter(|book| *book.game() == game));
                (game, engine)
            }
        };
        Ok(self.engine.insert(entry).1.as_mut())
    }
}

/// The first engine that is sound for `game`.
pub(super) fn kind_for(game: &Game) -> &'static EngineKind {
    let mut kinds = [&drop::ENGINE, &place::ENGINE].into_iter();
    kinds.find(|kind| (kind.is_sound_for)(game)).expect("every game has an engine")
}

fn after(position: &Position, cell: Cell) -> Position {
    position.after(cell).expect("the solver plays only legal moves")
}
