//! Moves, and lists of them.

use super::{NotationError, excerpt, settings::whole_number};
use crate::rules::{Board, Cell, Game, MoveError, Position};

/// The bytes from which a list of moves on a row is checked in bulk.
const LONG_LIST: usize = 1000;

/// How a game's moves are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// A column, from 1.
    Column,
    /// A column's letters, then a row from the bottom.
    Coordinates,
    /// A cell, from 0.
    Number,
}

impl Style {
    pub fn of(game: &Game) -> Style {
        match (game.has_gravity(), game.is_grid()) {
            (true, _) => Style::Column,
            (false, true) => Style::Coordinates,
            (false, false) => Style::Number,
        }
    }
}

/// Whether each of the game's moves is one digit, so that they may be run together.
pub(super) fn runs_together(game: &Game) -> bool {
    game.has_gravity() && game.width() <= 9
}

/// The move that fills `cell`: `4` in Connect Four, `b2` on another grid, `6` on a row.
pub fn move_name(game: &Game, cell: Cell) -> String {
    match Style::of(game) {
        Style::Column => (cell % game.width() + 1).to_string(),
        Style::Coordinates | Style::Number => cell_name(game, cell),
    }
}

/// A cell's name: `b2` on any grid, where `a1` is bottom left, and its number on a row.
pub fn cell_name(game: &Game, cell: Cell) -> String {
    if !game.is_grid() {
        return cell.to_string();
    }
    let row = game.height().saturating_sub(cell / game.width());
    format!("{}{row}", column_letters(cell % game.width()))
}

/// `a` to `z`, then `aa`, `ab` and so on, as in a spreadsheet.
pub(super) fn column_letters(column: usize) -> String {
    let mut letters = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    letters.push(char::from(b'a' + (column % 26) as u8));
    letters
}

/// Writes moves as a list: run together in Connect Four up to 9 wide, otherwise with spaces.
pub fn move_list(game: &Game, moves: &[Cell]) -> String {
    let names: Vec<String> = moves.iter().map(|&cell| move_name(game, cell)).collect();
    names.join(if runs_together(game) { "" } else { " " })
}

/// Reads one move that is legal in `position`, and gives the cell that it fills.
pub fn parse_move(position: &Position, text: &str) -> Result<Cell, NotationError> {
    play(&mut position.clone(), text.trim())
}

/// Plays a list of moves on the empty board, and tells `played` each one's cell.
pub(super) fn replay(
    position: &mut Position,
    text: &str,
    mut played: impl FnMut(Cell),
) -> Result<(), NotationError> {
    let game = position.game().clone();
    let mut skip = 0;
    if Style::of(&game) == Style::Number && text.len() > LONG_LIST {
        let cells;
        (*position, cells) = skip_ahead(&game, text);
        skip = position.ply();
        cells[..skip].iter().copied().for_each(&mut played);
    }
    for_each_name(&game, text, |name| match skip.checked_sub(1) {
        Some(left) => {
            skip = left;
            Ok(())
        }
        None => play(position, name).map(&mut played),
    })
}

/// The latest position of a list that is legal and not over, and the list's leading cells.
///
/// On a row, each move has lines through it all over the board, so testing the moves one at a time
/// would take far longer than a few scans of the whole board.
fn skip_ahead(game: &Game, text: &str) -> (Position, Vec<Cell>) {
    let (mut cells, mut is_taken) = (Vec::new(), vec![false; game.cells()]);
    // This stops at the first fault, which the caller then meets in its turn.
    let _ = for_each_name(game, text, |name| {
        let cell = place_named(game, name, 0)?;
        if std::mem::replace(&mut is_taken[cell], true) {
            return Err(illegal(name, 0, MoveError::Taken));
        }
        cells.push(cell);
        Ok(())
    });
    let open_after = |count: usize| {
        let mut markers = vec![None; game.cells()];
        let players = [game.first(), game.first().other()].into_iter().cycle();
        cells[..count].iter().zip(players).for_each(|(&cell, player)| markers[cell] = Some(player));
        let position = Board::new(game.clone(), markers).and_then(Position::try_from);
        position.ok().filter(|position| !position.is_over())
    };
    // A game that is over stays over, so bisect. Most lists end at their last move, if at all.
    let (mut open, mut bound) = (Position::start(game.clone()), cells.len());
    let mut count = bound.saturating_sub(1);
    while count > open.ply() {
        match open_after(count) {
            Some(position) => open = position,
            None => bound = count,
        }
        count = open.ply().midpoint(bound);
    }
    (open, cells)
}

/// Splits a list into its moves.
fn for_each_name<'a>(
    game: &Game,
    text: &'a str,
    mut each: impl FnMut(&'a str) -> Result<(), NotationError>,
) -> Result<(), NotationError> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut words = text.split(is_separator).filter(|word| !word.is_empty());
    if Style::of(game) == Style::Coordinates {
        return words.flat_map(split_coordinates).try_for_each(each);
    }
    if runs_together(game) {
        let mut ahead = words.clone();
        if let (Some(word), None) = (ahead.next(), ahead.next()) {
            return word.split_inclusive(|_| true).try_for_each(each);
        }
        // No column is 0, so `10` is a column off the board and not two moves, unless it's a score.
        let is_run = |word: &str| word.len() > 1 && word.bytes().all(|b| matches!(b, b'1'..=b'9'));
        let is_score = |word: &str| word.parse::<i32>().is_ok_and(|n| !(1..=9).contains(&n));
        let ends_in_score = ahead.next().is_none() && words.clone().nth(1).is_some_and(is_score);
        if ends_in_score || words.clone().any(is_run) {
            return Err(NotationError::MixedMoves { found: excerpt(text).into() });
        }
    }
    words.try_for_each(&mut each)
}

/// Splits `h8i9j10` wherever a letter follows a digit.
fn split_coordinates(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_break = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic();
        let end = word.as_bytes().windows(2).position(is_break).map_or(word.len(), |at| at + 1);
        let name;
        (name, word) = word.split_at(end);
        (!name.is_empty()).then_some(name)
    })
}

fn play(position: &mut Position, name: &str) -> Result<Cell, NotationError> {
    let number = position.ply() + 1;
    let place = place_named(position.game(), name, number)?;
    let cell = if position.game().has_gravity() { position.landing_cell(place) } else { Ok(place) };
    cell.and_then(|cell| position.play(cell).map(|()| cell))
        .map_err(|cause| illegal(name, number, cause))
}

fn illegal(name: &str, number: usize, cause: MoveError) -> NotationError {
    NotationError::IllegalMove { number, found: excerpt(name).into(), cause }
}

/// The column (in Connect Four) or the cell that move `number` names, from 0 and on the board.
fn place_named(game: &Game, name: &str, number: usize) -> Result<usize, NotationError> {
    let place = match Style::of(game) {
        Style::Column => whole_number(name).and_then(|n| from_one(n, game.width())),
        Style::Coordinates => coordinates(game, name),
        Style::Number => whole_number(name).filter(|&cell| cell < game.cells()),
    };
    place.ok_or_else(|| NotationError::BadMove {
        number,
        found: excerpt(name).into(),
        expected: expected_move(game),
    })
}

/// Turns a number from 1 to `count` into one from 0.
fn from_one(number: usize, count: usize) -> Option<usize> {
    number.checked_sub(1).filter(|&index| index < count)
}

fn coordinates(game: &Game, name: &str) -> Option<Cell> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
    let column = letters.bytes().try_fold(0usize, |column, letter| {
        column.checked_mul(26)?.checked_add(usize::from(letter.to_ascii_lowercase() - b'a') + 1)
    })?;
    let row = from_one(whole_number(digits)?, game.height())?;
    Some((game.height() - 1 - row) * game.width() + from_one(column, game.width())?)
}

fn expected_move(game: &Game) -> String {
    let width = game.width();
    match Style::of(game) {
        Style::Column if runs_together(game) => format!("a column from 1 to {width}"),
        Style::Column => {
            format!("a column from 1 to {width} (separate moves with spaces or commas)")
        }
        Style::Coordinates => format!("a cell from a1 to {}", cell_name(game, width - 1)),
        Style::Number => format!("a cell from 0 to {}", width - 1),
    }
}
