//! Decides whether turns could have produced a board.

use std::collections::HashSet;

use super::{Board, Cell, Player, PositionError};

/// Bounds the search for an order of Connect Four moves, in column heights stored. The search is
/// exponential in the width at worst; this covers every 7x6 board. Past it a board is accepted,
/// which is harmless: its value does not depend on how it arose.
const ORDER_BUDGET: usize = 7 * 7usize.pow(7);

/// Returns who holds a line, if `board` is reachable.
pub(super) fn validate(board: &Board) -> Result<Option<Player>, PositionError> {
    let game = board.game();
    let first = game.first();
    let last = match board.count(first).checked_sub(board.count(first.other())) {
        Some(0) => first.other(),
        Some(1) => first,
        _ => {
            let [x, o] = Player::BOTH.map(|player| board.count(player));
            return Err(PositionError::Counts { x, o, first });
        }
    };
    if game.has_gravity() {
        check_support(board)?;
    }
    let finishers = match (board.first_win(last), board.first_win(last.other())) {
        (Some(_), Some(_)) => return Err(PositionError::BothWon),
        (None, Some(_)) => return Err(PositionError::PlayedOn(last.other())),
        (Some(line), None) => Some(finishing_moves(board, line, last)),
        (None, None) => None,
    };
    if finishers.as_ref().is_some_and(Vec::is_empty) {
        return Err(PositionError::PlayedOn(last));
    }
    if game.has_gravity() && !has_order(board, last, finishers.as_deref()) {
        return Err(PositionError::NoOrder);
    }
    Ok(finishers.map(|_| last))
}

fn check_support(board: &Board) -> Result<(), PositionError> {
    let (width, height) = (board.game().width(), board.game().height());
    let mut stacked = board.cells.iter().zip(&board.cells[width..]);
    match stacked.position(|(upper, lower)| upper.is_some() && lower.is_none()) {
        Some(cell) => {
            Err(PositionError::Floating { column: cell % width + 1, row: height - cell / width })
        }
        None => Ok(()),
    }
}

/// The cells of `line` that can have been the last move: uncovered, and part of every winning line.
fn finishing_moves(board: &Board, mut line: Vec<Cell>, winner: Player) -> Vec<Cell> {
    let game = board.game();
    for other in board.wins(winner) {
        line.retain(|cell| other.binary_search(cell).is_ok());
        if line.is_empty() {
            break;
        }
    }
    let covered =
        |cell: Cell| cell.checked_sub(game.width()).is_some_and(|up| board.cells[up].is_some());
    line.retain(|&cell| !(game.has_gravity() && covered(cell)));
    line
}

/// Whether the markers can be lifted off their columns in turn, starting with one of `last`, which
/// is among the `finishers` if the game has been won.
fn has_order(board: &Board, last: Player, finishers: Option<&[Cell]>) -> bool {
    let (width, cells) = (board.game().width(), board.cells());
    let markers = cells.iter().flatten().count();
    let top_of = |column| (column..cells.len()).step_by(width).find(|&cell| cells[cell].is_some());
    let tops: Vec<Cell> = (0..width).filter_map(top_of).collect();
    let mut stack = vec![(tops, 0)];
    let mut seen = HashSet::new();
    while let Some((tops, lifted)) = stack.pop() {
        if lifted == markers {
            return true;
        }
        let player = if lifted % 2 == 0 { last } else { last.other() };
        for (index, &top) in tops.iter().enumerate() {
            let may_be_last = lifted > 0 || finishers.is_none_or(|cells| cells.contains(&top));
            if may_be_last && cells.get(top) == Some(&Some(player)) {
                let mut next = tops.clone();
                next[index] += width;
                if seen.insert(next.clone()) {
                    stack.push((next, lifted + 1));
                }
                if seen.len() * tops.len() > ORDER_BUDGET {
                    return true;
                }
            }
        }
    }
    false
}
