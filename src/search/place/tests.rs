//! The whole engine against plain minimax.

use fastrand::Rng;

use crate::{Game, Position, Query, Solver, search::minimax::Minimax};

/// A small game: mostly random winning sets, sometimes a grid or a row with its symmetries.
pub(crate) fn random_game(rng: &mut Rng) -> Game {
    let game = match rng.u8(..8) {
        0 => Game::gomoku(rng.usize(2..=5), rng.usize(2..=4), rng.usize(3..=4)),
        1 => Game::skip(rng.usize(4..=18), rng.usize(3..=4)),
        _ => {
            let (cells, shortest) = (rng.usize(4..=13), rng.usize(2..=4));
            let line = |rng: &mut Rng| {
                let length = shortest + rng.usize(..2);
                rng.choose_multiple(0..cells, length)
            };
            Game::custom(cells, (0..rng.usize(..2 << shortest)).map(|_| line(rng)).collect())
        }
    };
    game.unwrap().with_maker_breaker(rng.u8(..3) == 0)
}

/// A position that is not over, with at most `free` free cells.
pub(crate) fn random_position(rng: &mut Rng, free: usize) -> Position {
    loop {
        let mut position = Position::start(random_game(rng));
        let moves = position.game().cells().saturating_sub(free) + rng.usize(..2);
        for _ in 0..moves {
            if let Some(cell) = rng.choice(position.moves().collect::<Vec<_>>()) {
                position.play(cell).unwrap();
            }
        }
        if !position.is_over() {
            return position;
        }
    }
}

#[test]
fn every_move_gets_the_outcome_of_minimax() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..600 {
        let (position, mut minimax) = (random_position(&mut rng, 9), Minimax::default());
        let mut solver = Solver::new().with_threads(1);
        let solution = solver.solve(&position, &Query::new().all_moves(true)).unwrap();
        assert_eq!(solution.outcome, minimax.outcome(&position), "{position:?}");
        for (cell, outcome) in solution.moves.unwrap() {
            assert_eq!(outcome, minimax.outcome_of_move(&position, cell), "{cell} in {position:?}");
        }
    }
}
