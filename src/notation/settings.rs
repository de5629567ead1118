//! The parts of a game's description.

use std::fmt;

use super::{NotationError, excerpt};
use crate::rules::{Cell, Kind, Player};

/// A board's size as a user gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    /// A width and a height.
    Grid(usize, usize),
    /// The cells of a one-row game.
    Row(usize),
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Size::Grid(width, height) => write!(f, "{width}x{height}"),
            Size::Row(cells) => write!(f, "{cells}"),
        }
    }
}

/// Reads a game's name. Letter case, hyphens and spaces do not matter.
pub fn parse_kind(text: &str) -> Result<Kind, NotationError> {
    let name = text.to_ascii_lowercase().replace(['-', '_', ' '], "").replace("four", "4");
    let kind = Kind::ALL.iter().find(|kind| kind.name() == name);
    kind.copied().ok_or_else(|| NotationError::UnknownKind { found: excerpt(text).into() })
}

/// Reads `X` or `O`, in either case.
pub fn parse_player(text: &str) -> Result<Player, NotationError> {
    match text.trim() {
        "X" | "x" => Ok(Player::X),
        "O" | "o" => Ok(Player::O),
        _ => Err(NotationError::UnknownPlayer { found: excerpt(text).into() }),
    }
}

/// Reads `WIDTHxHEIGHT`, or a number of cells.
pub fn parse_size(text: &str) -> Result<Size, NotationError> {
    let number = |part: &str| whole_number(part.trim());
    let size = match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => number(width).zip(number(height)).map(|(w, h)| Size::Grid(w, h)),
        None => number(text).map(Size::Row),
    };
    size.ok_or_else(|| NotationError::BadSize { found: excerpt(text).into() })
}

/// Reads a custom game's winning lines: one to a row, as cell numbers from 0.
///
/// Spaces, tabs, commas or semicolons separate the numbers, and brackets and quotes are ignored. A
/// closing bracket also ends a line, so a JSON list of lists is read too. `#` starts a comment.
pub fn parse_lines(text: &str) -> Result<Vec<Vec<Cell>>, NotationError> {
    let is_separator = |c: char| c.is_whitespace() || ",;|\"'[({\u{feff}".contains(c);
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut in_brackets = false;
    for (index, row) in text.lines().flat_map(|row| row.split('\r')).enumerate() {
        let row = without_comment(row);
        for part in row.split_inclusive([']', ')', '}']) {
            let numbers = part.trim_end_matches([']', ')', '}']);
            for field in numbers.split(is_separator).filter(|field| !field.is_empty()) {
                let bad =
                    || NotationError::BadCell { line: index + 1, found: excerpt(field).into() };
                line.push(whole_number(field.trim_end_matches(".0")).ok_or_else(bad)?);
            }
            in_brackets = numbers == part && (in_brackets || part.contains(['[', '(', '{']));
            if !in_brackets && !line.is_empty() {
                lines.push(std::mem::take(&mut line));
            }
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    Ok(lines)
}

/// Cuts a row at `#`, unless that begins a spreadsheet's error value, which must not pass unseen.
fn without_comment(row: &str) -> &str {
    const ERRORS: [&str; 6] = ["REF!", "N/A", "VALUE!", "DIV/0!", "NAME?", "NUM!"];
    match row.split_once('#') {
        Some((before, after)) if !ERRORS.iter().any(|error| after.starts_with(error)) => before,
        _ => row,
    }
}

/// Reads digits alone. A number too large to hold becomes the largest, which is past every limit.
pub(super) fn whole_number(text: &str) -> Option<usize> {
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| text.parse().unwrap_or(usize::MAX))
}
