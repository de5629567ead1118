//! Rabung's certificates: long, full rows with no winner.

use inarow::{Board, Game, Player};

/// Cells 0 to (k − 1)p, with X on cell 0 and on the non-zero squares modulo `p`, and O elsewhere.
pub fn certificate(k: usize, p: usize) -> Board {
    let mut period = vec![Some(Player::O); p];
    (1..p as u64).for_each(|root| period[(root * root % p as u64) as usize] = Some(Player::X));
    let mut cells: Vec<_> = period.into_iter().cycle().take((k - 1) * p + 1).collect();
    cells[0] = Some(Player::X);
    Board::new(Game::skip(cells.len(), k).unwrap(), cells).unwrap()
}

/// `board` with `cell` given to the other player.
pub fn flipped(board: &Board, cell: usize) -> Board {
    let mut cells = board.cells().to_vec();
    cells[cell] = cells[cell].map(Player::other);
    Board::new(board.game().clone(), cells).unwrap()
}
