//! The search for every game in which any free cell may be played.
//!
//! It sees a game only as a list of winning sets, and asks one question: can the attacker complete
//! a line first? `docs/internals/positional-search.md` describes the whole.

// What is visible outside is for the lab, but for `strategy`, which is for proofs.
mod alias;
mod checkpoint;
mod defence;
pub mod dfpn;
mod entry;
mod expand;
mod fours;
pub mod graph;
pub mod guide;
pub mod lines;
mod needs;
pub mod network;
pub mod node;
pub mod oracle;
mod order;
mod pairing;
pub mod potential;
mod reduce;
pub mod row;
pub mod state;
pub mod strategy;
pub mod table;
#[cfg(test)]
mod tests;
mod verdict;
pub mod weights;
mod zone;

use inarow_engine::{Engine, Resources, SolveError};
use inarow_rules::Game;

const MOST_CELLS: usize = 512;
/// Enough for every game but a custom one: Skip Counter on 512 cells with k = 2 has 130,816.
const MOST_LINES: usize = 1 << 17;

/// Refuses a game past this engine's limits.
pub fn supports(game: &Game) -> Result<(), SolveError> {
    let too_large = |limit, unit| Err(SolveError::TooLarge { game: game.clone(), limit, unit });
    if game.cells() > MOST_CELLS {
        too_large(MOST_CELLS, "cells")
    } else if game.lines().nth(MOST_LINES).is_some() {
        too_large(MOST_LINES, "lines")
    } else {
        Ok(())
    }
}

/// The engine for a supported game.
pub fn engine(game: &Game, resources: Resources) -> Result<Box<dyn Engine>, SolveError> {
    Ok(strategy::strategist(game, resources)?)
}
