//! Rows of the UCI tic-tac-toe and connect-4 sets.

use std::collections::HashSet;

use super::{NotationError, excerpt, markers::Rows};
use crate::rules::{Game, Player};

/// A row's fields, without quotes and without empty ones at its end.
fn fields(row: &str) -> impl Iterator<Item = &str> + Clone {
    let is_padding = |c: char| c.is_whitespace() || c == '"' || c == '\'';
    let separator = [',', ';', '\t', '|'].into_iter().find(|&c| row.contains(c)).unwrap_or(' ');
    (row.trim_end_matches(|c| c == separator || is_padding(c)).split(separator))
        .map(move |field| field.trim_matches(is_padding))
        .filter(move |field| separator != ' ' || !field.is_empty())
}

fn marker(field: &str) -> Option<Option<Player>> {
    match field {
        "x" | "X" => Some(Some(Player::X)),
        "o" | "O" => Some(Some(Player::O)),
        "b" | "B" => Some(None),
        _ => None,
    }
}

/// Whether the row holds nothing, as a spreadsheet saves an empty one.
pub(super) fn is_empty(row: &str) -> bool {
    fields(row).all(str::is_empty)
}

/// Whether the row gives each cell a name of its own. One of the names may be `x`, `o` or `b`.
pub(super) fn is_header(game: &Game, row: &str) -> bool {
    let names: HashSet<&str> = fields(row).take(game.cells()).collect();
    names.len() == game.cells() && names.iter().any(|name| marker(name).is_none())
}

/// Reads a row's cells: in reading order or, in Connect Four, by column from the bottom.
pub(super) fn parse_row(game: &Game, row: &str) -> Result<Rows, NotationError> {
    let (width, height, cells) = (game.width(), game.height(), game.cells());
    let fields = fields(row);
    let found = fields.clone().count();
    if found != cells && found != cells + 1 {
        return Err(NotationError::FieldCount { row: excerpt(row).into(), found, cells });
    }
    let mut rows = Rows { cells: vec![None; cells], width, height };
    for (index, field) in fields.take(cells).enumerate() {
        let bad = || NotationError::BadField { place: index + 1, found: excerpt(field).into() };
        let by_column = (height - 1 - index % height) * width + index / height;
        rows.cells[if game.has_gravity() { by_column } else { index }] =
            marker(field).ok_or_else(bad)?;
    }
    Ok(rows)
}
