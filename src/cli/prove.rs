//! `inarow prove`.

use std::{io::ErrorKind, path::PathBuf, process::ExitCode};

use anyhow::anyhow;
use inarow::{
    proof::{ProveError, Prover},
    search::Monitor,
};

use crate::cli::{
    common::{Ending, Format, GameArgs, Interrupt, Output, Progress, SearchArgs, usage},
    verify::theorem_text,
};

/// A proof is held whole, and that of 15x15 gomoku does not fit in a search's usual memory.
const MEMORY: usize = 2 << 30;

#[derive(clap::Args)]
#[command(mut_arg("memory", |memory| {
    memory.help("The most memory that the process may use, such as 256M or 4G [default: 2G]")
}))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A diagram, a list of numbers or the moves so far [default: the empty board]
    position: Option<String>,
    /// Where to write the proof; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Give up on a proof of more steps than this
    #[arg(long, value_name = "N", default_value_t = Prover::DEFAULT_MAX_STEPS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Prover::MOST_STEPS))]
    max_steps: u64,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    search: SearchArgs,
    /// Save a long search's progress in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

pub fn run(mut args: Args) -> Ending {
    args.search.memory.get_or_insert(MEMORY);
    let inputs = [
        ("--lines", args.game.lines.as_deref()),
        ("--book", args.search.book.as_deref()),
        ("--checkpoint", args.checkpoint.as_deref()),
    ];
    let output = Output::new(&args.output, &inputs)?;
    let position =
        args.game.setup_for(&args.search)?.position(&args.position.unwrap_or_default())?;
    let solver = args.search.solver(Some(position.game()))?;
    let monitor = Monitor::new();
    let interrupt = Interrupt::watch(&monitor, args.checkpoint.is_some())?;
    let query = args.search.query().monitor(monitor.clone()).checkpoint(args.checkpoint);
    let proved = output.write(|file| {
        let _progress = Progress::search(&monitor);
        let mut prover = Prover::new(solver).with_max_steps(args.max_steps);
        prover.prove(&position, &query, file).map_err(with_remedy)
    });
    let theorem = match proved {
        Ok(theorem) => theorem,
        Err(error) => return interrupt.ending(Err(error)),
    };
    let answer = match args.format {
        Format::Json => serde_json::to_string(&theorem)?,
        Format::Text => {
            format!("{}Wrote the proof to {}.", theorem_text(&theorem), output.name())
        }
    };
    output.say(&answer)?;
    interrupt.ending(Ok(ExitCode::SUCCESS))
}

fn with_remedy(error: ProveError) -> anyhow::Error {
    match error {
        ProveError::Solve(error) => error.into(),
        // Unwrapped, so that a closed pipe is recognised.
        ProveError::Write(error) if error.kind() == ErrorKind::BrokenPipe => error.into(),
        ProveError::Stopped => anyhow!("--time-limit passed before the proof was complete"),
        ProveError::TooManySteps { .. } => usage(format!("{error}; --max-steps changes it")),
        ProveError::OutOfMemory { .. } => usage(format!("{error}; --memory changes it")),
        error => error.into(),
    }
}
