//! The front door of the search: picks an engine, and builds whole answers from its verdicts.

use std::{num::NonZero, sync::Arc, thread, time::Duration};

use super::{
    Book, By, Outcome, Query, Solution, SolveError,
    control::Control,
    drop::{self, shape::Standard},
    engine::{Engine, EngineKind, Forced, Resources, Verdict},
    field::{self, Field},
    gomoku::{
        self, board::Points, estimate::Estimator, network::Network, strategy::book::StrategyBook,
    },
    place,
};
use crate::rules::{Game, Player, Position};

const CREW_SHARE: usize = 8;

/// Solves positions of any game exactly.
///
/// A solver remembers what it has proved about the game that it last saw, so keep one for many
/// positions. It takes memory only as a search needs it.
pub struct Solver {
    resources: Resources,
    book: Openings,
    engine: Option<(Game, Box<dyn Engine>)>,
    estimator: Option<(Game, Box<Estimator<'static>>)>,
    pub(super) crew: Vec<Solver>,
    /// The time that batches have taken before they were shared.
    pub(super) batch_time: Duration,
}

/// The opening book that a solver uses.
#[derive(Clone)]
enum Openings {
    None,
    BuiltIn,
    Given(Arc<Book>),
}

impl Openings {
    fn of(&self, game: &Game) -> Option<Arc<Book>> {
        match self {
            Openings::BuiltIn if Standard::is(game) => Some(Arc::new(Book::built_in())),
            Openings::Given(book) if book.game() == game => Some(Arc::clone(book)),
            _ => None,
        }
    }
}

impl Default for Solver {
    fn default() -> Solver {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        let resources = Resources { threads, memory: Solver::DEFAULT_MEMORY };
        Solver::with(resources, Openings::BuiltIn)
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
        Solver::with(self.resources, Openings::None)
    }

    /// Gives back its memory.
    pub(crate) fn forget(&mut self) {
        *self = Solver::with(self.resources, self.book.clone());
    }

    /// What the built-in strategy for gomoku says of a position that is not over. That is unknown
    /// where it leaves a short win to the search.
    pub(crate) fn booked(&self, position: &Position) -> Option<Verdict> {
        let book =
            (!matches!(self.book, Openings::None)).then(|| StrategyBook::built_in(position))??;
        let board = &mut gomoku::board::Board::new(position);
        Player::BOTH.into_iter().find_map(|winner| book.find(board, winner, [Points::NONE; 2]))
    }

    /// The threads and memory that this solver may use.
    pub(crate) fn resources(&self) -> Resources {
        self.resources
    }

    fn with(resources: Resources, book: Openings) -> Solver {
        Solver {
            resources,
            book,
            engine: None,
            estimator: None,
            crew: Vec::new(),
            batch_time: Duration::ZERO,
        }
    }

    /// Changes the book, and keeps what has been proved.
    pub(super) fn set_book(&mut self, book: Arc<Book>) {
        self.crew.iter_mut().for_each(|solver| solver.set_book(Arc::clone(&book)));
        self.book = Openings::Given(book);
        if let Some((game, engine)) = &mut self.engine {
            engine.use_book(self.book.of(game));
        }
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
        Solver::supports(position.game())?;
        let to_move = position.to_move();
        let (mut verdict, mut moves, mut exhausted) = (Verdict::UNKNOWN, None, false);
        match query.by.filter(|_| !position.is_over()) {
            Some(by) => match self.force(position, to_move, by, control)? {
                Forced::Found(found) => verdict = found,
                forced => exhausted = forced == Forced::Exhausted,
            },
            None if query.all_moves => {
                let (own, each) = self.rate_all(position, control)?;
                (verdict, moves) = (own, Some(each));
            }
            None => verdict = self.verdict(position, control)?,
        }
        let wants_line = query.pv || query.by.is_some();
        let pv = wants_line.then(|| self.line(position, verdict, query.by, control)).transpose()?;
        Ok(Solution {
            to_move,
            outcome: if query.weak { verdict.outcome.unmeasured() } else { verdict.outcome },
            best: pv.as_ref().and_then(|pv| pv.first().copied()).or(verdict.best),
            moves,
            pv,
            exhausted,
            nodes: control.nodes(),
        })
    }

    /// Looks for a win of `attacker` by threats alone, in a position that is not over. Wins by fours,
    /// and all wins in gomoku, are looked for on every board that can be played on.
    pub(crate) fn force(
        &mut self,
        position: &Position,
        attacker: Player,
        by: By,
        control: &Control,
    ) -> Result<Forced, SolveError> {
        if by == By::Threats || std::ptr::eq(kind_for(position.game()), &gomoku::exact::ENGINE) {
            return self.engine_for(position)?.force(position, attacker, by, control);
        }
        let field = &mut Field::new(position);
        Ok(match attacker == position.to_move() {
            true => field::vcf::win(field, control),
            false => field::vcf::loss(field, control).map_or(Forced::Stopped, Forced::Found),
        })
    }

    /// The playing engine for a game of five in a row. Its table lasts while the game is the same.
    pub(crate) fn estimator(&mut self, game: &Game) -> Result<&mut Estimator<'static>, SolveError> {
        let game = game.clone().with_first(Player::X);
        let entry = match self.estimator.take().filter(|(current, _)| *current == game) {
            Some(entry) => entry,
            None => {
                let bytes = gomoku::estimators_share(self.resources.memory);
                let resources = Resources { memory: bytes, ..self.resources };
                let estimator = Estimator::new(Network::trained(game.rule()), resources);
                (game, Box::new(estimator.map_err(|source| SolveError::Memory { bytes, source })?))
            }
        };
        Ok(&mut self.estimator.insert(entry).1)
    }

    /// The outcome and best move of any position, ended or not.
    pub(crate) fn verdict(
        &mut self,
        position: &Position,
        control: &Control,
    ) -> Result<Verdict, SolveError> {
        let known = match Outcome::of_ended(position) {
            Some(outcome) => Verdict { outcome, best: None },
            None => self.booked(position).unwrap_or(Verdict::UNKNOWN),
        };
        let engine = self.engine_for(position)?;
        let mut verdict = match position.is_over() || known.is_enough_for(control) {
            true => known,
            false => engine.solve(position, control)?.or_sharper(known),
        };
        if control.is_weak() {
            verdict.outcome = verdict.outcome.unmeasured();
        }
        Ok(verdict)
    }

    pub(crate) fn engine_for(
        &mut self,
        position: &Position,
    ) -> Result<&mut dyn Engine, SolveError> {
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
                if !(game.is_five_in_a_row() && game.cells() <= gomoku::board::MOST_CELLS) {
                    Solver::supports(&game)?;
                }
                self.estimator = self.estimator.take().filter(|(current, _)| *current == game);
                let crew =
                    if self.crew_size() > 0 { self.resources.memory / CREW_SHARE } else { 0 };
                let estimator = if game.is_five_in_a_row() {
                    gomoku::estimators_share(self.resources.memory)
                } else {
                    0
                };
                let resources = Resources {
                    memory: self.resources.memory - crew - estimator,
                    ..self.resources
                };
                let mut engine = (kind_for(&game).make)(&game, resources)?;
                engine.use_book(self.book.of(&game));
                (game, engine)
            }
        };
        Ok(self.engine.insert(entry).1.as_mut())
    }
}

/// The quickest engine that is sound for `game`.
pub(super) fn kind_for(game: &Game) -> &'static EngineKind {
    let kinds = match game.cells() <= gomoku::exact::CRAMPED {
        true => [&drop::ENGINE, &place::ENGINE, &gomoku::exact::ENGINE],
        false => [&drop::ENGINE, &gomoku::exact::ENGINE, &place::ENGINE],
    };
    kinds.into_iter().find(|kind| (kind.is_sound_for)(game)).expect("every game has an engine")
}
