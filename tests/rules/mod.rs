//! Tests of the rules.

mod counts;
pub mod gomoku;
mod legality;
mod set_ups;
