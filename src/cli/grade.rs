//! `inarow grade`.

use std::{ffi::OsString, io, process::ExitCode, time::Duration};

use crate::cli::common::{Ending, parse_memory, parse_seconds, parse_threads, usage};
use crate::grade::{
    marking,
    report::Format,
    run::{Limits, Runner},
    skip::Skip,
    tictactoe::{self, Requirement, TicTacToe},
};

#[derive(clap::Args)]
#[command(after_help = "This is not a sandbox: COMMAND runs with all of your rights.")]
pub struct Args {
    /// The exercise that COMMAND solves
    exercise: Name,
    /// The solution, with its arguments
    #[arg(last = true, required = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Chooses the random games or boards
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also try every reachable position and move (tictactoe), or every board of up to 10 cells
    /// (skip)
    #[arg(long)]
    exhaustive: bool,
    /// Give marks for behaviour that is otherwise only noted (tictactoe)
    #[arg(long, value_enum, value_delimiter = ',', value_name = "RULE")]
    require: Vec<Requirement>,
    /// Require what `inarow tictactoe` does wherever --require does not say otherwise
    #[arg(long)]
    strict: bool,
    /// The time for each run of COMMAND
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_seconds)]
    time_limit: Duration,
    /// The resident memory for each run of COMMAND, with its children
    #[arg(long, value_name = "SIZE", default_value = "512M", value_parser = parse_memory)]
    memory: usize,
    /// How many runs at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// The console game: moves in, boards and prompts out
    Tictactoe,
    /// Skip Counter: one bracketed list of numbers a line in, True or False out
    Skip,
}

pub fn run(args: Args) -> Ending {
    if args.time_limit.is_zero() || args.memory < 1 << 20 {
        return Err(usage(
            "no program could pass: --time-limit must be above 0, and --memory at least 1M",
        ));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0)).build()?;
    let runner =
        Runner::new(args.command, Limits { time: args.time_limit, memory: args.memory as u64 })?;
    let marked = pool.install(|| match args.exercise {
        Name::Tictactoe => {
            let rules = tictactoe::Rules::new(args.require, args.strict).map_err(usage)?;
            marking::mark(TicTacToe::new(rules), args.seed, args.exhaustive, &runner)
        }
        Name::Skip if args.strict || !args.require.is_empty() => {
            Err(usage("--require and --strict are for `grade tictactoe` only"))
        }
        Name::Skip => marking::mark(Skip::default(), args.seed, args.exhaustive, &runner),
    });
    runner.finish();
    let report = marked?;
    match report.write(args.format, &mut io::stdout().lock()) {
        // The exit code is the verdict, even if nobody reads the report to its end.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}
