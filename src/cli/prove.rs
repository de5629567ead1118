//! `inarow prove`.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, anyhow, ensure};
use inarow::{
    proof::{ProveError, Prover},
    search::Monitor,
};

use crate::cli::{
    common::{Ending, Format, GameArgs, Progress, SearchArgs, usage},
    verify::theorem_text,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A diagram, a list of numbers or the moves so far [default: the empty board]
    position: Option<String>,
    /// Where to write the proof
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

pub fn run(args: Args) -> Ending {
    let position = args.game.setup()?.position(&args.position.unwrap_or_default())?;
    let solver = args.search.solver(Some(position.game()))?;
    let monitor = Monitor::new();
    let query = args.search.query().monitor(monitor.clone()).checkpoint(args.checkpoint);
    let theorem = write_whole(&args.output, |file| {
        let _progress = Progress::search(&monitor);
        let mut prover = Prover::new(solver).with_max_steps(args.max_steps);
        prover.prove(&position, &query, file).map_err(with_remedy)
    })?;
    let answer = match args.format {
        Format::Json => serde_json::to_string(&theorem)?,
        Format::Text => {
            format!("{}Wrote the proof to {}.", theorem_text(&theorem), args.output.display())
        }
    };
    writeln!(io::stdout(), "{answer}")?;
    Ok(ExitCode::SUCCESS)
}

/// Leaves an existing file as it is unless `write` succeeds.
fn write_whole<T>(
    path: &Path,
    write: impl FnOnce(&File) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let cannot_write = || format!("cannot write {}", path.display());
    ensure!(!path.is_dir(), usage(format!("{}: it is a folder", cannot_write())));
    if path.exists() && !path.is_file() {
        // A device or a pipe is written to, and never replaced.
        return write(&File::create(path).with_context(cannot_write)?);
    }
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft));
    let draft = draft.with_context(cannot_write)?;
    let written = write(draft.as_file())?;
    draft.persist(path).with_context(cannot_write)?;
    Ok(written)
}

fn with_remedy(error: ProveError) -> anyhow::Error {
    match error {
        ProveError::Solve(error) => error.into(),
        ProveError::Stopped => anyhow!("--time-limit passed before the proof was complete"),
        ProveError::TooManySteps { .. } => usage(format!("{error}; --max-steps changes it")),
        ProveError::OutOfMemory { .. } => usage(format!("{error}; --memory changes it")),
        error => error.into(),
    }
}
