//! Tests of the rules.

mod counts;
mod legality;
