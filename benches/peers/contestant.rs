//! A solver that runs as a command: moves in, one line each; the moves and a score out.

use std::{
    io::{self, BufWriter, Seek, Write},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use inarow::{Game, Position, Query, Solver};

use crate::set::{Set, score};

/// The argument that makes the benchmark's own program act as the crate `connect-four-ai`.
pub const AS_CRATE: &str = "--as-connect-four-ai";

/// The same for inarow's library.
pub const AS_LIBRARY: &str = "--as-library";
/// In a command, this stands for the size of the board.
pub const SIZE: &str = "{size}";

#[derive(Clone)]
pub struct Contestant {
    pub name: String,
    pub command: Vec<String>,
}

impl Contestant {
    pub fn new(name: &str, command: &[&str]) -> Contestant {
        Contestant { name: name.into(), command: command.iter().map(|&word| word.into()).collect() }
    }

    /// Reads `NAME=COMMAND`. The command is split at spaces; no shell is involved.
    pub fn parse(text: &str) -> Result<Contestant> {
        let (name, command) = text.split_once('=').context("expected NAME=COMMAND")?;
        ensure!(!command.trim().is_empty(), "the command is empty");
        Ok(Contestant::new(name, &command.split_whitespace().collect::<Vec<_>>()))
    }

    /// A command that is not told the size knows only 7x6.
    pub fn takes(&self, set: &Set) -> bool {
        set.size == "7x6" || self.command.iter().any(|word| word.contains(SIZE))
    }

    /// The time for a whole set, start-up included: the best of up to 15 runs within two seconds.
    pub fn time(&self, set: &mut Set) -> Result<Duration> {
        let mut times = Vec::new();
        while times.len() < 15 && times.iter().sum::<Duration>() < Duration::from_secs(2) {
            times.push(self.run(set).with_context(|| format!("{} on {}", self.name, set.name))?);
        }
        times.into_iter().min().context("no run")
    }

    fn run(&self, set: &mut Set) -> Result<Duration> {
        let mut input = tempfile::tempfile()?;
        input.write_all(
            set.cases.iter().flat_map(|(moves, _)| [moves, "\n"]).collect::<String>().as_bytes(),
        )?;
        input.rewind()?;
        let started = Instant::now();
        let mut words = self.command.iter().map(|word| word.replace(SIZE, &set.size));
        let output = Command::new(words.next().context("the command is empty")?)
            .args(words)
            .stdin(input)
            .stderr(Stdio::null())
            .output()?;
        let time = started.elapsed();

        ensure!(output.status.success(), "it ended with {}", output.status);
        let text = String::from_utf8(output.stdout)?;
        ensure!(
            text.lines().count() == set.cases.len(),
            "it gave {} answers",
            text.lines().count()
        );
        for (line, (moves, score)) in text.lines().zip(&mut set.cases) {
            let answer =
                line.strip_prefix(moves.as_str()).and_then(|rest| rest.split_whitespace().next());
            let score = score.get_or_insert_with(|| answer.unwrap_or_default().into());
            ensure!(answer == Some(score), "{moves:?} scores {score}, but it printed {line:?}");
        }
        Ok(time)
    }
}

/// Answers standard input with the crate `connect-four-ai`, without its book.
pub fn act_as_crate() -> Result<()> {
    let (mut solver, mut output) = (connect_four_ai::Solver::empty(), BufWriter::new(io::stdout()));
    for moves in io::stdin().lines() {
        let moves = moves?;
        writeln!(
            output,
            "{moves} {}",
            solver.solve(&connect_four_ai::Position::from_moves(&moves)?)
        )?;
    }
    Ok(output.flush()?)
}

/// Answers standard input with the library, for a board that is too wide for `--format pons`.
pub fn act_as_library(size: &str, threads: &str, memory: &str) -> Result<()> {
    let (width, height) = size.split_once('x').context("expected WxH")?;
    let game = Game::connect4(width.parse()?, height.parse()?, 4)?;
    let memory = parse_size::Config::new().with_binary().parse_size(memory)?;
    let mut solver = Solver::new().with_threads(threads.parse()?).with_memory(memory.try_into()?);
    for moves in io::stdin().lines() {
        let (moves, mut position) = (moves?, Position::start(game.clone()));
        for column in moves.bytes() {
            position.play(position.landing_cell(usize::from(column - b'1'))?)?;
        }
        let outcome = solver.solve(&position, &Query::new())?.outcome;
        let last_ply = outcome.plies().map(|plies| (position.ply() + plies) as i32);
        println!("{moves} {}", score(game.cells() as i32, position.ply() as i32, last_ply));
    }
    Ok(())
}
