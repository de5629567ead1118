//! Which colour an opening favours.

use std::cmp::Reverse;

use inarow_engine::Control;
use inarow_opening::Opening;
use inarow_rules::{Cell, Player, Position};
use inarow_solver::Solver;

use crate::{Estimate, PlayError, estimate::Guess, guess};

/// An opening on the scales.
#[derive(Clone)]
pub(super) struct Weight {
    /// For X.
    pub estimate: Estimate,
    /// The best next moves, best first.
    pub guesses: Vec<Guess>,
    /// How many of them X offers, where they are fifth moves.
    pub fifths: usize,
}

/// How far an estimate is from a half.
pub(super) fn tilt(estimate: Estimate) -> f64 {
    (estimate.get() - 0.5).abs()
}

/// Turns an estimate for `player` into one for X, or back.
pub(super) fn as_x(player: Player, estimate: Estimate) -> Estimate {
    if player == Player::X { estimate } else { estimate.for_opponent() }
}

/// How many fifth moves bear on the opening now: those named, or else the most that can be.
pub(super) fn fifths_at_stake(opening: &Opening) -> Option<usize> {
    let count = opening.fifths().unwrap_or(opening.rule().most_fifths());
    (opening.position().ply() == 4 && count > 0).then_some(count)
}

/// The best `count` of these `moves`, best first.
pub(super) fn rank_among(
    solver: &mut Solver,
    position: &Position,
    moves: &[Cell],
    count: usize,
    control: &Control,
) -> Result<Vec<Guess>, PlayError> {
    let others: Vec<Cell> = position.moves().filter(|cell| !moves.contains(cell)).collect();
    let mut guesses = guess::rank(solver, position, count, &others, control)?;
    guesses.sort_by_key(|guess| Reverse(guess.estimate));
    Ok(guesses)
}

/// Weighs an opening in which no fifth move is on offer yet. White picks the worst of those, so the
/// last one counts. Until their number is named, the most level one does.
pub(super) fn weigh(
    solver: &mut Solver,
    opening: &Opening,
    control: &Control,
) -> Result<Weight, PlayError> {
    let position = opening.position();
    let guesses = match fifths_at_stake(opening) {
        Some(count) => rank_among(solver, position, &opening.distinct_fifths(), count, control)?,
        None => guess::rank(solver, position, 1, &[], control)?,
    };
    // Estimates stop short of 0 and 1, so they can tie. Of those that favour X, the later is more level.
    let nearer = |&a: &usize, &b: &usize| {
        let place = if guesses[a].estimate > Estimate::LEVEL { b.cmp(&a) } else { a.cmp(&b) };
        tilt(guesses[a].estimate).total_cmp(&tilt(guesses[b].estimate)).then(place)
    };
    let index = match opening.fifths() {
        Some(_) => guesses.len().checked_sub(1),
        None => (0..guesses.len()).min_by(nearer),
    };
    let index = index.ok_or(PlayError::GameOver)?;
    let estimate = as_x(position.to_move(), guesses[index].estimate);
    Ok(Weight { estimate, guesses, fifths: index + 1 })
}
