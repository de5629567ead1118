//! Seeded, distinct positions from random games.

use std::{collections::HashSet, time::Duration};

use fastrand::Rng;
use inarow::{
    Cell, Position, Solver,
    notation::move_list,
    play::{Level, Opponent},
};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{classes::Game, error::OrRaise, threads::interruptible};

/// After this many games in a row that give nothing new, there is taken to be little left.
const PATIENCE: usize = 20_000;

/// Enough for a player who looks no moves ahead.
const MEMORY: usize = 4 << 20;

/// `count` move lists that lead to distinct positions, none of them over.
#[pyfunction]
pub fn sample(
    py: Python<'_>,
    game: &Game,
    count: usize,
    seed: u64,
    plies: (u32, u32),
    blunders: f64,
    by_players: bool,
) -> PyResult<Vec<String>> {
    let game = game.settled()?;
    Solver::supports(&game).or_raise()?;
    let (start, (fewest, most)) = (Position::start(game.clone()), plies);
    interruptible(py, None, |monitor| {
        let (mut random, mut seen, mut lists) = (Rng::with_seed(seed), HashSet::new(), Vec::new());
        let (mut misses, mut solver) = (0, Solver::new().with_threads(1).with_memory(MEMORY));
        while lists.len() < count && !monitor.is_cancelled() {
            let length = random.u32(fewest..=most) as usize;
            let played = match by_players {
                true => play_out(&mut solver, &start, length, blunders, &mut random),
                false => wander(&start, length, blunders, &mut random),
            };
            match played {
                Some((moves, end)) if seen.insert(end.board().cells().to_vec()) => {
                    lists.push(if length == 0 { "start".into() } else { move_list(&game, &moves) });
                    misses = 0;
                }
                _ if misses < PATIENCE => misses += 1,
                _ => {
                    return Err(PyValueError::new_err(format!(
                        "random games of {game} gave only {} distinct positions of {fewest} to \
                         {most} plies, not {count}",
                        lists.len()
                    )));
                }
            }
        }
        Ok(lists)
    })
}

/// Plays `length` random moves, none of which ends the game. But for `blunders`, each also leaves
/// no win at once where it can: plain random play gives positions that are nearly all trivial.
fn wander(
    start: &Position,
    length: usize,
    blunders: f64,
    random: &mut Rng,
) -> Option<(Vec<Cell>, Position)> {
    let (mut played, mut position) = (Vec::new(), start.clone());
    for _ in 0..length {
        let mut moves: Vec<(u64, Cell)> = position.moves().map(|c| (random.u64(..), c)).collect();
        moves.sort_unstable();
        let mut open = (moves.iter())
            .filter_map(|&(_, cell)| Some((cell, position.after(cell).ok()?)))
            .filter(|(_, next)| !next.is_over());
        let any = open.next()?;
        let (cell, next) = match random.f64() < blunders || !any.1.can_win_at_once() {
            true => any,
            false => open.find(|(_, next)| !next.can_win_at_once()).unwrap_or(any),
        };
        played.push(cell);
        position = next;
    }
    Some((played, position))
}

/// The same for open gomoku, where random moves give no board on which a game is ever played. Each
/// move is a casual player's or, for `blunders`, a beginner's.
fn play_out(
    solver: &mut Solver,
    start: &Position,
    length: usize,
    blunders: f64,
    random: &mut Rng,
) -> Option<(Vec<Cell>, Position)> {
    let (mut played, mut position) = (Vec::new(), start.clone());
    for _ in 0..length {
        let level = if random.f64() < blunders { Level::Beginner } else { Level::Casual };
        let mut player =
            Opponent::new(level).with_seed(random.u64(..)).with_time_limit(Duration::MAX);
        played.push(player.choose(solver, &position).ok()?.cell());
        position.play(played[played.len() - 1]).ok()?;
    }
    (!position.is_over()).then_some((played, position))
}
