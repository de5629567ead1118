//! Guesses at the best moves: by the playing engine for five in a row, and by the lookahead for
//! every other game.

use std::time::Duration;

use inarow_engine::{Control, field::Field};
use inarow_gomoku::{
    alphabeta::{DECIDED, Limits, expectation},
    board::Board,
    moves,
};
use inarow_rules::{Cell, Position};
use inarow_solver::Solver;

use crate::{Estimate, Level, PlayError, estimate::Guess, field_of_view, lookahead};

/// Up to `count` moves that are neither `excluded` nor fouls, best first.
pub(super) fn rank(
    solver: &mut Solver,
    position: &Position,
    count: usize,
    excluded: &[Cell],
    control: &Control,
) -> Result<Vec<Guess>, PlayError> {
    if !position.game().is_five_in_a_row() {
        return Ok(lookahead::rank(&mut Field::new(position), count, excluded, control));
    }
    let limits =
        Limits { multi_pv: count, excluded: excluded.iter().copied().collect(), ..Limits::SCORE };
    think(solver, position, limits, control)
}

fn think(
    solver: &mut Solver,
    position: &Position,
    limits: Limits,
    control: &Control,
) -> Result<Vec<Guess>, PlayError> {
    let (engine, board) = (solver.engines.playing(position.game())?, Board::new(position));
    let rated = engine.think(&board, limits, control).into_iter().map(|rated| Guess {
        estimate: Estimate::guessed(expectation(rated.score)),
        line: engine.line(&board, rated.cell),
        is_decided: rated.score.abs() > DECIDED,
        depth: Some(rated.depth),
    });
    Ok(rated.collect())
}

/// The best-looking move, which is searched only if it has a rival. Where every move is a foul, it
/// is one of those.
pub(super) fn best(
    solver: &mut Solver,
    position: &Position,
    control: &Control,
    pace: Option<Duration>,
) -> Result<Guess, PlayError> {
    let best = match position.game().is_five_in_a_row() {
        true => think(solver, position, Limits { pace, ..Limits::BEST_MOVE }, control)?,
        false => rank(solver, position, 1, &[], control)?,
    };
    let foul = || Guess {
        estimate: Estimate::guessed(0.0),
        line: position.moves().take(1).collect(),
        is_decided: true,
        depth: None,
    };
    Ok(best.into_iter().next().unwrap_or_else(foul))
}

/// The move of a player of this `level`, who errs as people do.
pub(super) fn at_level(
    solver: &mut Solver,
    position: &Position,
    level: Level,
    random: &mut fastrand::Rng,
    control: &Control,
) -> Result<Cell, PlayError> {
    let (game, sight) = (position.game(), level.sight());
    let mut overlooks = |line: &[u16]| random.f64() < level.chance_to_overlook(game, line);
    if !game.is_five_in_a_row() {
        let field = &mut Field::overlooking(position, &mut overlooks);
        return Ok(lookahead::pick(field, sight, random, control));
    }
    let (board, unseen) = field_of_view::of(position, overlooks);
    let limits = Limits {
        multi_pv: sight.choices,
        excluded: unseen,
        depth: sight.gomoku_depth,
        ..Limits::BEST_MOVE
    };
    let engine = solver.engines.playing(game)?;
    // What an earlier, deeper search left in the table would make the level play better than it should.
    engine.forget();
    let rated = engine.think(&board, limits, control).into_iter();
    let allowed = rated.filter(|rated| position.foul_by_mover(rated.cell).is_none());
    match allowed.max_by_key(|rated| rated.score + random.i32(0..=sight.gomoku_whim)) {
        Some(rated) => Ok(rated.cell),
        None => Ok(best(solver, position, &control.for_nodes(1), None)?.cell()),
    }
}

/// Every legal move, the likeliest first, with no search.
pub(super) fn by_appeal(position: &Position) -> Vec<Cell> {
    match position.game().is_five_in_a_row() {
        true => moves::by_appeal(&Board::new(position)),
        false => Field::new(position).moves_by_appeal(),
    }
}
