//! Derives the built-in strategy from a proof.

use inarow_check::verify;
use inarow_gomoku::strategy::book::StrategyBook;
use inarow_rules::{Game, Position, Value};
use inarow_solver::{Solver, prove::Prover};

/// The book of a `proof` that the first player wins 15x15 freestyle, if the checker accepts that.
pub fn book(proof: &[u8]) -> anyhow::Result<Vec<u8>> {
    let (theorem, start) = (verify(proof)?, Position::start(Game::gomoku(15, 15, 5)?));
    let read = Prover::new(Solver::new().with_memory(usize::MAX)).read_win(proof)?;
    match read.filter(|_| (&theorem.position, theorem.value) == (&start, Value::Win)) {
        Some((_, root)) => Ok(StrategyBook::new(start.game(), &root).bytes.into_owned()),
        None => anyhow::bail!("that is no proof of a win on the empty 15x15 board"),
    }
}
