//! A running program that speaks the Gomocup protocol.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use inarow_rules::{Cell, Game, Rule};

/// An engine that is silent for this long past its time has hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// What an engine may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub turn: Duration,
    pub game: Option<Duration>,
    pub nodes: Option<u64>,
}

pub struct Engine {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    allowance: Allowance,
    /// What is left of the time for the game.
    left: Option<Duration>,
    width: usize,
}

pub fn rule_number(rule: Rule) -> u128 {
    match rule {
        Rule::Standard => 1,
        Rule::Renju => 4,
        Rule::Caro6 => 8,
        Rule::Caro => 9,
        _ => 0,
    }
}

impl Engine {
    pub fn start(command: &str, allowance: Allowance) -> anyhow::Result<Engine> {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let words = words.with_context(|| format!("{command:?} is not a command"))?;
        let child = Command::new(&words[0])
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Ok(Engine { child, input, lines, allowance, left: None, width: 0 })
    }

    pub fn new_game(&mut self, game: &Game) -> anyhow::Result<()> {
        (self.left, self.width) = (self.allowance.game, game.width());
        let answer = self.ask(&format!("START {}", game.width()))?;
        ensure!(answer.starts_with("OK"), "the answer to START was {answer:?}");
        let settings = [
            ("rule", rule_number(game.rule())),
            ("timeout_match", self.left.unwrap_or_default().as_millis()),
            ("timeout_turn", self.allowance.turn.as_millis()),
            ("max_memory", 350 << 20),
        ];
        let nodes = self.allowance.nodes.map(|nodes| ("max_node", nodes.into()));
        let mut settings = settings.into_iter().chain(nodes);
        Ok(settings.try_for_each(|(key, value)| write!(self.input, "INFO {key} {value}\r\n"))?)
    }

    fn ask(&mut self, command: &str) -> anyhow::Result<String> {
        self.input.write_all(format!("{command}\r\n").as_bytes())?;
        loop {
            let line = self
                .lines
                .recv_timeout(self.allowance.turn + PATIENCE)
                .context("the engine gave no answer")?;
            if !["MESSAGE", "DEBUG"].iter().any(|chatter| line.starts_with(chatter))
                && !line.trim().is_empty()
            {
                return Ok(line.trim().into());
            }
        }
    }

    /// The engine's move after `moves`, and the time that it took. It is told the whole board if
    /// this `is_first`, and otherwise only the last move.
    pub fn reply(&mut self, moves: &[Cell], is_first: bool) -> anyhow::Result<(Cell, Duration)> {
        let point = |cell: &Cell| format!("{},{}", cell % self.width, cell / self.width);
        let command = match moves.last() {
            None => "BEGIN".into(),
            Some(last) if !is_first => format!("TURN {}", point(last)),
            Some(_) => {
                let stones = moves.iter().enumerate();
                let stones: String = stones
                    .map(|(index, cell)| {
                        format!("{},{}\r\n", point(cell), 1 + (moves.len() - index) % 2)
                    })
                    .collect();
                format!("BOARD\r\n{stones}DONE")
            }
        };
        let (started, left) =
            (Instant::now(), self.left.map_or(i32::MAX as u128, |l| l.as_millis()));
        let answer = self.ask(&format!("INFO time_left {left}\r\n{command}"))?;
        let left =
            self.left.map(|left| left.checked_sub(started.elapsed()).context("its time ran out"));
        self.left = left.transpose()?;
        let number =
            |text: &str| text.trim().parse::<usize>().ok().filter(|&number| number < self.width);
        let cell =
            answer.split_once(',').and_then(|(x, y)| Some(number(y)? * self.width + number(x)?));
        Ok((cell.with_context(|| format!("{answer:?} is not a move"))?, started.elapsed()))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
