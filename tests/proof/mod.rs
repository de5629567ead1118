//! Proofs as users meet them. The checker's soundness is tested beside its code.

#[cfg(feature = "cli")]
mod command;
mod forgeries;

use inarow::{
    Game, Kind, Position, Query, Solver,
    notation::Setup,
    proof::{ProveError, Prover, verify},
    search::Value,
};

fn proved_value(position: &Position) -> Value {
    let mut file = Vec::new();
    let proved = Prover::new(Solver::new()).prove(position, &Query::new(), &mut file).unwrap();
    assert_eq!(verify(file.as_slice()).unwrap(), proved);
    assert_eq!(&proved.position, position);
    proved.value
}

#[test]
fn published_values_get_proofs() {
    for (game, value) in [
        (Game::gomoku(5, 5, 4), Value::Draw),
        (Game::gomoku(6, 5, 4), Value::Win),
        (Game::gomoku(7, 7, 5), Value::Draw),
        (Game::skip(14, 4), Value::Draw),
        (Game::skip(15, 4), Value::Win),
        (Game::skip(24, 5).map(|game| game.with_maker_breaker(true)), Value::Loss),
        (Game::connect4(4, 4, 4), Value::Draw),
        (Game::connect4(6, 4, 4), Value::Loss),
    ] {
        assert_eq!(proved_value(&Position::start(game.unwrap())), value);
    }
}

#[test]
fn gomoku_threats_get_proofs() {
    let position = |moves| Setup::new(Kind::Gomoku).position(moves).unwrap();
    assert_eq!(proved_value(&position("h8 a1 i8 a15 h9 o1")), Value::Win);
    assert_eq!(proved_value(&position("g8 a1 h8 a4 i9 d1 i10 o15 i8")), Value::Loss);
}

#[test]
fn a_proof_in_the_least_memory_verifies() {
    let mut prover = Prover::new(Solver::new().with_memory(Solver::MIN_MEMORY));
    let (position, mut file) = (Position::start(Game::gomoku(7, 4, 4).unwrap()), Vec::new());
    prover.prove(&position, &Query::new(), &mut file).unwrap();
    assert_eq!(verify(file.as_slice()).unwrap().value, Value::Draw);
}

#[test]
fn a_proof_past_the_limit_is_given_up() {
    for game in [Game::gomoku(5, 5, 4), Game::connect4(5, 4, 4)] {
        let mut prover = Prover::new(Solver::new()).with_max_steps(10);
        let result = prover.prove(&Position::start(game.unwrap()), &Query::new(), Vec::new());
        assert!(matches!(result, Err(ProveError::TooManySteps { limit: 10 })));
    }
}

#[test]
fn version_1_still_verifies() {
    for (file, value) in [
        (&include_bytes!("data/skip-14-v1.proof")[..], Value::Draw),
        (include_bytes!("data/skip-15-v1.proof"), Value::Win),
        (include_bytes!("data/connect4-4x4-v1.proof"), Value::Draw),
    ] {
        assert_eq!(verify(file).unwrap().value, value);
    }
}

#[test]
fn version_2_verifies_with_its_set_up() {
    let theorem = verify(&include_bytes!("data/set-up-v2.proof")[..]).unwrap();
    assert_eq!((theorem.value, theorem.position.is_set_up()), (Value::Loss, true));
}

#[test]
fn version_3_verifies_with_its_guards() {
    let theorem = verify(&include_bytes!("data/connect4-6x4-v3.proof")[..]).unwrap();
    assert_eq!((theorem.value, theorem.steps), (Value::Loss, 483));
}

#[test]
fn the_empty_connect_four_board_has_a_small_proof() {
    let start = Position::start(Game::connect4(7, 6, 4).unwrap());
    let mut prover = Prover::new(Solver::new().with_threads(1));
    let theorem = prover.prove(&start, &Query::new(), std::io::sink()).unwrap();
    assert!(theorem.value == Value::Win && theorem.steps < 500_000, "{theorem:?}");
}
