//! The search for one move.

use std::time::{Duration, Instant};

use crate::{
    Cell, Outcome, Position, Solver,
    play::{Choice, Level, Opponent, PlayError, Scope},
    report::outcome_words,
    search::Monitor,
};

use super::live;

/// The most time for finding a win in the book or by threats, before a search that is watched.
const GLANCE: Duration = Duration::from_millis(100);
/// Limits below these are meant to weaken the play, so the book and proofs are left out too.
const FULL_DEPTH: u32 = 20;
const FULL_NODES: u64 = 1_000_000;

pub struct Turn<'a> {
    pub position: Position,
    pub solver: &'a mut Solver,
    pub scope: Scope,
    /// When the move was asked for, and the time that it may take.
    pub clock: (Instant, Duration),
    /// The time for an ordinary move, if that is less.
    pub pace: Option<Duration>,
    pub monitor: Monitor,
}

impl Turn<'_> {
    /// The player, with the time that is left.
    pub fn player(&self) -> Opponent {
        let left = self.clock.1.saturating_sub(self.clock.0.elapsed());
        let player = Opponent::new(Level::Perfect).with_time_limit(left).with_pace(self.pace);
        player.with_monitor(self.monitor.clone())
    }

    /// The best move, unless the scope leaves none.
    pub fn choose(self, is_watched: bool) -> Result<Option<Cell>, PlayError> {
        let Scope { excluded, depth, nodes, .. } = &self.scope;
        if !is_watched && excluded.is_empty() && depth.is_none() && nodes.is_none() {
            return Ok(Some(self.player().choose(self.solver, &self.position)?.cell()));
        }
        if depth.is_none_or(|depth| depth >= FULL_DEPTH) && nodes.is_none_or(|n| n >= FULL_NODES) {
            let mut glance =
                self.player().with_time_limit(GLANCE.min(self.pace.unwrap_or(self.clock.1) / 8));
            if let Choice::Proved { cell, outcome: outcome @ Outcome::Win(_) } =
                glance.choose(self.solver, &self.position)?
                && !excluded.contains(&cell)
            {
                if is_watched {
                    live::say(&format!(
                        "proved: {}",
                        outcome_words(self.position.to_move(), outcome)
                    ));
                }
                return Ok(Some(cell));
            }
        }
        let mut show = live::watcher(self.position.game());
        let found = self.player().consider(self.solver, &self.position, &self.scope, |found| {
            if is_watched {
                show(found);
            }
        })?;
        // Where every move is a foul, one must still be played.
        let any = || self.position.moves().find(|cell| !excluded.contains(cell));
        Ok(found.first().map(|best| best.pv[0]).or_else(any))
    }
}
