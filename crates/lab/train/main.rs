//! Rebuilds the learned weights and the gomoku book, fits the searches' numbers, and plays matches:
//!
//! ```text
//! cargo run --release --example train -- --help
//! ```

mod connect4;
mod gomoku;
mod positional;
mod spsa;

use std::{fs, path::PathBuf};

use clap::Parser;

#[derive(Parser)]
enum Job {
    /// Trains the move order of Connect Four
    Connect4 { rounds: u32, file: PathBuf },
    /// Trains the move order of free placement
    Positional { rounds: u32, file: PathBuf },
    /// Fits the positional search's numbers
    PositionalNumbers {
        #[arg(value_parser = ["gomoku", "dense"])]
        games: String,
        rounds: u32,
    },
    /// Trains the gomoku network by self-play
    Gomoku(gomoku::Training),
    /// Fits the playing search's numbers by self-play
    GomokuNumbers(gomoku::Numbers),
    /// Fits the exact search's numbers
    GomokuProofNumbers { rounds: usize },
    /// Makes the built-in strategy from a proof of the empty board
    GomokuBook { proof: PathBuf, file: PathBuf },
    /// Plays a match between two programs that speak the Gomocup protocol
    GomokuMatch(gomoku::Contest),
    /// Is such a program: this build's playing search alone
    GomokuEngine {
        /// In place of the built-in ones
        weights: Option<PathBuf>,
        /// The `numbers.json` of `gomoku-numbers`
        #[arg(long, value_name = "FILE")]
        numbers: Option<PathBuf>,
    },
    /// Searches fixed positions, and gives the nodes, which are the search's signature, and the speed
    GomokuBench,
}

fn main() -> anyhow::Result<()> {
    let report = |round, error| eprintln!("round {round}: error {error:.4}");
    match Job::parse() {
        Job::Connect4 { rounds, file } => fs::write(file, connect4::train(rounds, report))?,
        Job::Positional { rounds, file } => fs::write(file, positional::train(rounds, report))?,
        Job::PositionalNumbers { games, rounds } => {
            println!("{}", positional::tune(games == "dense", rounds))
        }
        Job::Gomoku(training) => training.run()?,
        Job::GomokuNumbers(numbers) => println!("{:#.2?}", numbers.run()?),
        Job::GomokuProofNumbers { rounds } => println!("{}", gomoku::fit_guesses(rounds)),
        Job::GomokuBook { proof, file } => fs::write(file, gomoku::book(&fs::read(proof)?)?)?,
        Job::GomokuMatch(contest) => contest.run()?,
        Job::GomokuEngine { weights, numbers } => gomoku::serve(weights, numbers)?,
        Job::GomokuBench => println!("{}", gomoku::bench()),
    }
    Ok(())
}
