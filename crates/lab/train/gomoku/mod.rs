//! The gomoku engine's workshop: self-play, fits and matches.

mod bench;
mod book;
mod brain;
mod contest;
mod folder;
mod games;
mod guesses;
mod model;
mod numbers;
mod samples;
mod training;

pub use self::{
    bench::bench, book::book, brain::serve, contest::Contest, guesses::fit_guesses,
    numbers::Numbers, training::Training,
};
