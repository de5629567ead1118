//! Saves a long search's costlier answers, so that it can go on after a kill.
//!
//! The file is little-endian 64-bit words:
//!
//! | words | hold |
//! | --- | --- |
//! | 2 | the bytes `inarow-placement` |
//! | 2 | the version, 2; the bytes in the game's identity |
//! | as needed | that identity, as JSON padded with spaces |
//! | 1 + 5 W each | an [`Entry`] |
//! | 2 | all ones; the CRC-32 of all before it |
//!
//! W is the number of words in a set of cells. Version 1 names its game, which is freestyle, by W,
//! the number of lines and W words for each line.
//!
//! Entries are facts about the lines, so they serve any position of a positional game with them.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use flate2::{CrcReader, CrcWriter};

use super::{
    entry::{Entry, LEAST_COST},
    lines::Lines,
    table::Table,
};
use crate::{draft, host::Instant, rules::Game, search::SolveError};

const MAGIC: &[u8; 16] = b"inarow-placement";
const VERSION: u64 = 2;
const END: u64 = u64::MAX;
/// The least time between saves. A large table is saved less often.
const INTERVAL: Duration = Duration::from_secs(2);

/// A file that a table has been loaded from, and is saved to.
pub(super) struct Checkpoint {
    pub path: PathBuf,
    due: Instant,
}

impl Checkpoint {
    /// Loads the file, or creates it so that a bad path shows before the work is done.
    pub fn open<const W: usize>(
        path: &Path,
        lines: &Lines<W>,
        table: &Table<W>,
    ) -> Result<Checkpoint, SolveError> {
        let checkpoint = Checkpoint { path: path.into(), due: Instant::now() + INTERVAL };
        let opened = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => write(path, lines, table),
            Ok(file) if !file.is_file() => Err(invalid("it is not a file")),
            Ok(file) if file.len() == 0 => write(path, lines, table),
            // Nothing is believed until all of the file has been checked.
            _ => read(path, lines, drop).and_then(|()| read(path, lines, |e| table.settle(e))),
        };
        checkpoint.blame(opened).map(|()| checkpoint)
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn save<const W: usize>(
        &mut self,
        lines: &Lines<W>,
        table: &Table<W>,
    ) -> Result<(), SolveError> {
        let start = Instant::now();
        self.blame(write(&self.path, lines, table))?;
        self.due = Instant::now() + INTERVAL.max(start.elapsed() * 50);
        Ok(())
    }

    fn blame(&self, result: io::Result<()>) -> Result<(), SolveError> {
        result.map_err(|source| {
            let is_short = source.kind() == ErrorKind::UnexpectedEof;
            let source =
                if is_short { invalid("it is cut short, or is no checkpoint") } else { source };
            SolveError::Checkpoint { path: self.path.clone(), source }
        })
    }
}

fn invalid(why: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, why)
}

/// The game as version 1 names it.
fn game_words<const W: usize>(lines: &Lines<W>) -> impl Iterator<Item = u64> {
    [W as u64, lines.cells.len() as u64]
        .into_iter()
        .chain(lines.cells.iter().flat_map(|line| line.0))
}

fn write<const W: usize>(path: &Path, lines: &Lines<W>, table: &Table<W>) -> io::Result<()> {
    draft::replace(path, |file| {
        let mut out = CrcWriter::new(BufWriter::new(file));
        out.write_all(MAGIC)?;
        let mut identity = serde_json::to_vec(&lines.game)?;
        identity.resize(identity.len().next_multiple_of(8), b' ');
        out.write_all([VERSION, identity.len() as u64].map(u64::to_le_bytes).as_flattened())?;
        out.write_all(&identity)?;
        let mut put = |word: u64| out.write_all(&word.to_le_bytes());
        table.each(LEAST_COST, |words| words.iter().copied().try_for_each(&mut put))?;
        put(END)?;
        out.write_all(&u64::from(out.crc().sum()).to_le_bytes())?;
        out.flush()
    })
}

fn read<const W: usize>(
    path: &Path,
    lines: &Lines<W>,
    mut keep: impl FnMut(Entry<W>),
) -> io::Result<()> {
    let require = |holds: bool, why| if holds { Ok(()) } else { Err(invalid(why)) };
    let file = &mut CrcReader::new(BufReader::new(File::open(path)?));
    require(bytes(file)? == *MAGIC, "it is not a checkpoint of a game with free placement")?;
    match word(file)? {
        1 => {
            for expected in game_words(lines) {
                require(word(file)? == expected, "it belongs to another game")?;
            }
        }
        VERSION => {
            let length = word(file)?;
            let saved: Game = serde_json::from_reader(file.take(length))
                .map_err(|error| invalid(&format!("it names no game of this release: {error}")))?;
            let is_same = saved.is_positional()
                && saved.cells() == lines.board
                && saved.lines().eq(lines.game.lines());
            if !is_same {
                return Err(invalid(&format!("it belongs to another game: {saved}")));
            }
        }
        _ => return Err(invalid("it has a version that this release does not read")),
    }
    let mut words = vec![0; Entry::<W>::WORDS];
    while let Some(details) = Some(word(file)?).filter(|&details| details != END) {
        words[0] = details;
        for slot in &mut words[1..] {
            *slot = word(file)?;
        }
        keep(Entry::read(&words));
    }
    require(u64::from(file.crc().sum()) == word(file)?, "it is damaged: its checksum is wrong")
}

fn bytes<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn word(file: &mut impl Read) -> io::Result<u64> {
    bytes(file).map(u64::from_le_bytes)
}
