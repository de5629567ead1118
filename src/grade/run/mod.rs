//! Runs the program being graded, within limits of time, output, memory and processes.

#[cfg(unix)]
mod family;
#[cfg(unix)]
mod pipes;
#[cfg(unix)]
mod runner;
#[cfg(not(unix))]
#[path = "unsupported.rs"]
mod runner;
#[cfg(unix)]
mod table;

use std::{fmt, process::ExitStatus, time::Duration};

pub use runner::Runner;

/// Far above any right answer: the longest is under 12 KiB.
const MAX_STDOUT: usize = 64 << 10;
/// Standard error is free for tracing, and only its end is kept.
const MAX_STDERR: usize = 16 << 20;
const KEPT_STDERR: usize = 4 << 10;
const MAX_PROCESSES: usize = 64;

/// The limits that a teacher may set, for each run.
#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
}

/// What a program is given.
pub struct Feed {
    pub bytes: Vec<u8>,
    /// Keeps standard input open, as a person would, and ends the run at this many lines of output.
    pub await_lines: Option<usize>,
}

/// What a program did.
#[derive(Clone)]
pub struct Run {
    pub stdout: Vec<u8>,
    /// The end of standard error.
    pub stderr: Vec<u8>,
    pub end: End,
    /// It was given input, and took none of it.
    pub never_read: bool,
    /// It exited while processes that it had started were running.
    pub left_children: bool,
    pub took: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Exited(ExitStatus),
    /// It printed the awaited lines.
    Answered,
    OutOfTime(Duration),
    OutOfMemory(u64),
    TooMuchOutput,
    TooManyProcesses,
}

impl End {
    pub fn code(self) -> Option<i32> {
        match self {
            End::Exited(status) => status.code(),
            _ => None,
        }
    }

    pub fn is_success(self) -> bool {
        self == End::Answered || self.code() == Some(0)
    }

    pub fn is_timeout(self) -> bool {
        matches!(self, End::OutOfTime(_))
    }

    pub fn hit_a_limit(self) -> bool {
        !matches!(self, End::Exited(_) | End::Answered)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            End::Exited(status) => match status.code() {
                Some(code) => write!(f, "exited with code {code}"),
                None => write!(f, "was killed by {status}"),
            },
            End::Answered => f.write_str("was left waiting for input"),
            End::OutOfTime(limit) => write!(f, "was stopped after {limit:.1?}"),
            End::OutOfMemory(limit) => write!(f, "was stopped at {} MiB of memory", limit >> 20),
            End::TooMuchOutput => f.write_str("was stopped for printing too much"),
            End::TooManyProcesses => write!(f, "was stopped at {MAX_PROCESSES} processes"),
        }
    }
}
