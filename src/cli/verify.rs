//! `inarow verify`.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, anyhow, ensure};
use inarow::{
    Outcome,
    notation::Columns,
    proof::{self, Theorem, VerifyError},
    report::{outcome_words, status_words},
    search::{Length, Value},
};
use serde::Serialize;

use crate::cli::common::{Ending, Format, Output, Progress, RecordWriter, parse_seconds, usage};

#[derive(clap::Args)]
pub struct Args {
    /// The proof; - is standard input
    file: PathBuf,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Also write the strategy of a win in gomoku, to a name that ends in .sgf or .lib
    #[arg(long, value_name = "FILE")]
    strategy: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    valid: bool,
    #[serde(flatten)]
    theorem: Option<&'a Theorem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub fn run(args: Args) -> Ending {
    let export = args.strategy.as_deref().map(|path| {
        ensure!(args.file.is_file(), usage("--strategy needs the proof in a file"));
        Ok((RecordWriter::for_file(path)?, Output::new(path, &[("the proof", Some(&args.file))])?))
    });
    let (export, checked) = (export.transpose()?, check(&args));
    let answer = match (args.format, &checked) {
        (Format::Json, _) => {
            let error = checked.as_ref().err().map(|error| format!("{error:#}"));
            let report = Report { valid: checked.is_ok(), theorem: checked.as_ref().ok(), error };
            serde_json::to_string(&report)? + "\n"
        }
        (Format::Text, Ok(theorem)) => theorem_text(theorem) + "The proof is valid.\n",
        (Format::Text, Err(_)) => String::new(),
    };
    let written = io::stdout().write_all(answer.as_bytes());
    // An invalid proof must fail even where nobody reads the answer.
    checked?;
    written?;
    if let Some((mut writer, output)) = export {
        let game = proof::strategy(File::open(&args.file)?)?;
        let game = game.context(
            "only a win in five in a row, on a bounded board, has a strategy of moves and replies",
        )?;
        output.write(|file| writer.add(&game, file).and_then(|()| writer.finish(None, file)))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn check(args: &Args) -> anyhow::Result<Theorem> {
    let name = args.file.display();
    let file: Box<dyn Read> = match args.file.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(&args.file).with_context(|| format!("cannot read {name}"))?),
    };
    let _progress = Progress::start(|| "Checking the proof (--time-limit bounds it)".into());
    proof::verify_within(file, args.time_limit.unwrap_or(Duration::MAX)).map_err(
        |error| match error {
            VerifyError::Stopped { .. } => anyhow!("{name} is not wholly checked: {error}"),
            _ => anyhow!("{name} is not a valid proof: {error}"),
        },
    )
}

/// The game, the board and what is proved about it.
pub fn theorem_text(Theorem { position, value, steps, .. }: &Theorem) -> String {
    let outcome = match value {
        Value::Win => Outcome::Win(Length::Unmeasured),
        Value::Draw => Outcome::Draw,
        Value::Loss => Outcome::Loss(Length::Unmeasured),
    };
    // The empty window of the unbounded board shows nothing.
    let is_drawn = !position.game().is_unbounded() || position.ply() > 0;
    format!(
        "{}\n{}{}\nWith perfect play: {}. Steps in the proof: {steps}.\n",
        position.game(),
        if is_drawn { Columns::FromOne.draw(position.board(), &[]) } else { String::new() },
        status_words(position),
        outcome_words(position.to_move(), outcome),
    )
}
