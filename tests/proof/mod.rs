//! Proofs as users meet them. The checker's soundness is tested beside its code.

#[cfg(feature = "cli")]
mod command;
mod forgeries;
mod unbounded;

use inarow::{
    Game, Kind, Position, Query, Solver,
    notation::Setup,
    proof::{ProveError, Prover, verify},
    rules::Rule,
    search::{Monitor, Value},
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
fn wins_by_threats_get_proofs_under_every_rule() {
    for &rule in Rule::ALL {
        let position = |moves| Setup::new(Kind::Gomoku).with_rule(rule).position(moves).unwrap();
        assert_eq!(proved_value(&position("h8 a1 i8 a15 h9 o1 i9 o15")), Value::Win, "{rule}");
        assert_eq!(proved_value(&position("a1 h8 a2 h9 a3 h10 a4 h11 a5")), Value::Loss);
    }
    let renju = Setup::new(Kind::Gomoku).with_rule(Rule::Renju);
    assert_eq!(proved_value(&renju.position("h8g6f6g5f7g4h7g3g2a1").unwrap()), Value::Loss);
    let fouled = renju.position("h8g6f6g5f7g4h7g3g2a1g7").unwrap();
    assert_eq!(proved_value(&fouled), Value::Win);
    let draw = Position::start(Game::gomoku(5, 1, 5).unwrap().with_rule(Rule::Caro).unwrap());
    let refused = Prover::new(Solver::new()).prove(&draw, &Query::new(), Vec::new());
    assert!(matches!(refused, Err(ProveError::Rule(Rule::Caro))));
}

#[test]
fn a_prover_that_has_learnt_the_lemmas_hardly_searches() {
    let setup = Setup::new(Kind::Gomoku).with_size(inarow::notation::Size::Grid(11, 11));
    let position = setup.position("f6 a1 g7 k1").unwrap();
    let prover = || Prover::new(Solver::new().with_threads(1));
    let (mut worker, mut own, monitors) = (prover(), prover(), [Monitor::new(), Monitor::new()]);
    let [theirs, mine] = monitors.clone().map(|monitor| Query::new().monitor(monitor));
    for lemma in own.lemmas(&position, &Query::new()).unwrap() {
        let mut proof = Vec::new();
        worker.prove(&lemma, &theirs, &mut proof).unwrap();
        own.learn(proof.as_slice()).unwrap();
    }
    assert_eq!(own.prove(&position, &mine, std::io::sink()).unwrap().value, Value::Win);
    assert!(3 * monitors[1].nodes() < monitors[0].nodes(), "{monitors:?}");
    assert!(matches!(own.learn(&b"junk"[..]), Err(ProveError::Refused(_))));
    assert!(own.learn(&include_bytes!("data/skip-15-v1.proof")[..]).is_ok());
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
fn version_4_verifies_under_freestyle_and_renju() {
    for file in
        [&include_bytes!("data/freestyle-v4.proof")[..], include_bytes!("data/renju-v4.proof")]
    {
        assert_eq!(verify(file).unwrap().value, Value::Win);
    }
}

#[test]
fn version_5_verifies() {
    assert_eq!(verify(&include_bytes!("data/freestyle-v5.proof")[..]).unwrap().value, Value::Draw);
    let theorem = verify(&include_bytes!("data/unbounded-v5.proof")[..]).unwrap();
    assert!(theorem.position.game().is_unbounded());
    assert_eq!(theorem.value, Value::Win);
}

#[test]
fn the_empty_connect_four_board_has_a_small_proof() {
    let start = Position::start(Game::connect4(7, 6, 4).unwrap());
    let mut prover = Prover::new(Solver::new().with_threads(1));
    let theorem = prover.prove(&start, &Query::new(), std::io::sink()).unwrap();
    assert!(theorem.value == Value::Win && theorem.steps < 500_000, "{theorem:?}");
}
