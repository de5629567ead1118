//! Opponents and game reviews.
