//! The board, drawn to fit a terminal.
//!
//! Every mark is also a pair of brackets, so none depends on colour. The terminal library leaves
//! colours out under `NO_COLOR`.

use std::ops::Range;

use crossterm::style::{StyledContent, Stylize};
use inarow::{
    Cell, Game, Player, Position,
    notation::{Columns, cell_name},
};

/// The columns that one cell takes, with the gap or rule before it.
const PITCH: usize = 4;
/// The columns of the row labels.
const MARGIN: usize = 5;

/// The cells to point out.
pub struct Marks {
    pub cursor: Option<Cell>,
    /// The cell to keep in view.
    pub focus: Cell,
    pub last: Option<Cell>,
    pub winning: Vec<Cell>,
}

/// How many cells go across: a one-row game is wrapped to fit `columns`.
pub fn cells_across(game: &Game, columns: usize) -> usize {
    match game.is_grid() {
        true => game.width(),
        false => game.width().min(columns.saturating_sub(MARGIN + 1) / PITCH).max(1),
    }
}

/// The lines of the board, or of the part around the focus that fits `columns` and `rows`.
pub fn draw(
    position: &Position,
    numbering: Columns,
    marks: &Marks,
    columns: usize,
    rows: usize,
) -> Vec<String> {
    let game = position.game();
    let across = cells_across(game, columns);
    let down = game.cells().div_ceil(across);
    let shown = window(across, columns.saturating_sub(MARGIN + 1) / PITCH, marks.focus % across);
    let ruled = game.is_grid() && !game.has_gravity() && 2 * down + 2 <= rows;
    let framed = ruled || !game.is_grid() || (game.has_gravity() && down + 2 <= rows);
    let rule = |[left, middle, right]: [&str; 3], count: usize| {
        format!(
            "{:MARGIN$}{}",
            "",
            format!("{left}{}{right}", vec!["───"; count].join(middle)).dim()
        )
    };
    let labels = |cells: Range<Cell>| {
        let labels: String =
            cells.map(|cell| format!("{:^PITCH$}", label(game, numbering, cell))).collect();
        format!("{:MARGIN$} {}", "", labels.dim())
    };
    let row_of = |name: &str, cells: Range<Cell>| {
        let bar = if framed { "│" } else { " " }.dim();
        let cells: String =
            cells.map(|c| format!("{bar}{}", mark(position, marks, c, ruled))).collect();
        format!("{}{cells}{bar}", format!("{name:>4} ").dim())
    };

    let mut lines = Vec::new();
    if !game.is_grid() {
        for row in window(down, rows / 4, marks.focus / across) {
            let cells = row * across..game.cells().min((row + 1) * across);
            lines.extend([rule(["┌", "┬", "┐"], cells.len()), row_of("", cells.clone())]);
            lines.extend([rule(["└", "┴", "┘"], cells.len()), labels(cells)]);
        }
        return lines;
    }
    for row in window(down, rows.saturating_sub(1), marks.focus / across) {
        if ruled {
            lines.push(rule(if row == 0 { ["┌", "┬", "┐"] } else { ["├", "┼", "┤"] }, shown.len()));
        }
        let name = if game.has_gravity() { String::new() } else { (down - row).to_string() };
        lines.push(row_of(&name, row * across + shown.start..row * across + shown.end));
    }
    lines.extend(framed.then(|| rule(["└", "┴", "┘"], shown.len())));
    lines.push(labels(shown));
    lines
}

/// As many of `count` places as there is `room` for, around `focus`.
fn window(count: usize, room: usize, focus: usize) -> Range<usize> {
    let room = room.clamp(1, count);
    let start = focus.saturating_sub(room / 2).min(count - room);
    start..start + room
}

/// The name of a cell's column.
fn label(game: &Game, numbering: Columns, cell: Cell) -> String {
    match game.is_grid() && !game.has_gravity() {
        true => cell_name(game, cell).replace(|c: char| c.is_ascii_digit(), ""),
        false => numbering.move_name(game, cell),
    }
}

/// `text` in the colour of `player`.
pub fn coloured(player: Player, text: String) -> StyledContent<String> {
    match player {
        Player::X => text.magenta().bold(),
        Player::O => text.dark_cyan().bold(),
    }
}

fn mark(position: &Position, marks: &Marks, cell: Cell, ruled: bool) -> StyledContent<String> {
    let holder = position.board().cells()[cell];
    let is_forbidden = position.board().foul_at(cell).is_some();
    let free = if is_forbidden {
        "!"
    } else if ruled {
        " "
    } else {
        "·"
    };
    let symbol = holder.map_or(free.into(), |player| player.to_string());
    match holder {
        Some(player) if marks.winning.contains(&cell) => {
            coloured(player, format!("*{symbol}*")).reverse()
        }
        _ if marks.cursor == Some(cell) => format!("[{symbol}]").bold().reverse(),
        Some(player) if marks.last == Some(cell) => coloured(player, format!("({symbol})")),
        Some(player) => coloured(player, format!(" {symbol} ")),
        None if is_forbidden => format!(" {symbol} ").red().bold(),
        None => format!(" {symbol} ").dim(),
    }
}
