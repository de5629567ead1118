//! Puzzles with any counts of markers.

use inarow::{
    Board, Game, Kind, Outcome, Player, Position, Query, Solver,
    notation::Setup,
    proof::{Prover, verify},
    rules::PositionError,
};

use crate::play::support::Minimax;

#[test]
fn a_set_up_is_refused_only_where_play_cannot_go_on_from_it() {
    let set_up =
        |kind, text, player| Position::set_up(Setup::new(kind).board(text).unwrap(), player);
    let won = set_up(Kind::TicTacToe, "XXX/.../...", Player::O).unwrap();
    assert_eq!((won.winner(), won.is_set_up()), (Some(Player::X), true));
    assert!(!set_up(Kind::TicTacToe, "X../.../...", Player::O).unwrap().is_set_up());
    for (kind, text, error) in [
        (Kind::TicTacToe, "XXX/.../...", PositionError::MoverHasWon(Player::X)),
        (Kind::TicTacToe, "XXX/OOO/...", PositionError::BothWon),
        (Kind::Connect4, "X.../....", PositionError::Floating { column: 1, row: 2 }),
    ] {
        assert_eq!(set_up(kind, text, Player::X), Err(error));
    }
}

#[test]
fn set_ups_are_solved_and_proved_as_minimax_says() {
    let mut random = fastrand::Rng::with_seed(1);
    let games = [Game::connect4(4, 3, 3), Game::tictactoe(3, 3, 3), Game::skip(9, 3)];
    let (mut solver, mut tried) = (Solver::new().with_threads(1), 0);
    for game in games.map(Result::unwrap).iter().cycle().take(240) {
        let game = game.clone().with_maker_breaker(random.bool());
        let mut cells = vec![None; game.cells()];
        for _ in 0..random.usize(0..6) {
            let mut choice = (random.usize(..game.choices())..game.cells()).step_by(game.choices());
            if let Some(cell) = choice.rfind(|&cell| cells[cell].is_none()) {
                cells[cell] = random.choice(Player::BOTH);
            }
        }
        let board = Board::new(game, cells).unwrap();
        let Ok(position) = Position::set_up(board, random.choice(Player::BOTH).unwrap()) else {
            continue;
        };
        let outcome: Outcome = solver.solve(&position, &Query::new()).unwrap().outcome;
        assert_eq!(outcome, Minimax::default().outcome(&position), "{position:?}");
        let mut file = Vec::new();
        Prover::new(Solver::new()).prove(&position, &Query::new(), &mut file).unwrap();
        let theorem = verify(file.as_slice()).unwrap();
        assert_eq!((Some(theorem.value), &theorem.position), (outcome.value(), &position));
        tried += usize::from(position.is_set_up());
    }
    assert!(tried > 100, "{tried}");
}
