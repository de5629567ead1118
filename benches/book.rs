//! Times `--all-moves` with the built-in book over whole 7x6 games, and hunts for the slowest position.
//!
//! `cargo bench --bench book -- [GAMES]`. Each position gets a new solver with the default settings.

use std::{
    collections::HashSet,
    env,
    time::{Duration, Instant},
};

use fastrand::Rng;
use inarow::{Cell, Kind, Position, Query, Solution, Solver, notation::Setup};

/// The hunt tries this many changes, each to one of so many of the slowest positions.
const HUNT: usize = 400;
const QUARRY: usize = 8;

fn position(moves: &str) -> Option<Position> {
    Setup::new(Kind::Connect4)
        .position(if moves.is_empty() { "start" } else { moves })
        .ok()
        .filter(|p| !p.is_over())
}

/// The time for every move's outcome, which must agree with the position's own.
fn timed(position: &Position) -> (Duration, Solution) {
    let started = Instant::now();
    let solution =
        Solver::new().solve(position, &Query::new().all_moves(true)).expect("a solvable game");
    let time = started.elapsed();
    let values = solution.moves.iter().flatten().map(|(_, outcome)| outcome.value());
    assert_eq!(values.max().flatten(), solution.outcome.value(), "{position:?}");
    (time, solution)
}

fn extended(moves: &str, cell: Cell) -> String {
    format!("{moves}{}", cell % 7 + 1)
}

/// `moves` with one of them replaced, removed or added.
fn changed(moves: &str, rng: &mut Rng) -> String {
    let (before, after) = moves.split_at(rng.usize(..=moves.len()));
    let rest = after.get(1..).unwrap_or_default();
    match rng.u8(..6) {
        0 => format!("{before}{rest}"),
        1 => extended(before, rng.usize(..7)) + after,
        _ => extended(before, rng.usize(..7)) + rest,
    }
}

fn main() {
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let games = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(20);
    let (mut rng, mut times) = (Rng::with_seed(1), Vec::new());
    for game in 0..games {
        // The players range from perfect to random.
        let (skill, mut moves) = (1.0 - f64::from(game % 5) / 4.0, String::new());
        while let Some(position) = position(&moves) {
            let (time, solution) = timed(&position);
            let choices = solution.moves.iter().flatten();
            let is_careful = rng.f64() < skill;
            let fit = choices.filter(|&&(_, outcome)| !is_careful || outcome == solution.outcome);
            let &(cell, _) = rng.choice(fit.collect::<Vec<_>>()).expect("a move");
            times.push((time, moves.clone()));
            moves = extended(&moves, cell);
        }
    }
    times.sort();
    let at = |share: f64| times[((times.len() - 1) as f64 * share) as usize].0;
    let slow = times.iter().filter(|(time, _)| time.as_secs() >= 1).count();
    println!(
        "{} positions of {games} games: median {:.1?}, 90th percentile {:.1?}",
        times.len(),
        at(0.5),
        at(0.9)
    );
    println!("{slow} took a second or more, and the slowest {:.2?}", at(1.0));

    let mut tried: HashSet<_> = times.iter().map(|(_, moves)| moves.clone()).collect();
    for _ in 0..HUNT {
        let (_, moves) = rng.choice(times.iter().rev().take(QUARRY)).expect("a game was played");
        let moves = changed(moves, &mut rng);
        if let Some(position) = position(&moves).filter(|_| tried.insert(moves.clone())) {
            times.push((timed(&position).0, moves));
            times.sort();
        }
    }
    println!("The slowest positions that a hunt found:");
    times.iter().rev().take(3).for_each(|(time, moves)| println!("{moves} in {time:.2?}"));
}
