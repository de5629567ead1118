//! Times `--all-moves` with the built-in book over whole 7x6 games, and hunts for the slowest position.
//!
//! `cargo bench --bench book -- [GAMES]`. Each position gets a new solver with the default settings.

use std::{
    env,
    time::{Duration, Instant},
};

use fastrand::Rng;
use inarow::{Cell, Kind, Position, Query, Solution, Solver, notation::Setup};

/// How many of the slowest positions have their neighbours tried, in turn.
const HUNTS: usize = 4;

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

    let mut slowest = (Duration::ZERO, String::new());
    for _ in 0..HUNTS {
        let Some((time, moves)) = times.pop() else { break };
        let siblings =
            (0..7).map(|column| extended(&moves[..moves.len().saturating_sub(1)], column));
        let neighbours = siblings
            .filter(|other| *other != moves)
            .filter_map(|moves| Some((timed(&position(&moves)?).0, moves)));
        slowest = neighbours.chain([(time, moves.clone()), slowest]).max().expect("two at least");
    }
    println!("The slowest position found: {} in {:.2?}", slowest.1, slowest.0);
}
