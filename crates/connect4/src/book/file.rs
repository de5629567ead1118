//! A book as bytes. `docs/reference/opening-books.md` specifies the format.

use std::{
    borrow::Cow,
    fs::File,
    io::{Read, Write},
    ops::Range,
    path::Path,
};

use ethnum::U256;
use inarow_machine::draft;
use inarow_rules::Game;

use super::{Book, BookError, Entry, VERSION, read_record};

const MAGIC: &[u8; 11] = b"inarow book";
/// No header of any version is longer.
const LONGEST_HEADER: u64 = 512;
const CHECKSUM: usize = 4;

fn built_in_file() -> &'static [u8] {
    inarow_machine::asset!("connect4-7x6.book")
}

/// `bytes` followed by their checksum.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The inverse of [`sealed`].
fn unsealed(bytes: &[u8]) -> Result<&[u8], BookError> {
    match bytes.split_last_chunk() {
        Some((content, &checksum)) if crc32fast::hash(content) == u32::from_le_bytes(checksum) => {
            Ok(content)
        }
        _ => Err(BookError::Damaged("its checksum does not match")),
    }
}

const CUT_SHORT: BookError = BookError::Damaged("it is cut short");

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], BookError> {
    let (&taken, rest) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
    *bytes = rest;
    Ok(taken)
}

fn take_number(bytes: &mut &[u8]) -> Result<usize, BookError> {
    Ok(usize::try_from(u64::from_le_bytes(take(bytes)?)).unwrap_or(usize::MAX))
}

impl Book {
    /// The book for the ordinary 7x6 game that ships in the library. A test checks its checksum,
    /// so that starting up reads none of its records.
    #[doc(hidden)]
    pub fn built_in() -> Book {
        let (book, records) =
            Book::from_header(built_in_file()).expect("the built-in book is whole");
        Book { records: Cow::Borrowed(&built_in_file()[records]), ..book }
    }

    /// Reads a book's file, and refuses it if it is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Book, BookError> {
        Book::from_bytes(&read(path.as_ref())?)
    }

    /// The whole records of a file that may be cut short, or an empty book if there is no file.
    #[doc(hidden)]
    pub fn resume(path: &Path, game: &Game) -> Result<Book, BookError> {
        let book = match read(path) {
            Err(BookError::Io(error)) if error.kind() == std::io::ErrorKind::NotFound => {
                Book::new(game)?
            }
            bytes => Book::from_whole_records(&bytes?)?.0,
        };
        book.check_game(game).map(|()| book)
    }

    /// Writes the book. The file at `path` is replaced whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BookError> {
        Ok(draft::replace(path.as_ref(), |mut file| file.write_all(&self.to_bytes()))?)
    }

    /// Reads the content of a book's file, and refuses it if it is damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Book, BookError> {
        match Book::from_whole_records(bytes)? {
            (book, 0) => Ok(book),
            _ => Err(BookError::Damaged("its last record is cut short: `inarow book` repairs it")),
        }
    }

    /// The content of the book's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let identity = serde_json::to_vec(&self.game).expect("a game is plain data");
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.deepest as u8, identity.len() as u8]);
        bytes.extend(identity);
        bytes.extend((self.len() as u64).to_le_bytes());
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_by_key(|&(key, _)| key);
        bytes.extend(entries.into_iter().flat_map(|(key, entry)| self.record(key, entry)));
        sealed(bytes)
    }

    pub(super) fn record_bytes(&self) -> usize {
        (self.game.width() * (self.game.height() + 1)).div_ceil(8) + 3
    }

    fn record(&self, key: U256, Entry { score, column, cost }: Entry) -> Vec<u8> {
        [&key.to_be_bytes()[32 + 3 - self.record_bytes()..], &[score as u8, column, cost]].concat()
    }

    /// A record to append to the book's file.
    #[doc(hidden)]
    pub fn appendix(&self, key: U256, entry: Entry) -> Vec<u8> {
        sealed(self.record(key, entry))
    }

    /// An empty book of the game that `bytes` name, and where in them its sorted records lie.
    fn from_header(bytes: &[u8]) -> Result<(Book, Range<usize>), BookError> {
        let rest = &mut bytes.strip_prefix(MAGIC).ok_or(BookError::NotABook)?;
        let (game, deepest) = match take(rest)? {
            [1] => {
                let ([width, height, rules, deepest], k) = (take(rest)?, take_number(rest)?);
                let game = Game::connect4(width.into(), height.into(), k).ok();
                (
                    game.filter(|_| rules <= 1).map(|game| game.with_maker_breaker(rules == 1)),
                    deepest,
                )
            }
            [VERSION] => {
                let [deepest, length] = take(rest)?;
                let identity = rest.split_off(..usize::from(length)).ok_or(CUT_SHORT)?;
                (serde_json::from_slice(identity).ok(), deepest)
            }
            [version] => return Err(BookError::Version(version)),
        };
        let book = game.and_then(|game| Book::new(&game).ok());
        let book = book.ok_or(BookError::Damaged("it names no game that can be solved"))?;
        let length = take_number(rest)?.saturating_mul(book.record_bytes());
        let start = bytes.len() - rest.len();
        Ok((Book { deepest: deepest.into(), ..book }, start..start.saturating_add(length)))
    }

    /// The book in `bytes`, and the length of an unfinished record at their end.
    fn from_whole_records(bytes: &[u8]) -> Result<(Book, usize), BookError> {
        let (mut book, records) = Book::from_header(bytes)?;
        let (sorted, appended) =
            bytes.split_at_checked(records.end.saturating_add(CHECKSUM)).ok_or(CUT_SHORT)?;
        book.records = Cow::Owned(unsealed(sorted)?[records].to_vec());
        if !book.entries().is_sorted_by(|a, b| a.0 < b.0) {
            return Err(BookError::Damaged("its positions are out of order"));
        }
        let appended = appended.chunks_exact(book.record_bytes() + CHECKSUM);
        let unfinished = appended.remainder().len();
        for record in appended {
            let (key, entry) = read_record(unsealed(record)?);
            book.insert(key, entry);
        }
        if !book.entries().all(|(key, entry)| book.is_possible(key, entry)) {
            return Err(BookError::Damaged("it holds an impossible score or move"));
        }
        Ok((book, unfinished))
    }
}

/// The content of a file, unless its first bytes show that it is no book.
fn read(path: &Path) -> Result<Vec<u8>, BookError> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    Read::take(&mut file, LONGEST_HEADER).read_to_end(&mut bytes)?;
    Book::from_header(&bytes)?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
