//! The search for every game in which any free cell may be played.
//!
//! It sees a game only as a list of winning sets, and asks one question: can the attacker complete
//! a line first? `docs/placement-search.md` describes the whole.

pub(crate) mod alias;
mod checkpoint;
pub(crate) mod defence;
mod dfpn;
mod entry;
mod expand;
mod fours;
mod graph;
mod guide;
pub(crate) mod lines;
mod needs;
mod network;
pub(crate) mod node;
pub(crate) mod oracle;
pub(crate) mod order;
pub(crate) mod pairing;
mod potential;
mod reduce;
mod row;
pub(crate) mod state;
mod table;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(any(test, feature = "train"))]
pub(super) mod train;
#[cfg(feature = "train")]
pub(super) mod tune;
mod verdict;
mod weights;
pub(crate) mod zone;

use oracle::Oracle;

use super::{
    SolveError,
    engine::{EngineKind, Made, Resources},
};
use crate::rules::Game;

const MOST_CELLS: usize = 512;
/// Enough for every game but a custom one: Skip Counter on 512 cells with k = 2 has 130,816.
const MOST_LINES: usize = 1 << 17;

pub(super) static ENGINE: EngineKind = EngineKind {
    is_sound_for: Game::is_positional,
    supports,
    make: engine,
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

/// The engine for a supported game.
fn engine(game: &Game, resources: Resources) -> Made {
    Ok(match game.cells() {
        ..=64 => Box::new(Oracle::<1>::new(game, resources)?),
        65..=256 => Box::new(Oracle::<4>::new(game, resources)?),
        _ => Box::new(Oracle::<8>::new(game, resources)?),
    })
}
