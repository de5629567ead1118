//! The Gomocup protocol, for `inarow gomocup` and for the engine that is a program of its own.

mod brain;
mod commands;
mod info;
mod live;
mod steps;
mod turn;
mod yixin;

use std::{
    io::{self, Write},
    mem,
};

use self::brain::Brain;
use crate::notation::excerpt;

/// Answers each command on standard input until `END`, or the end of the input. The manager may
/// change the `threads`, and lower the `memory` of the process.
pub fn run(threads: usize, memory: usize) -> io::Result<()> {
    let mut brain = Brain::new(commands::of_stdin()?, (memory, threads));
    // A refused extension may have lines of its own. Yixin-Board repeats some after every move.
    let (mut is_skipping, mut has_refused_query) = (false, false);
    while let Some(line) = brain.next_line()? {
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        let (name, rest) = (name.to_ascii_uppercase(), rest.trim());
        let answer = match name.as_str() {
            "END" => break,
            "INFO" => {
                brain.info.note(rest);
                continue;
            }
            name if name.starts_with("YX") => {
                let answer = yixin::obey(&mut brain, name, rest);
                is_skipping = answer.is_err();
                if name == "YXQUERYDATABASEALL" && mem::replace(&mut has_refused_query, true) {
                    continue;
                }
                answer
            }
            name => match brain.obey(name, rest) {
                Ok(None) if is_skipping => continue,
                Ok(None) => Ok(Some(format!("UNKNOWN {:?} is not a command", excerpt(name)))),
                answer => {
                    is_skipping = false;
                    answer
                }
            },
        };
        if let Some(answer) = answer.unwrap_or_else(|error| Some(format!("ERROR {error:#}"))) {
            writeln!(io::stdout(), "{answer}")?;
        }
    }
    Ok(())
}
