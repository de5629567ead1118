//! The searches for five in a row on a grid, under every rule set. `docs/gomoku-engine.md`
//! describes the whole.

pub(crate) mod board;
pub(crate) mod estimate;
pub(crate) mod exact;
pub(crate) mod moves;
pub(crate) mod network;
pub(crate) mod pattern;
pub(crate) mod strategy;
#[cfg(test)]
pub(crate) mod tests;
mod threads;
pub(crate) mod vcf;

/// The part of a solver's `memory` that goes to the playing engine. A larger table gains it nothing.
pub(super) fn estimators_share(memory: usize) -> usize {
    (memory / 8).min(256 << 20)
}
