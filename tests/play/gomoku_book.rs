//! The first player's built-in win in 15x15 gomoku.

use std::time::{Duration, Instant};

use inarow::{
    Cell, Kind, Outcome, Player, Position, Query, Solver,
    play::{Level, Opponent},
    search::Value,
};

use super::support::{greedy, play_out, position, solver};

/// Plays X against the defender that `seed` picks. Gives the game's plies, and X's slowest move.
fn win(seed: u64, defenders_time: Duration) -> (usize, Duration) {
    let (mut random, mut solvers) = (fastrand::Rng::with_seed(seed), [Solver::new(), solver()]);
    let (mut perfect, mut slowest) = (Opponent::new(Level::Perfect), Duration::ZERO);
    let level = Level::ALL.get(seed as usize % 8).copied();
    let mut engine = Opponent::new(level.unwrap_or(Level::Perfect))
        .with_seed(seed)
        .with_time_limit(defenders_time);
    let mut plies = 0;
    let winner = play_out(position(Kind::Gomoku, "start"), |position| {
        plies += 1;
        if position.to_move() == Player::X {
            let started = Instant::now();
            let choice = perfect.choose(&mut solvers[0], position).unwrap();
            slowest = slowest.max(started.elapsed());
            assert!(matches!(choice.proved(), Some(Outcome::Win(_))), "seed {seed}, ply {plies}");
            return choice.cell();
        }
        let mut within = |reach: usize| {
            let is_near =
                |cell: &Cell| (cell % 15).abs_diff(7).max((cell / 15).abs_diff(7)) <= reach;
            random.choice(position.moves().filter(is_near).collect::<Vec<_>>()).unwrap()
        };
        match seed % 8 {
            4 => within(7),
            5 => within(3),
            // The others begin at random too, or their games would repeat.
            _ if plies <= 2 + 2 * (seed / 8 % 2) as usize => within(1 + seed as usize / 16 % 4),
            6 => greedy(position, &mut random),
            _ => engine.choose(&mut solvers[1], position).unwrap().cell(),
        }
    });
    assert_eq!(winner, Some(Player::X), "seed {seed}");
    (plies, slowest)
}

#[test]
fn perfect_plays_only_proved_moves_until_it_has_five() {
    // In the last game, a glance does not find the win that the book leaves out.
    (0..32).chain([558]).for_each(|seed| _ = win(seed, Duration::from_millis(5)));
}

#[test]
fn the_book_answers_every_first_reply_with_no_search() {
    let (mut solver, weak) = (solver(), Query::new().weak(true));
    let first = position(Kind::Gomoku, "h8");
    let replies = first.moves().map(|cell| (first.after(cell).unwrap(), Value::Win));
    let start = Position::start(first.game().clone());
    for (position, value) in replies.chain([(start, Value::Win), (first.clone(), Value::Loss)]) {
        let found = solver.solve(&position, &weak).unwrap();
        assert_eq!((found.outcome.value(), found.nodes), (Some(value), 0));
    }
}

#[test]
fn without_the_book_a_search_finds_a_win_with_quiet_moves_and_its_line() {
    let (start, query) = (position(Kind::Gomoku, "h8 a1"), Query::new().weak(true).pv(true));
    let found = Solver::new().without_book().solve(&start, &query).unwrap();
    assert!(found.outcome.value() == Some(Value::Win) && found.nodes > 10_000, "{found:?}");
    let mut line = found.pv.unwrap().into_iter();
    assert_eq!(play_out(start, |_| line.next().unwrap()), Some(Player::X));
}

/// Prints the figures in docs/speed.md.
#[test]
#[ignore = "a measurement"]
fn measure_a_thousand_games() {
    let (plies, times): (Vec<_>, Vec<_>) =
        (0..1000).map(|seed| win(seed, Duration::from_millis(50))).unzip();
    println!(
        "longest game: {:?} plies; slowest move: {:?}",
        plies.iter().max(),
        times.iter().max()
    );
}
