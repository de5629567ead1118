//! What the solver needs from the search for one game.

use std::sync::Arc;

use super::{Book, By, Length, Outcome, SolveError, control::Control, drop::strategy::Strategy};
use crate::rules::{Cell, Game, Player, Position};

/// What an engine may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    /// At least 1.
    pub threads: usize,
    /// Bytes for everything that the engine allocates. At least 1 MiB.
    pub memory: usize,
}

/// What an engine proved about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(site, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Verdict {
    /// From the view of the player to move.
    pub outcome: Outcome,
    /// A move that reaches the outcome; an engine gives one unless that is unknown.
    pub best: Option<Cell>,
}

impl Verdict {
    pub const UNKNOWN: Verdict = Verdict { outcome: Outcome::Unknown, best: None };

    /// Whichever of two verdicts on one position says more.
    pub fn or_sharper(self, other: Verdict) -> Verdict {
        let rank = |verdict: Verdict| (verdict.outcome.vagueness(), verdict.best.is_none());
        if rank(other) < rank(self) { other } else { self }
    }

    /// Whether this is a win or a loss that needs no shortening.
    pub fn is_enough_for(self, control: &Control) -> bool {
        self.outcome.most_plies().zip(control.enough()).is_some_and(|(plies, most)| plies <= most)
    }

    /// The length of a win by threats that takes `plies`. A win at once is never missed, so one of
    /// 3 plies is the shortest, as is one a ply longer for the loser. Past that a quiet move might
    /// be quicker.
    pub fn forced_length(plies: usize) -> Length {
        if plies <= 4 { Length::Exact(plies) } else { Length::AtMost(plies) }
    }
}

/// How a search for a win by threats alone ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Forced {
    Found(Verdict),
    /// There is no such win.
    Exhausted,
    Stopped,
}

/// One of the searches, with the games that it may be given.
pub(super) struct EngineKind {
    /// Whether every pruning rule of the search holds in a game.
    pub is_sound_for: fn(&Game) -> bool,
    /// Refuses such a game if it is past the search's limits.
    pub supports: fn(&Game) -> Result<(), SolveError>,
    /// The engine for a supported game.
    pub make: fn(&Game, Resources) -> Made,
    /// For how many nodes a thread with so many bytes does better to go on alone than to start
    /// again with all the memory.
    pub nodes_alone: fn(u64) -> u64,
}

pub(super) type Made = Result<Box<dyn Engine>, SolveError>;

/// A search for one game, whoever moves first. It keeps what it learns between calls, and takes
/// memory only as a search needs it.
pub(crate) trait Engine: Send {
    /// Solves a position that is not over, or as much of it as `control` allows.
    fn solve(&mut self, position: &Position, control: &Control) -> Result<Verdict, SolveError>;

    /// Looks for a win of `attacker` by threats alone, if the engine can.
    fn force(&mut self, _: &Position, _: Player, _: By, _: &Control) -> Result<Forced, SolveError> {
        Err(SolveError::NoThreats)
    }

    /// The worst outcome that a position may have and the best, such that either both or neither
    /// `is_enough`, if `control` allows. An engine that can only solve gives none.
    fn test(
        &mut self,
        _: &Position,
        _is_enough: &dyn Fn(Outcome) -> bool,
        _: &Control,
    ) -> Result<Option<[Outcome; 2]>, SolveError> {
        Ok(None)
    }

    /// What a proof of a game with gravity asks.
    fn strategy(&mut self) -> Option<&mut dyn Strategy> {
        None
    }

    /// Takes a book for its game, if that is a game with books.
    fn use_book(&mut self, _: Option<Arc<Book>>) {}
}
