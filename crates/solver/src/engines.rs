//! The one owner of the engines: which of them serves a game, and how they share the memory.

use std::sync::Arc;

use inarow_connect4::{Connect4, book::Book, shape::Standard};
use inarow_engine::{Engine, Resources, SolveError};
use inarow_gomoku::{
    alphabeta::Searcher,
    board::{self, Board, Points},
    network::Network,
    strategy::book::{Booked, StrategyBook},
};
use inarow_rules::{Game, Player, Position};

use crate::five::{CRAMPED, Five};

/// The fewest bytes that engines work in.
pub const MIN_MEMORY: usize = 1 << 20;
/// The solvers that share a batch take this part of the memory between them.
const CREW_SHARE: usize = 8;
/// The playing engine takes this part, up to the size past which it gains nothing.
const PLAYING_SHARE: usize = 8;
const PLAYING_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum EngineKind {
    Connect4,
    Positional,
    Five,
}

impl EngineKind {
    /// The quickest engine whose every pruning rule holds in `game`.
    pub fn of(game: &Game) -> EngineKind {
        match () {
            () if game.has_gravity() => EngineKind::Connect4,
            () if game.is_positional() && game.cells() <= CRAMPED => EngineKind::Positional,
            () if game.is_five_in_a_row() => EngineKind::Five,
            () => EngineKind::Positional,
        }
    }

    /// Refuses a game that is past its engine's limits.
    pub fn supports(game: &Game) -> Result<(), SolveError> {
        match EngineKind::of(game) {
            _ if game.is_unbounded() => Err(SolveError::Unbounded),
            EngineKind::Connect4 => inarow_connect4::supports(game),
            EngineKind::Positional | EngineKind::Five => inarow_positional::supports(game),
        }
    }

    /// For how many nodes a thread with so much `memory` does better to go on alone than to start
    /// again with all of it.
    pub fn nodes_alone(self, memory: u64) -> u64 {
        match self {
            // Most nodes stay out of the table, so a crowded one costs less than starting again.
            EngineKind::Connect4 => (2 * memory).min(1 << 23).max(memory / 4),
            // Up to about as many nodes as its table has entries, a thread loses nothing.
            EngineKind::Positional => memory / 4,
            EngineKind::Five => memory / 16,
        }
    }
}

/// The opening book that a solver uses.
#[derive(Clone)]
pub enum Openings {
    None,
    /// With what gives Connect Four's. A program that never names that is 4 MB smaller.
    BuiltIn(Option<fn() -> Book>),
    Given(Arc<Book>),
}

impl Openings {
    fn of(&self, game: &Game) -> Option<Arc<Book>> {
        match self {
            Openings::BuiltIn(Some(book)) if Standard::is(game) => Some(Arc::new(book())),
            Openings::Given(book) if book.game() == game => Some(Arc::clone(book)),
            _ => None,
        }
    }
}

/// An exact engine at work.
pub enum Running {
    Connect4(Box<dyn Connect4>),
    Other(Box<dyn Engine>),
}

/// The engines for the game last seen. Each is made when it is first needed, and keeps its table
/// while the game stays the same.
pub struct Engines {
    pub resources: Resources,
    pub book: Openings,
    exact: Option<(Game, Running)>,
    playing: Option<(Game, Box<Searcher<'static>>)>,
}

impl Engines {
    pub fn new(resources: Resources, book: Openings) -> Engines {
        Engines { resources, book, exact: None, playing: None }
    }

    /// Changes the book, and keeps what has been proved.
    pub fn set_book(&mut self, book: Arc<Book>) {
        self.book = Openings::Given(book);
        if let Some((game, Running::Connect4(engine))) = &mut self.exact {
            engine.use_book(self.book.of(game));
        }
    }

    pub fn has_book(&self) -> bool {
        !matches!(self.book, Openings::None)
    }

    /// What the built-in strategy for gomoku says of a position that is not over.
    pub fn booked(&self, position: &Position) -> Option<Booked> {
        let book = self.has_book().then(|| StrategyBook::built_in(position))??;
        let board = &mut Board::new(position);
        Player::BOTH.into_iter().find_map(|winner| book.find(board, winner, [Points::NONE; 2]))
    }

    /// How many one-thread solvers share a batch of positions.
    pub fn crew_size(&self) -> usize {
        let size = self.resources.threads.min(self.resources.memory / CREW_SHARE / MIN_MEMORY);
        if size > 1 { size } else { 0 }
    }

    /// The engines for one of those solvers.
    pub fn for_crew(&self) -> Engines {
        let memory = self.resources.memory / CREW_SHARE / self.crew_size();
        Engines::new(Resources { threads: 1, memory }, self.book.clone())
    }

    fn playing_bytes(&self) -> usize {
        (self.resources.memory / PLAYING_SHARE).min(PLAYING_BYTES)
    }

    /// The playing engine for a game of five in a row.
    pub fn playing(&mut self, game: &Game) -> Result<&mut Searcher<'static>, SolveError> {
        let game = game.clone().with_first(Player::X);
        let entry = match self.playing.take().filter(|(current, _)| *current == game) {
            Some(entry) => entry,
            None => {
                let bytes = self.playing_bytes();
                let resources = Resources { memory: bytes, ..self.resources };
                let searcher = Searcher::new(Network::trained(game.rule()), resources);
                (game, Box::new(searcher.map_err(|source| SolveError::Memory { bytes, source })?))
            }
        };
        Ok(&mut self.playing.insert(entry).1)
    }

    /// The exact engine for the game of `position`.
    pub fn exact(&mut self, position: &Position) -> Result<&mut dyn Engine, SolveError> {
        Ok(match self.running(position)? {
            Running::Connect4(engine) => engine.as_mut(),
            Running::Other(engine) => engine.as_mut(),
        })
    }

    /// The same, with what only its kind can do.
    pub fn running(&mut self, position: &Position) -> Result<&mut Running, SolveError> {
        // One engine serves whoever moved first: to it, X moves on even plies. Only a set-up can
        // put Maker on the odd ones.
        let game = position.game();
        let is_first_on_even =
            (position.to_move() == game.first()) == position.ply().is_multiple_of(2);
        let first =
            if is_first_on_even || !game.is_maker_breaker() { Player::X } else { Player::O };
        let game = game.clone().with_first(first);
        let kept = self.exact.take().filter(|(current, _)| *current == game);
        let entry = match kept {
            Some(entry) => entry,
            None => (game.clone(), self.start(&game)?),
        };
        Ok(&mut self.exact.insert(entry).1)
    }

    fn start(&mut self, game: &Game) -> Result<Running, SolveError> {
        // Wins by threats are looked for on every board that can be played on.
        if !game.is_five_in_a_row() || game.cells() > board::MOST_CELLS || game.is_unbounded() {
            EngineKind::supports(game)?;
        }
        self.playing = self.playing.take().filter(|(current, _)| current == game);
        let crew = if self.crew_size() > 0 { self.resources.memory / CREW_SHARE } else { 0 };
        let playing = if game.is_five_in_a_row() { self.playing_bytes() } else { 0 };
        let resources =
            Resources { memory: self.resources.memory - crew - playing, ..self.resources };
        Ok(match EngineKind::of(game) {
            EngineKind::Connect4 => {
                let mut engine = inarow_connect4::engine(game, resources)?;
                engine.use_book(self.book.of(game));
                Running::Connect4(engine)
            }
            EngineKind::Positional => Running::Other(inarow_positional::engine(game, resources)?),
            EngineKind::Five => {
                Running::Other(Box::new(Five::new(game, resources, self.has_book())?))
            }
        })
    }
}
