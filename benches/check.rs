//! The win check beside the plain loop, on Rabung's certificates: `cargo bench --bench check`.
//!
//! A wrong answer fails the run. Rivals take turns, and each keeps its best time.

#[path = "../tests/wins/certificate.rs"]
mod certificate;

use std::{hint::black_box, time::Instant};

use certificate::{certificate, flipped};
use inarow::{Board, Cell, Game, Player};

/// The first line of X, and of O.
type Answer = [Option<Vec<Cell>>; 2];

/// Every start and step, for both players in one pass, leaving a line at its first wrong cell.
fn plain(board: &Board) -> Answer {
    let (cells, k) = (board.cells(), board.game().k());
    let mut answer = [None, None];
    for (start, &marker) in cells.iter().enumerate() {
        let Some(player) = marker else { continue };
        let first = &mut answer[usize::from(player == Player::O)];
        if first.is_none() {
            *first = (1..=(cells.len() - 1 - start) / (k - 1))
                .find(|step| (1..k).all(|i| cells[start + i * step] == marker))
                .map(|step| (0..k).map(|i| start + i * step).collect());
        }
    }
    answer
}

fn kernel(board: &Board) -> Answer {
    Player::BOTH.map(|player| board.first_win(player))
}

/// The seconds that `check` takes, on a pool of `threads`, to find that `board` has no winner.
fn seconds(check: fn(&Board) -> Answer, board: &Board, threads: usize) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
    pool.install(|| {
        let began = Instant::now();
        assert_eq!(check(black_box(board)), [None, None], "{}", board.game());
        began.elapsed().as_secs_f64()
    })
}

fn best(runs: usize, board: &Board, threads: usize) -> f64 {
    (0..runs).map(|_| seconds(kernel, board, threads)).fold(f64::INFINITY, f64::min)
}

/// The seconds for each check, when two one-thread checks that share nothing run at once. No way of
/// dividing one check between two threads can be expected to beat this.
fn side_by_side(board: &Board) -> f64 {
    let (a, b) = std::thread::scope(|scope| {
        let other = scope.spawn(|| seconds(kernel, board, 1));
        (seconds(kernel, board, 1), other.join().expect("a right answer"))
    });
    (a + b) / 4.0
}

fn best_of_turns<const N: usize>(rounds: usize, round: impl Fn() -> [f64; N]) -> [f64; N] {
    let better = |a: [f64; N], b: [f64; N]| std::array::from_fn(|i| a[i].min(b[i]));
    (0..rounds).map(|_| round()).fold([f64::INFINITY; N], better)
}

fn main() {
    // "No winner" is also what a broken check would say, so first compare on boards that have one.
    let small = certificate(9, 3389);
    let changed = [0, 5000, 13_000, 20_000].map(|cell| flipped(&small, cell));
    let expected = changed.each_ref().map(plain);
    assert!(expected.iter().flatten().any(Option::is_some));
    assert_eq!(changed.each_ref().map(kernel), expected);

    let board = certificate(10, 11_497);
    let [looped, fast] = best_of_turns(2, || [seconds(plain, &board, 1), best(20, &board, 1)]);
    println!("{}", board.game());
    println!("  plain loop   {:9.1} ms", looped * 1e3);
    println!(
        "  one thread   {:9.1} ms  {:.0} times the plain loop (target 200)",
        fast * 1e3,
        looped / fast
    );

    let board = certificate(13, 136_859);
    let [one, two, apart] =
        best_of_turns(3, || [best(1, &board, 1), best(1, &board, 2), side_by_side(&board)]);
    println!("{}", board.game());
    println!("  one thread   {:9.1} ms", one * 1e3);
    println!(
        "  two threads  {:9.1} ms  {:.2} times one thread (target nearly 2)",
        two * 1e3,
        one / two
    );

    println!("  two separate checks at once run {:.2} times as fast as in turn", one / apart);

    // Pairs of columns, staggered from row to row, hold no three in a line.
    for k in [5, 2000] {
        let cells = (0..4096 * 4096).map(|c| Some(Player::BOTH[(c / 2 + c / 4096) % 2])).collect();
        let board =
            Board::new(Game::gomoku(4096, 4096, k).expect("a game"), cells).expect("a board");
        println!("{}\n  one thread   {:9.1} ms", board.game(), best(5, &board, 1) * 1e3);
    }
}
