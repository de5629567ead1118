//! What the subcommands share.

mod answers;
mod args;
mod hyphens;
mod input;
mod item;
mod output;
mod progress;
mod splitter;
mod ticker;

use std::{ffi::OsString, fmt, io, process::ExitCode};

pub use answers::Answers;
pub use args::{Format, GameArgs, SearchArgs, one_of, parse_memory, parse_seconds, parse_threads};
use inarow::{notation::NotationError, search::SolveError};
pub use input::{FileArgs, Keep, Source};
pub use item::{Item, read_game};
pub use output::Output;
pub use progress::Progress;

/// How a subcommand ends: with its exit code, or an error for [`finish`] to report.
pub type Ending = anyhow::Result<ExitCode>;

/// An error in how the command was called, or a game past a limit: exit code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// Makes a usage error.
pub fn usage(message: impl fmt::Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

/// Parses a command line.
pub fn parse<P: clap::Parser>(args: Vec<OsString>) -> P {
    P::parse_from(hyphens::shield_diagrams(args))
}

/// Reports an error, and gives the exit code. A closed pipe is a quiet end.
pub fn finish(ending: Ending) -> ExitCode {
    ending.unwrap_or_else(|error| {
        let io_kind = match error.downcast_ref::<serde_json::Error>() {
            Some(error) => error.io_error_kind(),
            None => error.downcast_ref::<io::Error>().map(io::Error::kind),
        };
        if io_kind == Some(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        complain(describe(&error));
        ExitCode::from(exit_code(&error))
    })
}

/// An error with its causes, each said once.
fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).fold(error.to_string(), |text, cause| match cause.to_string() {
        cause if text.ends_with(&cause) => text,
        cause => format!("{text}: {cause}"),
    })
}

/// Writes a message on standard error, which may be closed.
fn complain(message: impl fmt::Display) {
    let _ = io::Write::write_all(&mut io::stderr(), format!("inarow: {message}\n").as_bytes());
}

/// 2 for wrong usage or a game past a limit, and 1 for any other refusal.
fn exit_code(error: &anyhow::Error) -> u8 {
    let is_usage = error.chain().any(|cause| {
        cause.is::<Usage>()
            || cause.downcast_ref().is_some_and(NotationError::is_about_game)
            || matches!(cause.downcast_ref(), Some(SolveError::TooLarge { .. }))
    });
    if is_usage { 2 } else { 1 }
}
