//! `inarow tictactoe`: the console exercise.

use std::{io, process::ExitCode};

use inarow::exercises::tictactoe::{Console, Error};

use crate::cli::common::Ending;

#[derive(clap::Args)]
pub struct Args {
    /// Print the board once more, just before the result
    #[arg(long)]
    final_board: bool,
}

pub fn run(args: Args) -> Ending {
    let console = Console::new().final_board(args.final_board);
    match console.play(io::stdin().lock(), io::stdout().lock()) {
        Ok(_) => Ok(ExitCode::SUCCESS),
        // Unwrapped, so that a closed pipe is recognised.
        Err(Error::Io(error)) => Err(error.into()),
        Err(error) => Err(error.into()),
    }
}
