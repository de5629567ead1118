//! The format of proofs, and their checker. It searches nothing, and depends on the rules alone.

mod columns;
pub mod format;
pub mod grid;
pub mod guard;
mod limits;
mod parts;
pub mod replay;
mod set;
mod steps;
mod terms;
mod theorem;
mod view;
pub mod walk;

use std::{
    io::{self, BufRead, BufReader, Read},
    time::Duration,
};

use flate2::read::MultiGzDecoder;
use inarow_rules::{Board, Cell, Player, Position, Status, Value};
use rayon::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};
use thiserror::Error;

use self::format::{
    FORMAT, Goal, Header, MOST_STEPS, PARTS_VERSION, PLAYS_VERSION, Play, Record, VERSION,
};
pub use self::limits::Meter;
use self::limits::{Checked, MOST_CELLS, require};
pub use self::theorem::Theorem;

const MOST_LINES: usize = 1 << 17;
const LONGEST_RECORD: u64 = 32 << 20;
/// Parts are read until they have this many bytes between them, and then checked side by side.
const BATCH_BYTES: usize = 16 << 20;
/// Reading and checking a part takes up to this many times the bytes of its text.
const PART_GROWTH: usize = 32;

/// Why a proof is not accepted. That does not make its claim false.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum VerifyError {
    #[error("it is not a whole gzip file, as every proof is: {0}")]
    Unreadable(#[source] io::Error),
    #[error("it has version {found} of the proof format, and this release reads up to {VERSION}")]
    Version { found: u64 },
    #[error("line {line}: {reason}")]
    Invalid { line: u64, reason: String },
    #[error("the time limit passed at line {line}")]
    Stopped { line: u64 },
    #[error("the check passed its limit on memory at line {line}")]
    OutOfMemory { line: u64 },
}

/// Hands over the plays of a proof, if it is made of them. Nothing here checks them.
pub fn read_plays(
    mut proof: impl Read,
    mut take: impl FnMut(&Position, Play) -> Checked,
) -> Result<Position, VerifyError> {
    let mut file = open(&mut proof, Meter::default());
    let header = file.header()?;
    let has_plays = header.version >= PLAYS_VERSION && header.game.is_five_in_a_row();
    let position = file.at_line(position_of(header))?;
    if has_plays && !position.is_over() && !file.has_steps()? {
        file.each_play(&position, |play| take(&position, play).map(|()| 0))?;
    }
    Ok(position)
}

fn open(proof: &mut dyn Read, meter: Meter) -> File<'_> {
    File { text: BufReader::new(MultiGzDecoder::new(proof)), line: 0, steps: 0, meter, next: None }
}

/// Checks a proof, and gives what it proves.
pub fn verify(proof: impl Read) -> Result<Theorem, VerifyError> {
    verify_within(proof, Duration::MAX)
}

/// As [`verify`], but gives up after `time_limit`.
pub fn verify_within(mut proof: impl Read, time_limit: Duration) -> Result<Theorem, VerifyError> {
    verify_metered(&mut proof, Meter::new(time_limit, usize::MAX, usize::MAX))
}

/// As [`verify`], within all the limits of `meter`.
pub fn verify_metered(proof: &mut dyn Read, meter: Meter) -> Result<Theorem, VerifyError> {
    let mut file = open(proof, meter);
    let header = file.header()?;
    let (version, value) = (header.version, header.value);
    let position = file.at_line(position_of(header))?;
    let is_possible = value != Value::Draw || position.game().winner_of_full_board().is_none();
    file.at_line(require(is_possible, "a Maker-Breaker game has no draw"))?;
    if position.is_over() {
        let for_mover =
            |winner| if winner == position.to_move() { Value::Win } else { Value::Loss };
        let result = position.winner().map_or(Value::Draw, for_mover);
        file.at_line(require(value == result, "the game has ended with another result"))?;
    } else {
        for (prover, goal) in format::strategies(&position, value) {
            let game = position.game();
            let may_have_steps = game.is_monotone() && version != PLAYS_VERSION;
            match game.cells() {
                _ if game.is_unbounded() => file.plays(&position, prover, goal)?,
                _ if game.is_five_in_a_row()
                    && version >= PLAYS_VERSION
                    && !(may_have_steps && file.has_steps()?) =>
                {
                    file.plays(&position, prover, goal)?
                }
                _ if game.has_gravity() && version >= PARTS_VERSION => {
                    file.parts(&position, prover, goal)?
                }
                _ if game.has_gravity() => file.columns(&position, prover, goal)?,
                ..=64 => file.steps::<1>(&position, prover, goal)?,
                _ => file.steps::<8>(&position, prover, goal)?,
            }
        }
    }
    let is_whole = file.next_line()?.is_empty();
    file.at_line(require(is_whole, "there is more after the end of the proof"))?;
    Ok(Theorem { position, value, steps: file.steps })
}

fn position_of(header: Header) -> Checked<Position> {
    // Version 1 knows only freestyle, and positions that turns produce.
    let is_known = header.version > 1 || header.game.is_monotone() && header.to_move.is_none();
    require(is_known, "the claim needs a later version")?;
    let game = header.game;
    // Every kind of step but a play assumes that a marker never hurts its owner.
    let is_sound = game.is_monotone() || game.is_five_in_a_row() && header.version >= PLAYS_VERSION;
    require(is_sound, &format!("no kind of step in this version is sound for {game}"))?;
    let most_cells = match game.is_unbounded() {
        true => terms::MOST_CELLS,
        false if game.has_gravity() => columns::MOST_CELLS,
        false => MOST_CELLS,
    };
    let is_small = game.cells() <= most_cells && game.lines().nth(MOST_LINES).is_none();
    require(is_small, &format!("{game} is past {most_cells} cells or {MOST_LINES} lines"))?;
    let (is_unbounded, mut cells) = (game.is_unbounded(), format::markers(&header.position)?);
    let is_centred = game.width() == game.height() && game.width() % 2 == 1;
    require(!is_unbounded || is_centred, "the window must be a square of odd side")?;
    require(!is_unbounded || game.k() <= 5, "on the unbounded board, k is at most 5")?;
    // A full window is no full board.
    require(!is_unbounded || cells.contains(&None), "the window has no free cell")?;
    // A diagram cannot show a foul, so that move is made again.
    let lifted = header.foul.map(|cell| cells.get_mut(cell).and_then(Option::take));
    require(lifted.is_none_or(|held| held == Some(Player::X)), "the foul is no stone of X")?;
    let board = Board::new(game, cells).map_err(|error| error.to_string())?;
    let position = match (header.foul, header.to_move) {
        (Some(_), Some(player)) => Position::set_up(board, player.other()),
        (_, Some(player)) => Position::set_up(board, player),
        (_, None) => Position::try_from(board),
    };
    let mut position = position.map_err(|error| error.to_string())?;
    if let Some(cell) = header.foul {
        require(position.play(cell).is_ok() && position.foul().is_some(), "that move is no foul")?;
    }
    // The rules find lines with a vector kernel, on which no proof should rest.
    let has_won = |player| position.status() == Status::Line(player);
    let agrees = |player| has_line(position.board(), player) == has_won(player);
    require(Player::BOTH.into_iter().all(agrees), "two tests for a line disagree")?;
    Ok(position)
}

fn has_line(board: &Board, player: Player) -> bool {
    let (game, cells) = (board.game(), board.cells());
    let wins = |line: Vec<Cell>| {
        let ends = || game.ends_of(&line).map(|end| end.and_then(|end| cells[end]));
        line.iter().all(|&cell| cells[cell] == Some(player))
            && (game.is_monotone() || game.rule().accepts(player, ends()))
    };
    game.lines_count_for(player) && game.lines().any(wins)
}

struct File<'a> {
    text: BufReader<MultiGzDecoder<&'a mut dyn Read>>,
    line: u64,
    steps: u64,
    meter: Meter,
    /// A record that has been read ahead.
    next: Option<Record>,
}

impl File<'_> {
    fn at_line<T>(&self, result: Checked<T>) -> Result<T, VerifyError> {
        self.blame(self.line, result)
    }

    fn blame<T>(&self, line: u64, result: Checked<T>) -> Result<T, VerifyError> {
        match result {
            _ if self.meter.is_late() => Err(VerifyError::Stopped { line }),
            result => result.map_err(|reason| VerifyError::Invalid { line, reason }),
        }
    }

    /// Empty at the end of the file.
    fn next_line(&mut self) -> Result<Vec<u8>, VerifyError> {
        let mut line = Vec::new();
        let mut text = self.text.by_ref().take(LONGEST_RECORD);
        text.read_until(b'\n', &mut line).map_err(VerifyError::Unreadable)?;
        self.line += 1;
        self.at_line(require((line.len() as u64) < LONGEST_RECORD, "it is longer than 32 MiB"))?;
        Ok(line)
    }

    fn parse<T: DeserializeOwned>(&self, line: &[u8]) -> Result<T, VerifyError> {
        self.at_line(require(!line.is_empty(), "the proof ends too soon"))?;
        self.at_line(serde_json::from_slice(line).map_err(|error| error.to_string()))
    }

    fn header(&mut self) -> Result<Header, VerifyError> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let line = self.next_line()?;
        match self.parse::<Label>(&line).ok().filter(|label| label.format == FORMAT) {
            Some(Label { version: 1..=VERSION, .. }) => self.parse(&line),
            Some(Label { version, .. }) => Err(VerifyError::Version { found: version }),
            None => self.at_line(Err("it is not the header of an inarow proof".into())),
        }
    }

    fn record(&mut self) -> Result<Record, VerifyError> {
        match self.next.take() {
            Some(record) => Ok(record),
            None => self.next_line().and_then(|line| self.parse(&line)),
        }
    }

    /// Whether the next strategy is made of steps.
    fn has_steps(&mut self) -> Result<bool, VerifyError> {
        self.next = Some(self.record()?);
        Ok(matches!(self.next, Some(Record::Step(_) | Record::Root(_))))
    }

    fn hold(&self, bytes: usize) -> Result<(), VerifyError> {
        if bytes <= self.meter.memory {
            Ok(())
        } else {
            Err(VerifyError::OutOfMemory { line: self.line })
        }
    }

    fn count_steps(&mut self, steps: u64) -> Result<(), VerifyError> {
        self.steps += steps;
        self.at_line(require(self.steps <= MOST_STEPS, "the proof is past 100 million steps"))
    }

    /// Checks one strategy for free placement.
    fn steps<const W: usize>(
        &mut self,
        position: &Position,
        prover: Player,
        goal: Goal,
    ) -> Result<(), VerifyError> {
        let mut part = steps::Part::<W>::new(position.game(), prover, goal, self.meter.clone());
        loop {
            let checked = match self.record()? {
                Record::Step(step) => part.add(&step),
                Record::Root(link) => return self.at_line(part.conclude(position, &link)),
                _ => Err("a step or a root must come here".into()),
            };
            self.at_line(checked)?;
            self.hold(part.bytes())?;
            self.count_steps(1)?;
        }
    }

    /// Checks a win in five in a row, or on the unbounded board.
    fn plays(
        &mut self,
        position: &Position,
        prover: Player,
        goal: Goal,
    ) -> Result<(), VerifyError> {
        self.at_line(require(goal == Goal::Win, "plays cannot prove a draw"))?;
        let checked = if position.game().is_monotone() {
            let mut plays = terms::Plays::new(position.game());
            self.each_play(position, |play| plays.add(&play).map(|()| plays.bytes))?;
            plays.conclude(position, prover)
        } else {
            let mut replay = replay::Replay::new(position, prover, self.meter.clone());
            self.each_play(position, |play| replay.add(play).map(|_| replay.bytes / 3 * 4))?;
            replay.conclude(position.to_move())
        };
        self.at_line(checked)
    }

    /// `take` gives the bytes that it now holds.
    fn each_play(
        &mut self,
        position: &Position,
        mut take: impl FnMut(Play) -> Checked<usize>,
    ) -> Result<(), VerifyError> {
        loop {
            let taken = match self.record()? {
                Record::Play(play)
                    if !position.game().is_unbounded() && (play.far || !play.pairs.is_empty()) =>
                {
                    Err("only the unbounded board has `pairs` and `far`".into())
                }
                Record::Play(play) => take(play),
                Record::End => return Ok(()),
                _ => Err("a play must come here".into()),
            };
            self.hold(self.at_line(taken)?)?;
            self.count_steps(1)?;
        }
    }

    /// Checks one strategy for Connect Four.
    fn parts(&mut self, root: &Position, prover: Player, goal: Goal) -> Result<(), VerifyError> {
        let (mut links, first_line, mut has_ended) =
            (parts::Links::default(), self.line + 1, false);
        while !has_ended {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            let room = BATCH_BYTES.min(self.meter.memory / 2 / PART_GROWTH);
            while !has_ended && bytes <= room && batch.len() < self.meter.threads {
                let line = self.next_line()?;
                bytes += line.len();
                match self.parse(&line)? {
                    Record::Part(part) => {
                        self.count_steps(part.steps())?;
                        batch.push((part, self.line, self.meter.clone()));
                    }
                    Record::End if self.line > first_line => has_ended = true,
                    _ => return self.at_line(Err("a part of a strategy must come here".into())),
                }
            }
            let check = |(part, line, meter)| {
                (line, parts::check(&part, line == first_line, (root, prover, goal), meter))
            };
            let checked: Vec<_> = match batch.len() {
                1 => batch.into_iter().map(check).collect(),
                _ => batch.into_par_iter().map(check).collect(),
            };
            for (line, found) in checked {
                self.blame(line, found.and_then(|found| links.add(found)))?;
            }
            self.hold(links.bytes())?;
        }
        self.at_line(links.conclude())
    }

    /// The same before version 3.
    fn columns(
        &mut self,
        position: &Position,
        prover: Player,
        goal: Goal,
    ) -> Result<(), VerifyError> {
        let mut columns = Vec::new().into_iter();
        let mut choose = |position: &Position| loop {
            if let Some(column) = columns.next() {
                self.count_steps(1)?;
                return self
                    .at_line(position.landing_cell(column).map_err(|error| error.to_string()));
            }
            columns = match self.record()? {
                Record::Columns(more) => more.into_iter(),
                _ => return self.at_line(Err("Connect Four has only columns".into())),
            };
        };
        let holds =
            columns::Walk::new(position.game(), prover, goal).holds(position, &mut choose)?;
        self.at_line(require(holds, "the strategy falls short against some play"))?;
        self.at_line(require(columns.len() == 0, "the strategy has moves left over"))
    }
}
