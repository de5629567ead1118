//! What the subcommands share.

use std::{fmt, io, process::ExitCode};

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

/// Parses the command line.
pub fn parse<P: clap::Parser>() -> P {
    P::parse()
}

/// Reports an error, and gives the exit code. A closed pipe is a quiet end.
pub fn finish(ending: Ending) -> ExitCode {
    ending.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        let _ = io::Write::write_fmt(&mut io::stderr(), format_args!("inarow: {error:#}\n"));
        ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
    })
}
