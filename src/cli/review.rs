//! `inarow review`, and the report that the terminal game and the page share with it.

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::ensure;
use inarow::{
    Cell, Game, Outcome, Player, Position,
    notation::{self, Record, Setup, move_name},
    play::{self, Analyst, Fault, Mistake, Review},
    report::{self, OutcomeReport, Win, outcome_words},
    search::Monitor,
};
use serde::Serialize;

use crate::cli::common::{Ending, Format, GameArgs, Progress, SearchArgs, usage};

/// The time for each position unless told otherwise. What easy ones leave goes to the hard ones.
const TIME_PER_POSITION: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.help(
    "The search time for each position, on average [default: 1]"
)))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The moves of the game, such as 4453 or "b2 a1 c3"
    #[arg(required = true)]
    moves: Vec<String>,
    /// The position in which the moves began [default: the empty board]
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    start: Option<String>,
    /// How to write the review
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> Ending {
    let (setup, text) = (args.game.setup()?, args.moves.join(" "));
    let (start, moves) = match &args.start {
        Some(start) => {
            let start = read_game(&setup, start)?.end;
            let names = text.split(|c: char| c.is_whitespace() || c == ',');
            let moves = play_named(&mut start.clone(), names.filter(|name| !name.is_empty()))?;
            (start, moves)
        }
        None => read_game(&setup, &text).map(|record| (record.start, record.moves))?,
    };
    ensure!(
        !moves.is_empty() || start.ply() == 0 || args.start.is_some(),
        "a diagram does not say in which order the moves were made: give the moves"
    );
    let each = args.search.time_limit.unwrap_or(TIME_PER_POSITION);
    let (mut solver, monitor) = (args.search.solver(Some(start.game()))?, Monitor::new());
    let progress = Progress::search(&monitor);
    let review = Analyst::new(&mut solver)
        .with_time_limit(each.saturating_mul(moves.len() as u32 + 1))
        .with_monitor(monitor)
        .review(&start, &moves, |review| {
            let proved = review.outcomes.iter().filter(|outcome| outcome.value().is_some());
            progress.set_steps(proved.count() as u64, review.outcomes.len() as u64);
        })?;
    drop(progress);

    let report = ReviewReport::new(&start, &moves, &review);
    let mut out = io::stdout().lock();
    match args.format {
        Format::Json => writeln!(out, "{}", serde_json::to_string(&report)?)?,
        Format::Text => {
            let mut end = start.clone();
            moves.iter().try_for_each(|&cell| end.play(cell))?;
            write!(out, "{}", report::check_text(end.board(), &Win::firsts(end.board())))?;
            writeln!(out, "\n{}", report.lines().join("\n"))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads a position with its moves, and refuses a game too large to play before it costs anything.
pub fn read_game(setup: &Setup, text: &str) -> anyhow::Result<Record> {
    play::supports(setup.read(text)?.game()).map_err(usage)?;
    Ok(setup.record(text)?)
}

/// Plays moves by name, and gives their cells.
pub fn play_named(
    position: &mut Position,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> anyhow::Result<Vec<Cell>> {
    let play = |name: &str, position: &mut Position| {
        let cell = notation::parse_move(position, name)?;
        position.play(cell)?;
        Ok(cell)
    };
    names.into_iter().map(|name| play(name.as_ref(), position)).collect()
}

/// A move as it is named in a sentence.
pub fn move_words(game: &Game, cell: Cell) -> String {
    let noun = match (game.has_gravity(), game.is_grid()) {
        (true, _) => "column ",
        (false, true) => "",
        (false, false) => "cell ",
    };
    format!("{noun}{}", move_name(game, cell))
}

/// An outcome for one player, in fields and in words.
#[derive(Clone, Serialize)]
pub struct Verdict {
    #[serde(flatten)]
    outcome: OutcomeReport,
    winner: Option<Player>,
    text: String,
}

impl Verdict {
    pub fn new(player: Player, outcome: Outcome) -> Verdict {
        let winner = match outcome {
            Outcome::Win(_) => Some(player),
            Outcome::Loss(_) => Some(player.other()),
            Outcome::Draw | Outcome::Unknown => None,
        };
        Verdict { outcome: outcome.into(), winner, text: outcome_words(player, outcome) }
    }
}

/// A review with its moves named.
#[derive(Serialize)]
pub struct ReviewReport {
    moves: Vec<String>,
    positions: Vec<Verdict>,
    mistakes: Vec<MistakeReport>,
    complete: bool,
}

#[derive(Serialize)]
struct MistakeReport {
    /// The move's place in `moves`, from 1.
    number: usize,
    player: Player,
    #[serde(rename = "move")]
    name: String,
    fault: Fault,
    before: Verdict,
    after: Verdict,
    better: String,
    better_is_proved: bool,
    text: String,
}

impl ReviewReport {
    pub fn new(start: &Position, moves: &[Cell], review: &Review) -> ReviewReport {
        let game = start.game();
        let turns = [start.to_move(), start.to_move().other()].into_iter().cycle();
        ReviewReport {
            moves: moves.iter().map(|&cell| move_name(game, cell)).collect(),
            positions: turns.zip(&review.outcomes).map(|(p, &o)| Verdict::new(p, o)).collect(),
            mistakes: review.mistakes.iter().map(|m| MistakeReport::new(game, m)).collect(),
            complete: review.complete,
        }
    }

    /// The review for people, a paragraph to a line.
    pub fn lines(&self) -> Vec<String> {
        let unknown = self.positions.iter().filter(|p| p.outcome.value.is_none()).count();
        let mut lines = Vec::new();
        if self.positions[0].outcome.value.is_some() {
            lines.push(format!("With perfect play from the start: {}.", self.positions[0].text));
        }
        lines.extend(self.mistakes.iter().map(|m| format!("Move {}: {}", m.number, m.text)));
        match (unknown, self.mistakes.is_empty()) {
            (0, true) => lines.push("No move changed the result.".into()),
            (0, false) => {}
            _ => lines.push(format!(
                "{unknown} of {} positions were not solved in time, so mistakes there may be missed.",
                self.positions.len()
            )),
        }
        lines
    }
}

impl MistakeReport {
    fn new(game: &Game, mistake: &Mistake) -> MistakeReport {
        let &Mistake { index, player, played, fault, before, after, better, .. } = mistake;
        let harm = match (fault, before) {
            (Fault::Blunder, Outcome::Draw) => "threw away the draw",
            (Fault::Blunder, _) => "threw away the win",
            (Fault::Slip, _) => "let a quick win slip",
            (_, Outcome::Unknown) => "may have lost the game",
            _ => "may have lost the win",
        };
        let (before, after) = (Verdict::new(player, before), Verdict::new(player, after));
        let instead = move_words(game, better.cell());
        let advice = match better.proved() {
            Some(_) => format!("Better was {instead} ({})", before.text),
            None => format!("A guess at better: {instead} (not proved)"),
        };
        let text = format!(
            "{player} {harm} with {} ({}). {advice}.",
            move_words(game, played),
            after.text
        );
        MistakeReport {
            number: index + 1,
            player,
            name: move_name(game, played),
            fault,
            before,
            after,
            better: move_name(game, better.cell()),
            better_is_proved: better.proved().is_some(),
            text,
        }
    }
}
