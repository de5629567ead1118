//! Groups of arguments that several subcommands take.

use std::{
    fs::File,
    io::Read,
    num::NonZero,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::Duration,
};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use encoding_rs_io::DecodeReaderBytes;
use inarow::{
    Game, Kind, Player, Query, Solver,
    notation::{self, Columns, Setup, Size},
    opening::OpeningRule,
    rules::Rule,
    search::Book,
};
use inarow_machine::memory::{THREAD_RESERVE, reserve};

use super::usage;

/// The most bytes that a `--lines` file may have.
const MAX_LINES_FILE: usize = 16 << 20;

/// Who an answer is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One object a line
    Json,
}

/// Which game is played.
#[derive(clap::Args)]
pub struct GameArgs {
    /// The game
    #[arg(value_name = "GAME", value_parser = OneOf("game", Kind::ALL, Kind::name))]
    kind: Kind,
    /// The board: WIDTHxHEIGHT, N cells for skip and custom, or unbounded for a proof of gomoku
    #[arg(long, value_parser = notation::parse_size, help_heading = "Game")]
    size: Option<Size>,
    /// How many markers make a line
    #[arg(short, help_heading = "Game")]
    k: Option<usize>,
    /// Who moves first [default: O in tictactoe, otherwise X]
    #[arg(long, value_name = "X|O", value_parser = notation::parse_player, help_heading = "Game")]
    first: Option<Player>,
    /// Count only the first player's lines; the second player wins a full board
    #[arg(long, help_heading = "Game")]
    maker_breaker: bool,
    /// The winning lines of a custom game: one a row, as cell numbers from 0
    #[arg(long, value_name = "FILE", help_heading = "Game")]
    pub lines: Option<PathBuf>,
    /// What wins in gomoku [default: a record's own rule, or else freestyle]
    #[arg(long, value_parser = OneOf("rule set", Rule::ALL, Rule::name))]
    #[arg(help_heading = "Game")]
    rule: Option<Rule>,
    /// Take a diagram as a set-up: any counts are allowed, and this side moves
    #[arg(long, value_name = "X|O", value_parser = notation::parse_player, help_heading = "Game")]
    to_move: Option<Player>,
    /// The number of Connect Four's first column, in the input and the answers [default: 1]
    #[arg(long, value_name = "0|1", value_parser = notation::parse_columns, help_heading = "Game")]
    columns_from: Option<Columns>,
}

impl GameArgs {
    /// The game as described, with settings that go together.
    pub fn setup(&self) -> anyhow::Result<Setup> {
        self.setup_in(usize::MAX)
    }

    /// The same for a search, of whose memory a custom game's lines may take half.
    pub fn setup_for(&self, search: &SearchArgs) -> anyhow::Result<Setup> {
        self.setup_in(search.memory.unwrap_or(Solver::DEFAULT_MEMORY) / 2)
    }

    fn setup_in(&self, memory: usize) -> anyhow::Result<Setup> {
        let read =
            |path: &Path| read_lines(path, memory).with_context(|| path.display().to_string());
        let setup = Setup::new(self.kind)
            .with_size(self.size)
            .with_k(self.k)
            .with_first(self.first)
            .with_maker_breaker(self.maker_breaker)
            .with_lines(self.lines.as_deref().map(read).transpose()?)
            .with_rule(self.rule)
            .with_to_move(self.to_move)
            .with_columns(self.columns_from.unwrap_or_default());
        setup.validate()?;
        Ok(setup)
    }
}

/// Under which rule a game of gomoku begins.
#[derive(clap::Args)]
pub struct OpeningArgs {
    /// The opening rule, which brings its usual rule set [default: a record's own, or else none]
    #[arg(long, value_name = "RULE", help_heading = "Game")]
    #[arg(value_parser = OneOf("opening rule", OpeningRule::ALL, OpeningRule::name))]
    pub opening: Option<OpeningRule>,
}

impl OpeningArgs {
    /// The game under that rule.
    pub fn add_to(&self, setup: Setup) -> anyhow::Result<Setup> {
        let setup = setup.with_opening(self.opening);
        setup.validate()?;
        Ok(setup)
    }
}

fn read_lines(path: &Path, memory: usize) -> anyhow::Result<Vec<Vec<usize>>> {
    let (mut bytes, limit) = (Vec::new(), MAX_LINES_FILE.min(memory));
    DecodeReaderBytes::new(File::open(path)?).take(limit as u64 + 1).read_to_end(&mut bytes)?;
    let remedy = if limit < MAX_LINES_FILE { ", which is half of --memory" } else { "" };
    ensure!(
        bytes.len() <= limit,
        usage(format!("it is past the limit of {} MiB{remedy}", limit >> 20))
    );
    Ok(notation::parse_lines_within(&String::from_utf8_lossy(&bytes), memory)?)
}

/// Reads a name as the library does: what it is, its values and their names. It offers those to
/// help and completions.
#[derive(Clone)]
pub struct OneOf<T: 'static>(pub &'static str, pub &'static [T], pub fn(T) -> &'static str);

impl<T: Copy + Send + Sync> TypedValueParser for OneOf<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<T, clap::Error> {
        let OneOf(noun, values, name) = *self;
        StringValueParser::new()
            .try_map(move |text| notation::parse_name(noun, values, name, &text))
            .parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.1.iter().map(|&value| PossibleValue::new(self.2(value)))))
    }
}

/// What a search may use.
#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Threads to search with [default: every core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<usize>,
    /// The most memory that the process may use, such as 256M or 4G [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<usize>,
    /// Search every position, with no opening book
    #[arg(long)]
    pub no_book: bool,
    /// Use this opening book, made by `inarow book`
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    pub book: Option<PathBuf>,
    /// Stop the search of each position after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,
}

impl SearchArgs {
    /// The solver. If the `game` is known, a book of another game is refused.
    pub fn solver(&self, game: Option<&Game>) -> anyhow::Result<Solver> {
        let memory = self.memory.unwrap_or(Solver::DEFAULT_MEMORY);
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        // Unasked, threads take no more than a quarter of the memory.
        let threads =
            self.threads.unwrap_or_else(|| cores().min(memory / 4 / THREAD_RESERVE)).max(1);
        let (book, book_bytes) = self.load_book(game)?;
        let lines_bytes = game.and_then(Game::listed_lines).map_or(0, notation::memory_for_lines);
        let reserve = reserve(threads) + book_bytes + lines_bytes;
        let least = reserve + Solver::MIN_MEMORY;
        if memory < least {
            let least = least.div_ceil(1 << 20);
            return Err(usage(format!(
                "--memory bounds the whole process, which needs at least {least}M, not {memory} bytes"
            )));
        }
        Ok(self.solver_of(memory - reserve, threads, book))
    }

    /// The book that was named, and the bytes that it takes.
    pub fn load_book(&self, game: Option<&Game>) -> anyhow::Result<(Option<Arc<Book>>, usize)> {
        let Some(path) = &self.book else { return Ok((None, 0)) };
        let name = || path.display().to_string();
        let book = Book::load(path).with_context(name)?;
        game.map(|game| book.check_game(game).map_err(usage)).transpose().with_context(name)?;
        Ok((Some(book.into()), path.metadata()?.len() as usize))
    }

    /// A solver with so many `bytes` and `threads`, and that `book`.
    pub fn solver_of(&self, bytes: usize, threads: usize, book: Option<Arc<Book>>) -> Solver {
        let solver = Solver::new().with_threads(threads).with_memory(bytes);
        match book {
            Some(book) => solver.with_book(book),
            None if self.no_book => solver.without_book(),
            None => solver,
        }
    }

    /// A query with the time limit.
    pub fn query(&self) -> Query {
        Query::new().time_limit(self.time_limit)
    }
}

/// Reads a number of threads.
pub fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|n| (1..=Solver::MAX_THREADS).contains(n));
    threads.ok_or_else(|| format!("give a whole number from 1 to {}", Solver::MAX_THREADS))
}

/// Reads a number of bytes, where K, M and G are powers of 1024.
pub fn parse_memory(text: &str) -> Result<usize, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    let bytes = bytes.map_err(|error| format!("{error}; give a size such as 256M or 4G"))?;
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// Reads a time in seconds.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    match text.strip_suffix('s').unwrap_or(text).parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("give a number of seconds from 0, such as 10 or 0.5".into()),
    }
}
