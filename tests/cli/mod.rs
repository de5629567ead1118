//! Tests of `inarow check`, `solve`, `review` and `completions`, run as a user runs them.

mod advice;
mod answers;
mod bad_input;
mod data_sets;
mod explore;
mod files;
mod gomocup;
mod gomoku;
#[cfg(unix)]
mod manual;
mod puzzles;
mod signatures;
mod streams;

use std::{
    io::Write,
    process::{Command, Stdio},
    thread,
};

use serde_json::Value;

/// The command. Spaces separate `args`, and `~` is a space within one.
fn command(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.args(args.split(' ').map(|arg| arg.replace('~', " ")));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
struct Ran {
    code: i32,
    out: String,
    err: String,
}

fn run(args: &str, input: impl AsRef<[u8]>) -> Ran {
    finish(&mut command(args), input.as_ref())
}

fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), out, err }
}

impl Ran {
    /// The output of a run that answered everything, and said nothing else.
    #[track_caller]
    fn ok(self) -> Ran {
        assert_eq!((self.code, self.err.as_str()), (0, ""));
        self
    }

    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The one JSON answer to `args`.
#[track_caller]
fn answer(args: &str) -> Value {
    let [answer] = run(&format!("{args} --format json"), "").ok().json().try_into().unwrap();
    answer
}
