//! Where positions and games come from: the command line, a file or a pipe.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;
use inarow::notation::{LineFormat, Reader, RecordFormat, Records, Setup};

use super::{
    Progress,
    item::Item,
    splitter::{CHUNK, Splitter},
};

/// A file of positions or games.
#[derive(clap::Args)]
pub struct FileArgs {
    /// Read one position a line, or game records; - is standard input
    #[arg(long)]
    pub file: Option<PathBuf>,
    /// What the file holds [default: records if its extension or its start says so, or else lines]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    pub from: Option<Source>,
}

/// The formats of a file.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Source {
    /// One position a line, in any form
    Lines,
    /// Connect Four moves, then an optional score, which is ignored
    Pons,
    /// Rows of the UCI tic-tac-toe or connect-4 set
    Uci,
    /// Piskvork's records, as Gomocup publishes them
    Psq,
    /// Smart Game Format
    Sgf,
    /// PlayOK's records
    Pgn,
}

/// How much of the input a subcommand keeps.
#[derive(Clone, Copy)]
pub struct Keep {
    /// The most bytes of a line.
    pub line: usize,
    /// Whether a game keeps its variations and comments.
    pub trees: bool,
}

impl Keep {
    /// Far more than any position that can be searched, and little beside `--memory`.
    pub const POSITIONS: Keep = Keep { line: 1 << 20, trees: false };
}

impl FileArgs {
    /// The reader of each line.
    pub fn reader(&self, setup: Setup) -> anyhow::Result<Reader> {
        let format = match self.from {
            Some(Source::Pons) => LineFormat::Pons,
            Some(Source::Uci) => LineFormat::Uci,
            _ => LineFormat::Lines,
        };
        Ok(Reader::new(setup, format)?)
    }

    /// Hands over the file's lines or games, in batches of those that have arrived, or with no file
    /// the `argument`. It never waits to fill a batch.
    pub fn for_each_batch(
        &self,
        argument: Option<&str>,
        setup: &Setup,
        keep: Keep,
        progress: &Progress,
        mut answer: impl FnMut(&[Item]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Some(path) = &self.file else {
            return answer(&[Item::argument(argument.unwrap_or(""), self.from)]);
        };
        let name = || path.display().to_string();
        let (mut source, total) = progress.paused(|| open(path)).with_context(name)?;
        if let Some(format) = self.record_format(path, source.fill_buf().with_context(name)?) {
            let games = Records::new(setup, Some(format), source).with_context(name)?;
            let mut games = if keep.trees { games } else { games.main_lines_only() };
            while let Some(game) = match total {
                Some(_) => games.next(),
                None => progress.paused(|| games.next()),
            } {
                answer(&[Item::game(game, total.map(|total| (games.bytes_read(), total)))])?;
            }
            return Ok(());
        }
        let mut splitter = Splitter::new(keep.line, total);
        loop {
            if total.is_none() {
                progress.paused(|| source.fill_buf().map(drop)).with_context(name)?;
            }
            let chunk = source.fill_buf().with_context(name)?;
            if chunk.is_empty() {
                return answer(splitter.finish().as_slice());
            }
            let (lines, used) = splitter.split(chunk);
            answer(&lines)?;
            source.consume(used);
        }
    }

    fn record_format(&self, path: &Path, start: &[u8]) -> Option<RecordFormat> {
        match self.from {
            // PlayOK's downloads are named `.txt`.
            None => RecordFormat::of_start(start).or_else(|| RecordFormat::of_path(path)),
            Some(Source::Psq) => Some(RecordFormat::Psq),
            Some(Source::Sgf) => Some(RecordFormat::Sgf),
            Some(Source::Pgn) => Some(RecordFormat::Pgn),
            Some(Source::Lines | Source::Pons | Source::Uci) => None,
        }
    }
}

/// Opens a file as UTF-8 text, and gives its length if it has one.
fn open(path: &Path) -> io::Result<(Box<dyn BufRead>, Option<u64>)> {
    let (source, total): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        (Box::new(file), metadata.is_file().then_some(metadata.len()))
    };
    let mut source = BufReader::with_capacity(CHUNK, source);
    // The decoder waits for three bytes, which would stall a conversation that opens with `4\n`.
    if source.fill_buf()?.first().is_none_or(u8::is_ascii) {
        return Ok((Box::new(source), total));
    }
    let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(source);
    Ok((Box::new(BufReader::with_capacity(CHUNK, decoder)), total))
}
