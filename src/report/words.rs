//! Answers for people.

use std::cmp::Reverse;

use super::Win;
use crate::{
    notation::{cell_name, draw, move_name},
    rules::{Board, Cell, Game, Player, Position, Status},
    search::{Length, Outcome, Solution},
};

/// The most columns and rows of a grid that an answer draws.
const DRAWN_SIDE: usize = 64;
/// The most cells of a one-row game that an answer draws.
const DRAWN_ROW: usize = 400;

/// An outcome for `player` in words: "X wins in 5 plies", "O wins", "a draw" or "unknown".
pub fn outcome_words(player: Player, outcome: Outcome) -> String {
    let (winner, length) = match outcome {
        Outcome::Win(length) => (player, length),
        Outcome::Loss(length) => (player.other(), length),
        Outcome::Draw => return "a draw".into(),
        Outcome::Unknown => return "unknown".into(),
    };
    match length {
        Length::Exact(0) => format!("{winner} has won"),
        Length::Exact(1) | Length::AtMost(1) => format!("{winner} wins in 1 ply"),
        Length::Exact(plies) => format!("{winner} wins in {plies} plies"),
        Length::AtMost(plies) => format!("{winner} wins in at most {plies} plies"),
        Length::Unmeasured => format!("{winner} wins"),
    }
}

/// A sentence that says whose turn it is, or how the game ended.
pub fn status_words(position: &Position) -> String {
    match position.status() {
        Status::Ongoing => format!("{} to move.", position.to_move()),
        Status::Line(player) => format!("{player} has won."),
        Status::Full => no_line_words(position.board()),
    }
}

/// A sentence that names a winning line.
pub fn win_words(game: &Game, win: &Win) -> String {
    let names: Vec<String> = win.cells.iter().map(|&cell| cell_name(game, cell)).collect();
    let noun = if game.is_grid() { "" } else { "cells " };
    format!("{} has won, with {noun}{}.", win.player, names.join(" "))
}

fn no_line_words(board: &Board) -> String {
    let game = board.game();
    match (board.is_full(), game.is_maker_breaker()) {
        (false, _) => "Nobody has won.".into(),
        (true, false) => "Nobody has won, and the board is full: a draw.".into(),
        (true, true) => {
            format!("The board is full, so Breaker, {}, has won.", game.first().other())
        }
    }
}

/// The game's name and, unless it is huge, its board.
fn heading(board: &Board, marked: &[Cell]) -> String {
    let game = board.game();
    let fits = match game.is_grid() {
        true => game.width().max(game.height()) <= DRAWN_SIDE,
        false => game.cells() <= DRAWN_ROW,
    };
    let maker = match game.is_maker_breaker() {
        true => format!(" ({} is Maker)", game.first()),
        false => String::new(),
    };
    format!("{game}{maker}\n{}", if fits { draw(board, marked) } else { String::new() })
}

/// The text answer of `inarow check`: the board, and the `wins` on it.
pub fn check_text(board: &Board, wins: &[Win]) -> String {
    let marked: Vec<Cell> = wins.iter().flat_map(|win| win.cells.iter().copied()).collect();
    let mut text = heading(board, &marked);
    if wins.is_empty() {
        text += &(no_line_words(board) + "\n");
    }
    text.extend(wins.iter().map(|win| win_words(board.game(), win) + "\n"));
    text
}

/// The text answer of `inarow solve`: the board with the best move marked, and the `solution`.
pub fn solve_text(position: &Position, solution: &Solution) -> String {
    let (board, game, player) = (position.board(), position.game(), solution.to_move);
    if position.is_over() {
        return check_text(board, &Win::firsts(board));
    }
    let mut lines = vec![match solution.outcome {
        Outcome::Unknown => {
            format!("{player} to move. The result is unknown: the search was stopped first.")
        }
        Outcome::Draw => format!("{player} to move. With perfect play it is a draw."),
        outcome => {
            format!("{player} to move. With perfect play {}.", outcome_words(player, outcome))
        }
    }];
    let noun = if game.has_gravity() { "column " } else { "" };
    lines.extend(solution.best.map(|cell| format!("Best move: {noun}{}", move_name(game, cell))));
    if let Some(pv) = solution.pv.as_ref().filter(|pv| !pv.is_empty()) {
        let names: Vec<String> = pv.iter().map(|&cell| move_name(game, cell)).collect();
        lines.push(format!("A perfect game: {}", names.join(" ")));
    }
    if let Some(mut moves) = solution.moves.clone() {
        moves.sort_by_key(|(_, outcome)| Reverse(outcome.preference()));
        let longest = moves.iter().map(|&(cell, _)| move_name(game, cell).len()).max().unwrap_or(0);
        lines.push("Every move, best first:".into());
        lines.extend(moves.into_iter().map(|(cell, outcome)| {
            format!("  {:longest$}  {}", move_name(game, cell), outcome_words(player, outcome))
        }));
    }
    lines.push(format!("Positions searched: {}\n", solution.nodes));
    heading(board, solution.best.as_slice()) + &lines.join("\n")
}
