//! `inarow check`.

use std::io::{self, IsTerminal, Write};

use inarow::{
    Board,
    notation::Reader,
    report::{CheckReport, Win, check_text, win_words},
    search::Monitor,
};

use crate::cli::common::{
    Answers, Ending, Format, GameArgs, InputArgs, Line, Progress, parse_threads,
};

/// The longest line: room for the largest board as a list of numbers.
const MAX_LINE: usize = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    input: InputArgs,
    /// Give every winning line, not only each winner's first
    #[arg(long)]
    all: bool,
    /// How to write the answers
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Threads to scan a large board with [default: every core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<usize>,
}

pub fn run(args: Args) -> Ending {
    let mut reader = args.input.reader(args.game.setup()?)?;
    if let Some(threads) = args.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    }
    // A stream of lines on the terminal is its own sign of life, and a display would cut into it.
    let progress = match args.all && io::stdout().is_terminal() {
        true => Progress::default(),
        false => Progress::start(|| "Checking for winning lines".into()),
    };
    let mut answers = match args.all || args.input.file.is_some() {
        true => Answers::streaming(&progress, Monitor::new()),
        false => Answers::new(&progress),
    };
    args.input.for_each_batch(MAX_LINE, &progress, |lines| {
        for line in lines {
            args.answer(line, &mut reader, &mut answers)?;
            answers.reached(line);
        }
        Ok(answers.flush()?)
    })?;
    Ok(answers.exit_code())
}

impl Args {
    fn answer(&self, line: &Line, reader: &mut Reader, answers: &mut Answers) -> io::Result<()> {
        match line.read(reader) {
            None => Ok(()),
            Some((text, Ok(board))) => self.report(line, text, &board.into_board(), answers),
            Some((text, Err(error))) => {
                let report = answers.refuse(line, text, &error)?;
                if self.format == Format::Json { answers.json(&report) } else { Ok(()) }
            }
        }
    }

    fn report(&self, line: &Line, text: &str, board: &Board, out: &mut Answers) -> io::Result<()> {
        match (self.format, self.all) {
            (Format::Json, false) => out.json(&CheckReport::new(text, board)),
            (Format::Json, true) => {
                serde_json::to_writer(&mut *out, &CheckReport::streaming(text, board))?;
                writeln!(out)
            }
            (Format::Text, false) => out.text(line, &check_text(board, &Win::firsts(board))),
            (Format::Text, true) => {
                let mut wins = Win::all(board);
                out.text(line, &check_text(board, wins.next().as_slice()))?;
                wins.try_for_each(|win| writeln!(out, "{}", win_words(board.game(), &win)))
            }
        }
    }
}
