//! `inarow gomocup`.

use std::{path::Path, process::ExitCode};

use inarow::Solver;

use crate::cli::common::{Ending, parse_memory, parse_threads};

#[derive(clap::Args)]
pub struct Args {
    /// Threads to search with, unless the manager sends `INFO thread_num`
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_threads)]
    threads: usize,
    /// The most memory that the process may use, if the manager allows it [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<usize>,
}

/// Whether a `program` has a name by which managers know an engine. They give it no arguments.
pub fn is_brain(program: &Path) -> bool {
    let name = program.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.starts_with("pbrain-") || name == "engine"
}

pub fn run(args: Args) -> Ending {
    inarow::gomocup::run(args.threads, args.memory.unwrap_or(Solver::DEFAULT_MEMORY))?;
    Ok(ExitCode::SUCCESS)
}
