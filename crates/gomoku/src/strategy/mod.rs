//! Winning strategies for freestyle on an open board, where the winner needs quiet moves.
//!
//! The playing engine proposes each move of the attacker. A strategy is proved by its terms, which
//! say on which boards it wins, so that most of the defender's moves need no search at all.
//! `docs/internals/solving-gomoku.md` describes the whole.

pub mod book;
mod checkpoint;
pub mod library;
mod notes;
mod pairs;
mod search;
pub mod step;
mod team;
mod terms;
#[cfg(test)]
mod tests;
mod view;
pub mod windows;

use std::sync::{Mutex, atomic::Ordering::Relaxed};

use inarow_engine::{
    Control, Resources, SolveError,
    checkpoint::{Checkpoint, Results, has_name},
};
use inarow_machine::{memory::lock, threads::side_by_side};
use inarow_rules::{Cell, Game, Player, Position};

use self::{
    checkpoint::Saved, library::Library, notes::Notes, search::Search, step::Link, team::Team,
    terms::Stones, view::Engines,
};

/// The most that a thread's playing engine gains from, and the least that is worth a thread.
const ENGINE_BYTES: [usize; 2] = [128 << 20, 4 << 20];

/// How a search for a strategy ends.
pub enum Ending {
    /// The link turns nothing.
    Won(Player, Link),
    /// The engine sees too little hope for either player. That proves nothing.
    Doubtful,
    /// The memory holds no more than so many steps.
    Full(usize),
    Stopped,
}

/// The search for one game, with what it has found.
pub struct Strategist {
    pub library: Library,
    notes: Notes,
    /// One for each thread.
    engines: Vec<Engines>,
    checkpoint: Mutex<Checkpoint>,
    /// The bytes for the notes, and for each thread's engine.
    memory: usize,
    engine_bytes: usize,
    /// Whether the built-in book proposes moves before the engine does.
    uses_book: bool,
}

impl Strategist {
    /// Whether the checkpoint of `control` is this search's, or none if there is none yet.
    pub fn owns_checkpoint(control: &Control) -> Option<bool> {
        has_name(control.checkpoint()?, Saved::NAME)
    }

    pub fn supports(game: &Game) -> bool {
        let fits = match game.is_unbounded() {
            true => {
                game.cells() <= windows::MOST_CELLS
                    && game.width() == game.height()
                    && game.width() % 2 == 1
            }
            false => game.cells() <= crate::board::MOST_CELLS,
        };
        fits && game.is_five_in_a_row() && game.is_monotone()
    }

    pub fn new(
        game: &Game,
        Resources { threads, memory }: Resources,
        uses_book: bool,
    ) -> Result<Self, SolveError> {
        let threads = threads.min(memory / 8 / ENGINE_BYTES[1]).max(1);
        let bytes = (memory / 8 / threads).min(ENGINE_BYTES[0]);
        let rest = memory - threads * bytes;
        Ok(Strategist {
            library: Library::new(&game.clone().with_first(Player::X), rest - rest / 16),
            notes: Notes::default(),
            engines: (0..threads).map(|_| Engines::new(game, bytes)).collect::<Result<_, _>>()?,
            engine_bytes: bytes,
            checkpoint: Mutex::default(),
            memory: rest / 16,
            uses_book,
        })
    }

    /// Looks for a win of the player to move, and then for one of the other.
    pub fn find(&mut self, position: &Position, control: &Control) -> Result<Ending, SolveError> {
        let before = self.library.numbers();
        let (team, engines) = self.team(control);
        // A new checkpoint is begun only once there is hope, so that another search can have it.
        let is_begun = || Strategist::owns_checkpoint(control).is_some();
        if is_begun() {
            team.keep(false);
        }
        let mut ending = Ending::Doubtful;
        for attacker in [position.to_move(), position.to_move().other()] {
            if let Some(link) = search(&team, engines, position, attacker) {
                ending = Ending::Won(attacker, link);
            } else if team.is_full() {
                ending = Ending::Full(team.library.steps());
            } else if control.should_stop() {
                ending = Ending::Stopped;
            } else if lock(&team.error).is_none() {
                continue;
            }
            break;
        }
        let is_worth_saving = match ending {
            Ending::Won(..) => team.library.numbers() > before || !is_begun(),
            Ending::Stopped => true,
            Ending::Doubtful | Ending::Full(_) => false,
        };
        if is_worth_saving && lock(&team.error).is_none() {
            team.keep(true);
        }
        lock(&team.error).take().map_or(Ok(ending), Err)
    }

    /// The move that the search will try first for the player to move, if it has any hope.
    pub fn first_move(&mut self, position: &Position, control: &Control) -> Option<Cell> {
        let (team, engines) = self.team(control);
        Search::new(&team, &mut engines[0], position, position.to_move()).first_move()
    }

    /// Gives back the tables of the engines, and says how many bytes it still holds.
    pub fn rest(&mut self) -> Result<usize, SolveError> {
        for engines in &mut self.engines {
            *engines = Engines::new(&self.library.game, self.engine_bytes)?;
        }
        Ok(self.library.bytes() + self.notes.bytes())
    }

    /// Offers a strategy for the player to move in `position` to later searches.
    pub fn file(&self, position: &Position, link: &Link) {
        let stones = Stones::new(&self.library.windows, position, position.to_move());
        self.library.file(self.library.shelf(&stones), link);
    }

    fn team<'a>(&'a mut self, control: &'a Control) -> (Team<'a>, &'a mut [Engines]) {
        let Strategist { library, notes, engines, checkpoint, memory, uses_book, .. } = self;
        let ((halt, error), memory, uses_book) = (Default::default(), *memory, *uses_book);
        (Team { library, notes, control, checkpoint, memory, uses_book, halt, error }, engines)
    }
}

/// Every thread walks from the root, and each leaves for later the replies that another is at.
fn search(
    team: &Team,
    engines: &mut [Engines],
    position: &Position,
    attacker: Player,
) -> Option<Link> {
    team.halt.store(lock(&team.error).is_some(), Relaxed);
    let run = |engines: &mut Engines, _| {
        let link = Search::new(team, engines, position, attacker).run();
        team.halt.store(true, Relaxed);
        team.library.add(link?.plan(&team.library.windows))
    };
    side_by_side(engines, run).into_iter().flatten().next()
}
