//! `inarow solve`.

use std::{
    io::{self, Write},
    ops::ControlFlow,
    path::PathBuf,
};

use anyhow::ensure;
use inarow::{
    Kind, Position, Query, Solution, Solver,
    notation::{NotationError, Reader, Setup, excerpt},
    report::{SolveReport, pons_line, solve_text},
    search::Monitor,
};

use crate::cli::common::{
    Answers, Ending, GameArgs, InputArgs, Line, Progress, SearchArgs, Source, usage,
};

/// The longest line: far more than any position that can be solved, and little beside `--memory`.
const MAX_LINE: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    input: InputArgs,
    /// Find only who wins, not how soon, which is quicker
    #[arg(long)]
    weak: bool,
    /// Also give the result of each legal move
    #[arg(long)]
    all_moves: bool,
    /// Also give one perfect game from here to the end
    #[arg(long)]
    pv: bool,
    /// How to write the answers
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    search: SearchArgs,
    /// Save a long search's progress in this file, and resume from it
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    checkpoint: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For people
    #[default]
    Text,
    /// One object a line
    Json,
    /// The moves and a score, as Pascal Pons's Connect Four solver prints them
    Pons,
}

pub fn run(args: Args) -> Ending {
    let reader = args.input.reader(args.game.setup()?)?;
    if args.format == Format::Pons {
        args.check_pons_options(reader.setup())?;
    }
    // Without --size or a book, each diagram may bring a size of its own.
    let is_one_game = reader.setup().size().is_some() || args.search.book.is_some();
    let game = is_one_game.then(|| reader.setup().game()).transpose()?;
    game.as_ref().map(Solver::supports).transpose()?;
    let mut solver = args.search.solver(game.as_ref())?;
    let monitor = Monitor::new();
    let query = (args.search.query().monitor(monitor.clone()))
        .weak(args.weak)
        .all_moves(args.all_moves)
        .pv(args.pv)
        .checkpoint(args.checkpoint.clone());
    let progress = Progress::search(&monitor);
    let answers = match args.input.file {
        Some(_) => Answers::streaming(&progress, monitor),
        None => Answers::new(&progress),
    };
    let mut run = Run { args: &args, reader, answers };
    args.input.for_each_batch(MAX_LINE, &progress, |lines| {
        Ok(run.answer_batch(lines, &mut solver, &query)?)
    })?;
    // Freeing the open nodes of a long search one by one would take seconds past the time limit.
    std::mem::forget(solver);
    Ok(run.answers.exit_code())
}

impl Args {
    fn check_pons_options(&self, setup: &Setup) -> anyhow::Result<()> {
        let refusal = |why: &str| usage(format!("--format pons {why}"));
        ensure!(setup.kind() == Kind::Connect4, refusal("is only for connect4"));
        let game = setup.game()?;
        let width = game.width();
        ensure!(width <= 9, refusal(&format!("is for widths up to 9, not {width}")));
        ensure!(self.input.from != Source::Uci, refusal("needs moves, which a UCI row lacks"));
        ensure!(!self.pv, refusal("has no place for --pv"));
        let has_scores = self.weak || !game.is_maker_breaker();
        ensure!(has_scores, refusal("has no score for Breaker's win: add --weak"));
        Ok(())
    }
}

/// What a line of input comes to.
enum Job<'a> {
    /// The next position of the batch, written so.
    Solve(&'a str),
    Refuse(&'a str, anyhow::Error),
    Skip,
}

struct Run<'a> {
    args: &'a Args,
    reader: Reader,
    answers: Answers,
}

impl Run<'_> {
    fn answer_batch(
        &mut self,
        lines: &[Line],
        solver: &mut Solver,
        query: &Query,
    ) -> io::Result<()> {
        let mut positions = Vec::with_capacity(lines.len());
        let jobs: Vec<Job> = lines.iter().map(|line| self.job(line, &mut positions)).collect();
        let mut queue = lines.iter().zip(jobs);
        let mut next = self.next_to_solve(&mut queue);
        if !matches!(next, Ok(Some(_))) {
            return next.and_then(|_| self.answers.flush());
        }
        solver.solve_each(&positions, query, |index, result| {
            let Ok(Some((line, text))) = next else { return ControlFlow::Break(()) };
            self.answers.reached(line);
            let written = match result {
                Ok(solution) => self.report(line, text, &positions[index], &solution),
                Err(error) => self.refuse(line, text, &error.into()),
            };
            next = written.and_then(|()| self.next_to_solve(&mut queue));
            if next.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        next?;
        self.answers.flush()
    }

    fn job<'a>(&mut self, line: &'a Line, positions: &mut Vec<Position>) -> Job<'a> {
        let is_pons = self.args.format == Format::Pons;
        let (text, board) = match line.read(&mut self.reader) {
            Some(entry) => entry,
            None if is_pons && line.text.trim().is_empty() => {
                ("", self.reader.setup().read("").map_err(Into::into))
            }
            None => return Job::Skip,
        };
        let text = if is_pons && text.eq_ignore_ascii_case("start") { "" } else { text };
        let position = board.and_then(|board| {
            let is_writable = !is_pons || text.bytes().all(|byte| byte.is_ascii_digit());
            ensure!(is_writable, NotationError::NotRunTogether { found: excerpt(text).into() });
            Solver::supports(board.game())?;
            Ok(board.into_position()?)
        });
        match position.map(|position| positions.push(position)) {
            Ok(()) => Job::Solve(text),
            Err(error) => Job::Refuse(text, error),
        }
    }

    /// Answers the lines that need no search, up to the next that does.
    fn next_to_solve<'a>(
        &mut self,
        queue: &mut impl Iterator<Item = (&'a Line<'a>, Job<'a>)>,
    ) -> io::Result<Option<(&'a Line<'a>, &'a str)>> {
        for (line, job) in queue {
            match job {
                Job::Solve(text) => return Ok(Some((line, text))),
                Job::Refuse(text, error) => self.refuse(line, text, &error)?,
                Job::Skip if self.args.format == Format::Pons => writeln!(self.answers)?,
                Job::Skip => {}
            }
        }
        Ok(None)
    }

    fn refuse(&mut self, line: &Line, text: &str, error: &anyhow::Error) -> io::Result<()> {
        let report = self.answers.refuse(line, text, error)?;
        match self.args.format {
            Format::Text => Ok(()),
            Format::Json => self.answers.json(&report),
            Format::Pons => writeln!(self.answers),
        }
    }

    fn report(
        &mut self,
        line: &Line,
        text: &str,
        position: &Position,
        solution: &Solution,
    ) -> io::Result<()> {
        match self.args.format {
            Format::Json => self.answers.json(&SolveReport::new(text, position.game(), solution)),
            Format::Pons => {
                let line = pons_line(text, position, solution).unwrap_or_default() + "\n";
                self.answers.write_all(line.as_bytes())
            }
            Format::Text => {
                let mut answer = solve_text(position, solution);
                let (first, next) = (position.game().first(), solution.to_move);
                if self.reader.setup().first().is_none() && first == next && !position.is_over() {
                    let other = first.other();
                    answer += &format!(
                        "{first} is taken to be the first player; --first {other} changes that.\n"
                    );
                }
                self.answers.text(line, &answer)
            }
        }
    }
}
