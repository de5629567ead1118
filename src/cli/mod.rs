//! The command line. Each subcommand turns its arguments into library calls.

mod analyse;
mod book;
mod check;
pub mod common;
mod completions;
mod convert;
mod explore;
mod gomocup;
mod grade;
mod manual;
mod openings;
mod play;
mod prove;
mod puzzles;
mod review;
mod serve;
mod solve;
mod tictactoe;
mod verify;

use std::{env, ffi::OsString, process::ExitCode};

use clap::{CommandFactory, Parser};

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
    /// Give the best few moves, proved or estimated, each with its line
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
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
    /// Say what a file's games played in a position, and how it scored
    Explore(explore::Args),
    /// Find the wins and defences that were missed in some games
    Puzzles(puzzles::Args),
    /// Find balanced openings of gomoku
    Openings(openings::Args),
    /// Write games of gomoku as SGF, or as one library of RenLib
    Convert(convert::Args),
    /// Play gomoku for a manager that speaks the Gomocup protocol
    Gomocup(gomocup::Args),
    /// Start the analysis board for the browser
    Serve(serve::Args),
    /// Mark a solution to an exercise
    Grade(grade::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Write the pages for `man`
    Manual(manual::Args),
}

/// Whether the process has a console to itself, as Windows gives to one that no shell has started.
#[cfg(windows)]
fn is_double_clicked() -> bool {
    use std::io::IsTerminal;
    // SAFETY: it writes no more process numbers than the one for which it is given room.
    let sharing = unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(&mut 0, 1) };
    sharing == 1 && std::io::stdin().is_terminal()
}

#[cfg(not(windows))]
fn is_double_clicked() -> bool {
    false
}

/// Runs the subcommand that the arguments name.
pub fn run() -> ExitCode {
    let mut args: Vec<OsString> = env::args_os().collect();
    match &args[..] {
        [program] if gomocup::is_brain(program.as_ref()) => args.push("gomocup".into()),
        [_] if is_double_clicked() => args.extend(["serve".into(), "--open".into()]),
        _ => {}
    }
    common::finish(match Cli::parse_from(common::shield_diagrams(args)) {
        Cli::Tictactoe(args) => tictactoe::run(args),
        Cli::Check(args) => check::run(args),
        Cli::Solve(args) => solve::run(args),
        Cli::Analyse(args) => analyse::run(args),
        Cli::Prove(args) => prove::run(args),
        Cli::Verify(args) => verify::run(args),
        Cli::Book(args) => book::run(args),
        Cli::Play(args) => play::run(args),
        Cli::Review(args) => review::run(args),
        Cli::Explore(args) => explore::run(args),
        Cli::Puzzles(args) => puzzles::run(args),
        Cli::Openings(args) => openings::run(args),
        Cli::Convert(args) => convert::run(args),
        Cli::Gomocup(args) => gomocup::run(args),
        Cli::Serve(args) => serve::run(args),
        Cli::Grade(args) => grade::run(args),
        Cli::Completions(args) => completions::run(args, Cli::command()),
        Cli::Manual(args) => manual::run(args, Cli::command()),
    })
}
