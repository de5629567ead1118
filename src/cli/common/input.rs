//! Where positions come from: the command line, a file or a pipe.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    mem,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;
use inarow::notation::{LineFormat, Reader, Setup, Unchecked, excerpt};

use super::Progress;

/// The most bytes taken in one read.
const CHUNK: usize = 64 << 10;
/// The most lines handed over at once, which bounds the memory for their positions.
const BATCH: usize = 1024;

/// The position when none is given.
const START: &str = "start";

/// Which positions to answer.
#[derive(clap::Args)]
pub struct InputArgs {
    /// A diagram (X.O/.X./..O), numbers ([1,0,2]) or moves (4453, "b2 a1") [default: start]
    position: Option<String>,
    /// Read one position a line; - is standard input
    #[arg(long, conflicts_with = "position")]
    pub file: Option<PathBuf>,
    /// What each line holds
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    pub from: Source,
}

/// The formats of a line.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Source {
    /// One position, in any form
    #[default]
    Lines,
    /// Connect Four moves, then an optional score, which is ignored
    Pons,
    /// A row of the UCI tic-tac-toe or connect-4 set
    Uci,
}

/// A line of input.
pub struct Line<'a> {
    /// Its number in the file. The command line's position has none.
    pub number: Option<u64>,
    /// Its text or, if it is too long, the start of that.
    pub text: Cow<'a, str>,
    /// The limit in bytes that it is past, if any.
    past: Option<usize>,
    /// The bytes up to its end and in all, in a file of known length.
    pub progress: Option<(u64, u64)>,
}

impl Line<'_> {
    /// The position as it is written and what that says, if the line should hold one.
    pub fn read(&self, reader: &mut Reader) -> Option<(&str, anyhow::Result<Unchecked>)> {
        if let Some(limit) = self.past {
            let error = anyhow!("the line is past the limit of {} MiB", limit >> 20);
            return Some((&self.text, Err(error)));
        }
        match (self.number, reader.read(&self.text)) {
            (None, _) if self.text.trim() == START => {
                Some((START, reader.setup().read(START).map_err(Into::into)))
            }
            (None, None) => Some((&self.text, Err(anyhow!("{:?} is not a position", self.text)))),
            (_, entry) => entry.map(|entry| (entry.text, entry.board.map_err(Into::into))),
        }
    }
}

impl InputArgs {
    /// The reader of each line.
    pub fn reader(&self, setup: Setup) -> anyhow::Result<Reader> {
        let format = match self.from {
            Source::Lines => LineFormat::Lines,
            Source::Pons => LineFormat::Pons,
            Source::Uci => LineFormat::Uci,
        };
        Ok(Reader::new(setup, format)?)
    }

    /// Hands over the lines, in batches of those that have arrived. It never waits to fill a batch.
    /// No more than `limit` bytes of a line are kept.
    pub fn for_each_batch(
        &self,
        limit: usize,
        progress: &Progress,
        mut answer: impl FnMut(&[Line]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Some(path) = &self.file else {
            let text = self.position.as_deref().filter(|text| !text.trim().is_empty());
            let text = text.unwrap_or(START).into();
            return answer(&[Line { number: None, text, past: None, progress: None }]);
        };
        let name = || path.display().to_string();
        let (mut source, total) = progress.paused(|| open(path)).with_context(name)?;
        let mut splitter = Splitter { limit, total, ..Splitter::default() };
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

/// Cuts chunks of bytes into lines, which end at LF, CRLF or CR.
#[derive(Default)]
struct Splitter {
    limit: usize,
    total: Option<u64>,
    lines: u64,
    bytes: u64,
    /// The start of a line whose end has not arrived.
    partial: Vec<u8>,
    /// Whether the rest of a line that is too long is being dropped.
    dropping: bool,
    after_cr: bool,
}

impl Splitter {
    /// The lines that end in `chunk`, up to a batch of them, and how many bytes were used.
    fn split<'a>(&mut self, chunk: &'a [u8]) -> (Vec<Line<'a>>, usize) {
        let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let (mut lines, mut used) = (Vec::new(), 0);
        for piece in chunk.split_inclusive(is_end) {
            if lines.len() == BATCH {
                break;
            }
            used += piece.len();
            self.bytes += piece.len() as u64;
            if mem::replace(&mut self.after_cr, piece.ends_with(b"\r")) && piece == b"\n" {
                continue;
            }
            let ends = piece.last().is_some_and(is_end);
            lines.extend(self.add(&piece[..piece.len() - usize::from(ends)], ends));
        }
        (lines, used)
    }

    /// The last line, if it has no line break.
    fn finish(&mut self) -> Option<Line<'static>> {
        if self.partial.is_empty() { None } else { self.add(&[], true) }
    }

    fn add<'a>(&mut self, bytes: &'a [u8], ends: bool) -> Option<Line<'a>> {
        if self.dropping {
            self.dropping = !ends;
            return None;
        }
        if ends && self.partial.is_empty() {
            return Some(self.line(text_of(bytes), None));
        }
        self.partial.extend_from_slice(bytes);
        if self.partial.len() > self.limit {
            self.dropping = !ends;
            let start = excerpt(&text_of(&mem::take(&mut self.partial)[..CHUNK])).into_owned();
            return Some(self.line(start.into(), Some(self.limit)));
        }
        let whole = ends.then(|| mem::take(&mut self.partial))?;
        let text = String::from_utf8(whole).unwrap_or_else(|e| text_of(e.as_bytes()).into_owned());
        Some(self.line(text.into(), None))
    }

    fn line<'a>(&mut self, text: Cow<'a, str>, past: Option<usize>) -> Line<'a> {
        self.lines += 1;
        let progress = self.total.map(|total| (self.bytes, total));
        Line { number: Some(self.lines), text, past, progress }
    }
}

/// Bytes that are not UTF-8 become U+FFFD, which the notation then refuses with its place.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    // The strict test is several times as fast.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}
