//! The gomoku engine's workshop: self-play, fits and matches.

mod algebra;
mod bench;
mod book;
mod brain;
mod contest;
mod descent;
mod fit;
mod folder;
mod games;
mod guesses;
mod head;
mod learner;
mod loss;
mod model;
mod numbers;
mod samples;
mod training;

pub use self::{
    bench::bench, book::book, brain::serve, contest::Contest, guesses::fit_guesses,
    numbers::Numbers, training::Training,
};
