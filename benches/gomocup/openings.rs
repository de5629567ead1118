//! The positions from which a match's games begin.

use std::{fs, path::Path, time::Duration};

use anyhow::Context;
use inarow::{Cell, Game, Position, Solver, play::Analyst};

/// An opening is balanced if its estimate stays this near a half.
const BALANCED: f64 = 0.12;

/// Reads Gomocup's form: an opening a line, as offsets from the centre.
pub fn read(path: &Path, game: &Game) -> anyhow::Result<Vec<Vec<Cell>>> {
    let (side, text) =
        (game.width(), fs::read_to_string(path).with_context(|| path.display().to_string())?);
    let opening = |line: &str| {
        let place = |offset: &str| {
            (side / 2).checked_add_signed(offset.trim().parse().ok()?).filter(|&at| at < side)
        };
        let places: Vec<usize> = line.split(',').map(place).collect::<Option<_>>()?;
        let (pairs, []) = places.as_chunks() else { return None };
        Some(pairs.iter().map(|[x, y]| y * side + x).collect())
    };
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| opening(line).with_context(|| format!("{line:?} is not an opening on {game}")))
        .collect()
}

/// Three to seven stones, near one another anywhere on the board, that look level to our engine.
pub fn balanced(
    game: &Game,
    solver: &mut Solver,
    random: &mut fastrand::Rng,
) -> anyhow::Result<Vec<Cell>> {
    let side = game.width();
    'tries: loop {
        let (mut position, mut cells) = (Position::start(game.clone()), Vec::new());
        let (centre, count) = ([0; 2].map(|_| random.usize(..side)), random.usize(3..=7));
        while cells.len() < count {
            let [x, y] = centre.map(|at| random.usize(at.saturating_sub(3)..side.min(at + 4)));
            cells.extend(position.play(y * side + x).ok().map(|()| y * side + x));
        }
        for (millis, slack) in [(3, 2.0), (20, 1.5), (200, 1.0)] {
            let advice = Analyst::new(solver)
                .with_time_limit(Duration::from_millis(millis))
                .analyse(&position, 1, |_| {})?;
            if advice
                .first()
                .is_none_or(|best| (best.estimate.get() - 0.5).abs() > slack * BALANCED)
            {
                continue 'tries;
            }
        }
        return Ok(cells);
    }
}

/// The middle point, and a reply within three steps of it.
pub fn middle(game: &Game, random: &mut fastrand::Rng) -> Vec<Cell> {
    let (side, half) = (game.width(), game.width() / 2);
    loop {
        let [x, y] = [0; 2].map(|_| random.usize(half - 3..=half + 3));
        if [x, y] != [half; 2] {
            return vec![half * side + half, y * side + x];
        }
    }
}
