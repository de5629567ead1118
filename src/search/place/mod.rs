//! The search for every game in which any free cell may be played.
//!
//! It sees a game only as a list of winning sets, and asks one question: can the attacker complete
//! a line first? `docs/placement-search.md` describes the whole.

// What is visible outside is for `train`, but for `strategy`, which is for proofs.
mod alias;
mod checkpoint;
mod defence;
pub(crate) mod dfpn;
mod entry;
mod expand;
mod fours;
pub(crate) mod graph;
pub(crate) mod guide;
pub(crate) mod lines;
mod needs;
pub(crate) mod network;
pub(crate) mod node;
pub(crate) mod oracle;
mod order;
mod pairing;
pub(crate) mod potential;
mod reduce;
pub(crate) mod row;
pub(crate) mod state;
pub(crate) mod strategy;
pub(crate) mod table;
#[cfg(test)]
pub(crate) mod tests;
mod verdict;
pub(crate) mod weights;
mod zone;

use super::{SolveError, engine::EngineKind};
use crate::rules::Game;

const MOST_CELLS: usize = 512;
/// Enough for every game but a custom one: Skip Counter on 512 cells with k = 2 has 130,816.
const MOST_LINES: usize = 1 << 17;

pub(super) static ENGINE: EngineKind = EngineKind {
    is_sound_for: Game::is_positional,
    supports,
    make: |game, resources| Ok(strategy::strategist(game, resources)?),
    // Up to about as many nodes as its table has entries, a thread loses nothing by being alone.
    nodes_alone: |memory| memory / 4,
};

/// Refuses a game past this engine's limits.
fn supports(game: &Game) -> Result<(), SolveError> {
    let too_large = |limit, unit| Err(SolveError::TooLarge { game: game.clone(), limit, unit });
    if game.cells() > MOST_CELLS {
        too_large(MOST_CELLS, "cells")
    } else if game.lines().nth(MOST_LINES).is_some() {
        too_large(MOST_LINES, "lines")
    } else {
        Ok(())
    }
}
