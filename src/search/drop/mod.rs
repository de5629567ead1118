//! The Connect Four engine: alpha-beta on bitboards, for any size and any k.

pub(crate) mod bits;
pub(super) mod book;
pub(crate) mod children;
pub(crate) mod features;
mod follow_up;
mod guard;
mod key;
pub(crate) mod network;
pub(crate) mod node;
mod order;
mod patterns;
mod root;
pub(crate) mod score;
mod search;
pub(crate) mod shape;
mod table;
mod team;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", site))]
pub(crate) mod vector;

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
use crate::{cpu::Isa, rules::Game};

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
            one_word(Isa::fastest(), Standard, Learned::trained(), resources)
        }
        (..=64, true) => {
            one_word(Isa::fastest(), AnySize::<u64, true>::of(game), ByThreats, resources)
        }
        (..=64, false) => {
            one_word(Isa::fastest(), AnySize::<u64, false>::of(game), ByThreats, resources)
        }
        (..=128, true) => boxed(AnySize::<u128, true>::of(game), 0u128, ByThreats, resources),
        (..=128, false) => boxed(AnySize::<u128, false>::of(game), 0u128, ByThreats, resources),
        _ => boxed(AnySize::<U256, false>::of(game), U256::ZERO, ByThreats, resources),
    }
}

fn one_word<S: Shape<Bits = u64>>(
    isa: Isa,
    shape: S,
    order: impl Order<S>,
    resources: Resources,
) -> Made {
    match isa {
        Isa::Portable => boxed(shape, 0u64, order, resources),
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2(avx2) => boxed(shape, vector::Four::new(avx2), order, resources),
        #[cfg(target_arch = "aarch64")]
        Isa::Neon(neon) => boxed(shape, vector::Four::new(neon), order, resources),
        #[cfg(site)]
        Isa::Simd128(simd) => boxed(shape, vector::Four::new(simd), order, resources),
    }
}

fn boxed<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>>(
    shape: S,
    lanes: L,
    order: O,
    resources: Resources,
) -> Made {
    Ok(Box::new(Root::new(shape, lanes, order, resources)?))
}
