//! Diagrams and lists of numbers: the forms that give each cell's marker.

use super::{NotationError, excerpt};
use crate::rules::{Board, Player};

/// The cells of some rows of equal length, in reading order.
#[derive(Default)]
pub(super) struct Rows {
    pub cells: Vec<Option<Player>>,
    pub width: usize,
    pub height: usize,
}

impl Rows {
    /// Cuts `cells` into rows of `width`.
    pub fn new(cells: Vec<Option<Player>>, width: usize) -> Result<Rows, NotationError> {
        let height = cells.len().checked_div(width).filter(|_| !cells.is_empty());
        match (height.ok_or(NotationError::NoCells)?, cells.len() % width) {
            (height, 0) => Ok(Rows { cells, width, height }),
            (full, found) => Err(NotationError::Ragged { row: full + 1, found, expected: width }),
        }
    }

    /// Makes a row of the cells added since the last one.
    fn end_row(&mut self) -> Result<(), NotationError> {
        let found = self.cells.len() - self.width * self.height;
        self.height += 1;
        match self.height {
            1 if found == 0 => return Err(NotationError::NoCells),
            1 => self.width = found,
            row if found != self.width => {
                return Err(NotationError::Ragged { row, found, expected: self.width });
            }
            _ => {}
        }
        Ok(())
    }
}

/// Writes a board as a diagram, such as `X.O/.X./..O`.
pub fn diagram(board: &Board) -> String {
    let mut text = String::with_capacity(board.cells().len() + board.game().height());
    for row in board.cells().chunks(board.game().width()) {
        text.extend(row.iter().map(|&cell| symbol(cell)));
        text.push('/');
    }
    text.pop();
    text
}

pub(super) fn symbol(cell: Option<Player>) -> char {
    match cell {
        Some(Player::X) => 'X',
        Some(Player::O) => 'O',
        None => '.',
    }
}

/// Reads a diagram whose rows end at a slash or a line break.
pub(super) fn parse_diagram(text: &str) -> Result<Rows, NotationError> {
    let mut rows = Rows { cells: Vec::with_capacity(text.len()), ..Rows::default() };
    let separator = if text.contains('/') { '/' } else { '\n' };
    for (index, row) in text.split(separator).map(str::trim).enumerate() {
        let is_marker =
            |byte| matches!(byte | 0x20, b'x' | b'o') | matches!(byte, b'.' | b'-' | b'_');
        // Every byte before the first bad one is a whole character.
        if let Some(at) = row.bytes().position(|byte| !is_marker(byte)) {
            let found = row[at..].chars().next().unwrap_or_default();
            return Err(NotationError::BadMarker { row: index + 1, place: at + 1, found });
        }
        rows.cells.extend(row.bytes().map(|byte| match byte | 0x20 {
            b'x' => Some(Player::X),
            b'o' => Some(Player::O),
            _ => None,
        }));
        rows.end_row()?;
    }
    Ok(rows)
}

/// Reads `[1,0,2]` or `[[1,0],[0,2]]`. Spaces may stand for the commas, as NumPy prints them.
pub(super) fn parse_numbers(text: &str) -> Result<Rows, NotationError> {
    const NUMBER: &str = "0 (blank), 1 (X) or 2 (O)";
    let is_gap = |c: char| c == ',' || c.is_whitespace();
    let row_depth = if text[1..].trim_start().starts_with('[') { 2 } else { 1 };
    let mut rows = Rows::default();
    let (mut rest, mut depth, mut comma_allowed) = (text, 0, false);
    let unexpected = |rest: &str, token: &str, expected| NotationError::BadList {
        place: text[..text.len() - rest.len()].chars().count() + 1,
        found: if token.is_empty() { "its end".into() } else { format!("{:?}", excerpt(token)) },
        expected,
    };
    loop {
        let length = rest.find(|c| is_gap(c) || c == '[' || c == ']').unwrap_or(rest.len());
        let token = &rest[..length.max(rest.chars().next().map_or(0, char::len_utf8))];
        match token {
            "" => return Err(unexpected(rest, token, "a closing bracket")),
            "," if comma_allowed => {}
            "[" if depth < row_depth => depth += 1,
            "]" => {
                if depth == row_depth {
                    rows.end_row()?;
                }
                depth -= 1;
            }
            "0" if depth == row_depth => rows.cells.push(None),
            "1" if depth == row_depth => rows.cells.push(Some(Player::X)),
            "2" if depth == row_depth => rows.cells.push(Some(Player::O)),
            _ if depth == row_depth => return Err(unexpected(rest, token, NUMBER)),
            _ => return Err(unexpected(rest, token, "a row in brackets")),
        }
        comma_allowed = !matches!(token, "," | "[");
        rest = rest[token.len()..].trim_start();
        match depth {
            0 if rest.is_empty() => return Ok(rows),
            0 => return Err(unexpected(rest, rest, "nothing more")),
            _ => {}
        }
    }
}
