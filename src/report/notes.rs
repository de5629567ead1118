//! Warns where a freestyle answer turns on six in a row.

use crate::{
    notation::overline,
    rules::{Board, Cell, Player, Position},
    search::{Outcome, Solution},
};

const SIX: &str = "This turns on six in a row, which wins under freestyle; --rule changes that.";

/// For a board that is won only by six.
pub(super) fn on_board(board: &Board) -> Option<&'static str> {
    overline::has_won(board).then_some(SIX)
}

/// For a solution whose winner has, or threatens, a win only by six: now, or along the moves given.
pub(super) fn on_solution(position: &Position, solution: &Solution) -> Option<&'static str> {
    let winner = match solution.outcome {
        Outcome::Win(_) => solution.to_move,
        Outcome::Loss(_) => solution.to_move.other(),
        Outcome::Draw | Outcome::Unknown => return None,
    };
    on_line(position, solution.pv.as_deref().unwrap_or(solution.best.as_slice()), &[winner])
}

/// For `moves` along which one of `players` threatens, or makes, a win only by six.
pub(super) fn on_line(
    start: &Position,
    moves: &[Cell],
    players: &[Player],
) -> Option<&'static str> {
    let mut position = start.game().is_five_in_a_row().then(|| start.clone())?;
    for &cell in moves {
        if players.iter().any(|&player| overline::threatens(position.board(), player)) {
            return Some(SIX);
        }
        position.play(cell).ok()?;
    }
    match position.is_over() {
        true => on_board(position.board()),
        false => players.iter().any(|&p| overline::threatens(position.board(), p)).then_some(SIX),
    }
}
