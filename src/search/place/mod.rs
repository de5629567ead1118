//! An exhaustive search.

use super::{
    Outcome, SolveError,
    control::Control,
    engine::{Engine, Resources, Verdict},
};
use crate::rules::{Game, Position};

/// Refuses a game past this engine's limits.
pub(super) fn supports(game: &Game) -> Result<(), SolveError> {
    let limit = 512;
    if game.cells() > limit {
        Err(SolveError::TooLarge { game: game.clone(), limit, unit: "cells" })
    } else {
        Ok(())
    }
}

/// The engine for a supported game.
pub(super) fn engine(_: &Game, _: Resources) -> Result<Box<dyn Engine>, SolveError> {
    Ok(Box::new(Exhaustive))
}

struct Exhaustive;

impl Engine for Exhaustive {
    fn solve(&mut self, position: &Position, control: &Control) -> Result<Verdict, SolveError> {
        control.count(1);
        let mut verdicts = Vec::new();
        for cell in position.moves() {
            let next = position.after(cell).expect("a legal move");
            let outcome = match Outcome::of_ended(&next) {
                Some(outcome) => outcome,
                None => self.solve(&next, control)?.outcome,
            };
            if control.should_stop() {
                return Ok(Verdict::UNKNOWN);
            }
            verdicts.push(Verdict { outcome: outcome.for_previous_mover(), best: Some(cell) });
        }
        Ok(verdicts.into_iter().max_by_key(|v| v.outcome.preference()).unwrap_or(Verdict::UNKNOWN))
    }
}
