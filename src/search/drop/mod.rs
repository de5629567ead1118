//! The Connect Four engine: alpha-beta on bitboards, for any size and any k.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
pub(super) mod book;
mod children;
mod features;
mod follow_up;
mod guard;
mod key;
mod network;
mod node;
mod order;
mod patterns;
mod root;
pub(super) mod score;
mod search;
mod shape;
mod table;
mod team;
#[cfg(test)]
mod tests;
#[cfg(feature = "train")]
pub(super) mod train;

use ethnum::U256;

use self::{
    bits::Lanes,
    network::Learned,
    order::{ByThreats, Order},
    root::Root,
    shape::{AnySize, Shape, Standard, is_ordinary_four},
};
use super::{
    SolveError,
    engine::{EngineKind, Made, Resources},
};
use crate::rules::Game;

/// With a spare bit for each column, any board of this many cells fits in 256 bits.
const MAX_CELLS: usize = 128;

pub(super) static ENGINE: EngineKind = EngineKind {
    is_sound_for: |game| game.has_gravity() && game.is_monotone(),
    supports,
    make: engine,
    // Most nodes stay out of the table, so a crowded one costs less than starting again.
    nodes_alone: |memory| (2 * memory).min(1 << 23).max(memory / 4),
};

/// Refuses a game past this engine's limit.
fn supports(game: &Game) -> Result<(), SolveError> {
    if game.cells() > MAX_CELLS {
        return Err(SolveError::TooLarge { game: game.clone(), limit: MAX_CELLS, unit: "cells" });
    }
    Ok(())
}

/// The fastest engine for a supported game on this processor.
fn engine(game: &Game, resources: Resources) -> Made {
    match (game.width() * (game.height() + 1), is_ordinary_four(game)) {
        _ if Standard::is(game) && cfg!(target_endian = "little") => {
            one_word(Standard, Learned, resources)
        }
        (..=64, true) => one_word(AnySize::<u64, true>::of(game), ByThreats, resources),
        (..=64, false) => one_word(AnySize::<u64, false>::of(game), ByThreats, resources),
        (..=128, true) => {
            boxed::<_, u128, _>(AnySize::<u128, true>::of(game), ByThreats, resources)
        }
        (..=128, false) => {
            boxed::<_, u128, _>(AnySize::<u128, false>::of(game), ByThreats, resources)
        }
        _ => boxed::<_, U256, _>(AnySize::<U256, false>::of(game), ByThreats, resources),
    }
}

fn one_word<S: Shape<Bits = u64>>(shape: S, order: impl Order<S>, resources: Resources) -> Made {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_available() {
        return boxed::<_, avx2::Avx2, _>(shape, order, resources);
    }
    boxed::<_, u64, _>(shape, order, resources)
}

fn boxed<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>>(
    shape: S,
    order: O,
    resources: Resources,
) -> Made {
    Ok(Box::new(Root::<S, L, O>::new(shape, order, resources)?))
}
