//! Times `solve --weak` from the empty board, beside plain alpha-beta and OpenSpiel's.
//!
//! `cargo bench --bench placement -- [--limit SECONDS] [--python PATH] [WORD...]` runs the games
//! whose names contain one of the words. Each peer gets the limit, 10 seconds by default. OpenSpiel
//! runs if a Python that has `open_spiel` is given. A wrong value stops the benchmark.

use std::{
    collections::HashMap,
    env,
    process::Command,
    time::{Duration, Instant},
};

use inarow::{Game, Position, Query, Solver, search::Value};

/// Games that are timed together, with their published or proved values.
type Group = (String, Vec<(Game, Value)>);

fn groups() -> Vec<Group> {
    use Value::{Draw, Loss, Win};
    let grid = |(width, height, k, value)| {
        let game = Game::gomoku(width, height, k).unwrap();
        (format!("{width}x{height}, k = {k}"), vec![(game, value)])
    };
    let row = |cells| (Game::skip(cells, 4).unwrap(), if cells < 15 { Draw } else { Win });
    let maker_breaker = |cells| {
        let game = Game::skip(cells, 5).unwrap().with_maker_breaker(true);
        (format!("Maker-Breaker {cells}, k = 5"), vec![(game, if cells < 28 { Loss } else { Win })])
    };
    let small =
        [(3, 3, 3, Draw), (4, 3, 3, Win), (4, 4, 4, Draw), (5, 5, 4, Draw), (6, 6, 5, Draw)];
    let large = [(6, 5, 4, Win), (8, 4, 4, Draw), (9, 4, 4, Win), (7, 7, 5, Draw)];
    let rows = ("skip 1 to 40, k = 4".into(), (1..=40).map(row).collect());
    let grids = small.into_iter().chain(large).map(grid);
    grids.chain([rows]).chain((24..=28).map(maker_breaker)).collect()
}

/// A finished search: its value, nodes and seconds.
type Run = (Value, u64, f64);

fn inarow(game: &Game, solver: Solver) -> Option<Run> {
    let (mut solver, start) = (solver, Instant::now());
    let solution = solver.solve(&Position::start(game.clone()), &Query::new().weak(true)).unwrap();
    Some((solution.outcome.value()?, solution.nodes, start.elapsed().as_secs_f64()))
}

/// Alpha-beta on bitboards with a table, trying the cells on most lines first.
struct Plain {
    /// Each cell's bit, and the lines through it.
    cells: Vec<(u64, Vec<u64>)>,
    maker_breaker: bool,
    bounds: HashMap<(u64, u64), (i8, i8)>,
    nodes: u64,
    deadline: Instant,
}

impl Plain {
    fn run(game: &Game, limit: Duration) -> Option<Run> {
        let start = Instant::now();
        let lines: Vec<u64> = game.lines().map(|line| line.iter().map(|c| 1 << c).sum()).collect();
        let through = |bit| (bit, lines.iter().copied().filter(|line| line & bit != 0).collect());
        let mut cells: Vec<(u64, Vec<u64>)> = (0..game.cells()).map(|c| through(1 << c)).collect();
        cells.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
        let (maker_breaker, deadline) = (game.is_maker_breaker(), start + limit);
        let mut plain = Plain { cells, maker_breaker, bounds: HashMap::new(), nodes: 0, deadline };
        let value =
            [Value::Loss, Value::Draw, Value::Win][(plain.score(0, 0, -1, 1)? + 1) as usize];
        Some((value, plain.nodes, start.elapsed().as_secs_f64()))
    }

    fn score(&mut self, mine: u64, theirs: u64, alpha: i8, beta: i8) -> Option<i8> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(4096) && Instant::now() > self.deadline {
            return None;
        }
        let taken = mine | theirs;
        let is_breaker = self.maker_breaker && taken.count_ones() % 2 == 1;
        if taken.count_ones() as usize == self.cells.len() {
            return Some(if is_breaker { 1 } else { -i8::from(self.maker_breaker) });
        }
        let wins = |(bit, lines): &(u64, Vec<u64>)| {
            taken & bit == 0 && lines.iter().any(|line| line & !mine == *bit)
        };
        if !is_breaker && self.cells.iter().any(wins) {
            return Some(1);
        }
        let (lower, upper) = self.bounds.get(&(mine, theirs)).copied().unwrap_or((-1, 1));
        let (alpha, beta) = (alpha.max(lower), beta.min(upper));
        if alpha >= beta {
            return Some(if lower >= beta { lower } else { upper });
        }
        let mut best = -1;
        for index in 0..self.cells.len() {
            let bit = self.cells[index].0;
            if taken & bit == 0 && best < beta {
                best = best.max(-self.score(theirs, mine | bit, -beta, -alpha.max(best))?);
            }
        }
        let bounds =
            (if best > alpha { best } else { lower }, if best < beta { best } else { upper });
        self.bounds.insert((mine, theirs), bounds);
        Some(best)
    }
}

fn open_spiel(python: &str, game: &Game, limit: Duration) -> Option<Run> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/open_spiel_mnk.py");
    let numbers = [game.width(), game.height(), game.k()].map(|number| number.to_string());
    let mut command = Command::new(python);
    let output = command.arg(script).args(numbers).arg(limit.as_secs_f64().to_string()).output();
    let output = output.expect("--python names a program");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let run: Option<(usize, u64, f64)> = serde_json::from_slice(&output.stdout).unwrap();
    run.map(|(points, nodes, seconds)| {
        ([Value::Loss, Value::Draw, Value::Win][points], nodes, seconds)
    })
}

/// The nodes and seconds of the group's slowest game, if all finish.
fn slowest(games: &[(Game, Value)], search: impl Fn(&Game) -> Option<Run>) -> Option<(u64, f64)> {
    games.iter().try_fold((0, 0.0), |slowest, (game, expected)| {
        let (value, nodes, seconds) = search(game)?;
        assert_eq!(value, *expected, "the value of {game}");
        Some(if seconds > slowest.1 { (nodes, seconds) } else { slowest })
    })
}

fn main() {
    let (mut limit, mut python, mut words) = (Duration::from_secs(10), None, Vec::new());
    let mut args = env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--bench" => {}
            "--python" => python = args.next(),
            "--limit" => {
                let seconds = args.next().and_then(|seconds| seconds.parse().ok());
                limit = Duration::from_secs_f64(seconds.expect("--limit takes seconds"));
            }
            _ => words.push(arg),
        }
    }
    println!("| game | nodes | one thread | all threads | plain alpha-beta | OpenSpiel |");
    println!("| --- | ---: | ---: | ---: | --- | --- |");
    for (name, games) in groups() {
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        let (nodes, one) =
            slowest(&games, |game| inarow(game, Solver::new().with_threads(1))).unwrap();
        let (_, all) = slowest(&games, |game| inarow(game, Solver::new())).unwrap();
        let beside = |peer: Option<(u64, f64)>| match peer {
            Some((nodes, seconds)) => {
                format!("{nodes} nodes, {seconds:.4} s, {:.1}x", seconds / one)
            }
            None => format!("over {limit:?}"),
        };
        let plain = beside(slowest(&games, |game| Plain::run(game, limit)));
        let peer = python.as_deref().filter(|_| games[0].0.kind().is_grid());
        let peer =
            peer.map(|python| beside(slowest(&games, |game| open_spiel(python, game, limit))));
        let peer = peer.as_deref().unwrap_or("not run");
        println!("| {name} | {nodes} | {one:.4} s | {all:.4} s | {plain} | {peer} |");
    }
}
