//! The command line. Each subcommand turns its arguments into library calls.

mod book;
mod check;
pub mod common;
mod completions;
mod grade;
mod play;
mod prove;
mod review;
mod serve;
mod solve;
mod tictactoe;
mod verify;

use std::process::ExitCode;

use clap::Parser;

/// Plays, judges and exactly solves games of k in a row
#[derive(Parser)]
#[command(name = "inarow", version, max_term_width = 100)]
enum Cli {
    /// Play the console tic-tac-toe exercise
    Tictactoe(tictactoe::Args),
    /// Say who has won, and where
    Check(check::Args),
    /// Say who wins with perfect play, how soon, and by which move
    Solve(solve::Args),
    /// Solve, and write a proof
    Prove(prove::Args),
    /// Check a proof without searching
    Verify(verify::Args),
    /// Build a Connect Four opening book
    Book(book::Args),
    /// Play in the terminal
    Play(play::Args),
    /// Find where a game was lost
    Review(review::Args),
    /// Start the analysis board for the browser
    Serve(serve::Args),
    /// Mark a solution to an exercise
    Grade(grade::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

/// Runs the subcommand that the arguments name.
pub fn run() -> ExitCode {
    common::finish(match common::parse::<Cli>() {
        Cli::Tictactoe(args) => tictactoe::run(args),
        Cli::Check(args) => check::run(args),
        Cli::Solve(args) => solve::run(args),
        Cli::Prove(args) => prove::run(args),
        Cli::Verify(args) => verify::run(args),
        Cli::Book(args) => book::run(args),
        Cli::Play(args) => play::run(args),
        Cli::Review(args) => review::run(args),
        Cli::Serve(args) => serve::run(args),
        Cli::Grade(args) => grade::run(args),
        Cli::Completions(args) => completions::run(args),
    })
}
