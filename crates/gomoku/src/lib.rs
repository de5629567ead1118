//! The searches for five in a row on a grid, under every rule set. `docs/internals/gomoku-engine.md`
//! describes the whole.

pub mod alphabeta;
pub mod board;
pub mod exact;
pub mod moves;
pub mod network;
pub mod pattern;
pub mod strategy;
#[cfg(test)]
mod tests;
pub mod vcf;
