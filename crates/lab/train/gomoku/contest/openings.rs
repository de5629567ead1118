//! The positions from which a match's games begin.

use std::{fs, path::Path};

use anyhow::Context;
use inarow_rules::{Cell, Game};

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
