//! Tests of the notation.

mod forms;
mod round_trip;
