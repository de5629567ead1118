//! The front door of the search: picks an engine, and builds whole answers from its verdicts.

use std::{num::NonZero, ops::ControlFlow, thread};

use super::{
    Outcome, Query, Solution, SolveError,
    control::Control,
    drop,
    engine::{Engine, Resources, Verdict},
    place,
};
use crate::rules::{Cell, Game, Player, Position};

/// Solves positions of any game exactly.
///
/// A solver remembers what it has proved about the game that it last saw, so keep one for many
/// positions. It takes memory only as a search needs it.
pub struct Solver {
    resources: Resources,
    book: bool,
    engine: Option<(Game, Box<dyn Engine>)>,
}

impl Default for Solver {
    fn default() -> Solver {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        Solver {
            resources: Resources { threads, memory: Solver::DEFAULT_MEMORY },
            book: true,
            engine: None,
        }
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
    pub fn with_threads(mut self, threads: usize) -> Solver {
        self.resources.threads = threads.clamp(1, Solver::MAX_THREADS);
        Solver { engine: None, ..self }
    }

    /// Uses at most this many bytes, or [`MIN_MEMORY`](Solver::MIN_MEMORY) if that is more.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Solver {
        self.resources.memory = bytes.max(Solver::MIN_MEMORY);
        Solver { engine: None, ..self }
    }

    /// Searches every position, with no opening book.
    #[must_use]
    pub fn without_book(self) -> Solver {
        Solver { book: false, engine: None, ..self }
    }

    /// Refuses a game that is past the solver's limits.
    pub fn supports(game: &Game) -> Result<(), SolveError> {
        if game.has_gravity() { drop::supports(game) } else { place::supports(game) }
    }

    /// Answers `query` about `position`.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Result<Solution, SolveError> {
        self.solve_within(position, query, &Control::new(query))
    }

    /// Answers `query` about each position, sharing the work between threads.
    ///
    /// `answer` gets each position's index and result, in order and as soon as it can, and may
    /// break off.
    pub fn solve_each(
        &mut self,
        positions: &[Position],
        query: &Query,
        mut answer: impl FnMut(usize, Result<Solution, SolveError>) -> ControlFlow<()>,
    ) {
        let _ = positions
            .iter()
            .enumerate()
            .try_for_each(|(i, position)| answer(i, self.solve(position, query)));
    }

    fn solve_within(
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
        let engine = self.engine_for(position.game())?;
        let mut verdict = match Outcome::of_ended(position) {
            Some(outcome) => Verdict { outcome, best: None },
            None => engine.solve(position, control)?,
        };
        if control.is_weak() {
            verdict.outcome = verdict.outcome.unmeasured();
        }
        Ok(verdict)
    }

    fn engine_for(&mut self, game: &Game) -> Result<&mut dyn Engine, SolveError> {
        // Engines tell the players apart by turn, not by marker.
        let game = game.clone().with_first(Player::X);
        let kept = self.engine.take().filter(|(current, _)| *current == game);
        let entry = match kept {
            Some(entry) => entry,
            None => {
                Solver::supports(&game)?;
                let engine = match game.has_gravity() {
                    true => drop::engine(&game, self.resources)?,
                    false => place::engine(&game, self.resources)?,
                };
                (game, engine)
            }
        };
        Ok(self.engine.insert(entry).1.as_mut())
    }
}

fn after(position: &Position, cell: Cell) -> Position {
    position.after(cell).expect("the solver plays only legal moves")
}
