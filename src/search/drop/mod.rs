//! The Connect Four engine: alpha-beta on bitboards, for any size and any k.

pub(crate) mod bits;
pub(super) mod book;
pub(crate) mod children;
mod double;
pub(crate) mod features;
mod follow_up;
mod guard;
mod inverse;
mod key;
mod ledger;
pub(crate) mod network;
pub(crate) mod node;
mod order;
mod patterns;
pub(super) mod ranking;
mod root;
pub(crate) mod score;
mod search;
pub(crate) mod shape;
pub(crate) mod shortcut;
pub(crate) mod strategy;
mod table;
mod team;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", site))]
mod vector;
pub(crate) mod weights;

use ethnum::U256;

use self::{
    bits::Lanes,
    double::Double,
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
    with_lanes(Isa::fastest(), Making { game, resources })
}

/// Whether the networks serve `game`.
fn is_learned(game: &Game) -> bool {
    let is_small = game.width() * (game.height() + 1) <= 128 && game.height() <= double::MAX_HEIGHT;
    game.has_gravity() && is_ordinary_four(game) && is_small && cfg!(target_endian = "little")
}

/// Work that is compiled for each kind of vector.
pub(crate) trait WithLanes {
    type Output;
    fn run<L: Lanes<Bits = u64>>(self, lanes: L) -> Self::Output;
}

/// Does `work` with the vectors of `isa`.
pub(crate) fn with_lanes<W: WithLanes>(isa: Isa, work: W) -> W::Output {
    match isa {
        Isa::Portable => work.run(0u64),
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2(avx2) => work.run(vector::Four::new(avx2)),
        #[cfg(target_arch = "aarch64")]
        Isa::Neon(neon) => work.run(vector::Four::new(neon)),
        #[cfg(site)]
        Isa::Simd128(simd) => work.run(vector::Four::new(simd)),
    }
}

struct Making<'a> {
    game: &'a Game,
    resources: Resources,
}

impl WithLanes for Making<'_> {
    type Output = Made;

    fn run<L: Lanes<Bits = u64>>(self, lanes: L) -> Made {
        let Making { game, resources } = self;
        match (game.width() * (game.height() + 1), is_learned(game)) {
            (_, true) if Standard::is(game) => learned(game, Standard, lanes, resources),
            (..=64, true) => learned(game, AnySize::<u64, true>::of(game), lanes, resources),
            (..=64, false) => {
                boxed(game, AnySize::<u64, false>::of(game), lanes, ByThreats, resources)
            }
            (..=128, true) => {
                learned(game, AnySize::<u128, true>::of(game), Double::new(lanes), resources)
            }
            (..=128, false) => {
                boxed(game, AnySize::<u128, false>::of(game), 0u128, ByThreats, resources)
            }
            _ => boxed(game, AnySize::<U256, false>::of(game), U256::ZERO, ByThreats, resources),
        }
    }
}

fn learned<S: Shape, L: Lanes<Bits = S::Bits>>(
    game: &Game,
    shape: S,
    lanes: L,
    resources: Resources,
) -> Made {
    boxed(game, shape, lanes, Learned::trained(&shape), resources)
}

fn boxed<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>>(
    game: &Game,
    shape: S,
    lanes: L,
    order: O,
    resources: Resources,
) -> Made {
    Ok(Box::new(Root::new(game, shape, lanes, order, resources)?))
}
