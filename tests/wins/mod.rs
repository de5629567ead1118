//! The win check against the plain definition, and on boards too large for that.

mod certificate;

use certificate::{certificate, flipped};
use inarow::{Board, Cell, Game, Player};

fn board(game: Game, cell: impl FnMut(Cell) -> Option<Player>) -> Board {
    let cells = (0..game.cells()).map(cell).collect();
    Board::new(game, cells).unwrap()
}

/// Checks both players against every line of the game, and returns how many lines won.
fn assert_plain(board: &Board) -> usize {
    let game = board.game();
    let check = |player| {
        let wins = |line: &Vec<Cell>| line.iter().all(|&cell| board.cells()[cell] == Some(player));
        let plain: Vec<_> =
            game.lines().filter(|l| game.lines_count_for(player) && wins(l)).collect();
        assert!(board.wins(player).eq(plain.iter().cloned()), "{game}, {player}");
        assert_eq!(board.first_win(player).as_ref(), plain.first(), "{game}, {player}");
        plain.len()
    };
    Player::BOTH.map(check).iter().sum()
}

fn random_board(game: Game, rng: &mut fastrand::Rng) -> Board {
    let x = rng.choice([0.03, 0.3, 0.5, 0.8, 0.98, 1.0]).unwrap();
    board(game, |_| {
        if rng.f64() < x { Some(Player::X) } else { (rng.u8(..) > 20).then_some(Player::O) }
    })
}

#[test]
fn grids_of_every_shape_match_the_plain_definition() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut lines = 0;
    let shapes = [(1, 1), (3, 3), (7, 6), (2, 9), (15, 15), (1, 700), (700, 1), (2, 400), (3, 300)];
    for (width, height) in shapes.into_iter().chain([(63, 20), (64, 33), (65, 65), (1100, 6)]) {
        for k in [1, 2, 3, 4, 6, 17, 33, 64, 600] {
            for maker_breaker in [false, false, true] {
                let game =
                    Game::gomoku(width, height, k).unwrap().with_maker_breaker(maker_breaker);
                lines += assert_plain(&random_board(game, &mut rng));
            }
        }
    }
    assert!(lines > 100_000, "{lines}");
}

#[test]
fn rows_match_the_plain_definition() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut lines = 0;
    for cells in (1..70).chain([127, 128, 129, 511, 513, 1100]) {
        for k in [1, 2, 3, 4, 9, 20, 65, cells, cells + 1] {
            lines += assert_plain(&random_board(Game::skip(cells, k).unwrap(), &mut rng));
        }
    }
    assert!(lines > 100_000, "{lines}");
}

#[test]
fn custom_games_report_their_listed_lines() {
    let game = Game::custom(5, vec![vec![4, 0], vec![1], vec![0, 2, 4], vec![0, 3]]).unwrap();
    let board = board(game, |cell| Some(Player::BOTH[cell % 2]));
    assert_eq!(board.wins(Player::X).collect::<Vec<_>>(), [vec![0, 2, 4], vec![0, 4]]);
    assert_eq!(assert_plain(&board), 3);
}

#[test]
fn a_k_past_any_board_has_no_line() {
    for game in [
        Game::skip(9, usize::MAX),
        Game::skip(999, usize::MAX),
        Game::gomoku(3, 3, usize::MAX),
        Game::gomoku(99, 99, usize::MAX),
    ] {
        assert_eq!(board(game.unwrap(), |_| Some(Player::X)).first_win(Player::X), None);
    }
}

#[test]
fn certificates_have_no_winner_until_a_cell_changes() {
    let sizes = [34, 149, 696, 3703, 27_113, 103_474, 1_642_309];
    let primes = [(4, 11), (5, 37), (6, 139), (7, 617), (9, 3389), (10, 11_497), (13, 136_859)];
    for ((k, p), cells) in primes.into_iter().zip(sizes) {
        let board = certificate(k, p);
        assert_eq!(board.cells().len(), cells);
        // The full search of the largest takes seconds when optimised: the benchmark checks it.
        if cells < 1_000_000 {
            assert_eq!(Player::BOTH.map(|player| board.first_win(player)), [None, None]);
        }
        // The other multiples of p are all O's.
        let multiples: Vec<_> = (0..k).map(|i| i * p).collect();
        assert!(flipped(&board, 0).wins(Player::O).any(|line| line == multiples), "k = {k}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for (cells, k, density) in [(60_000, 14, 0.5), (300_000, 6, 0.05)] {
        let mut rng = fastrand::Rng::with_seed(3);
        let game = Game::skip(cells, k).unwrap();
        let board = board(game, |_| (rng.f64() < density).then_some(Player::X));
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| board.wins(Player::X).collect::<Vec<_>>())
        });
        assert!(one.len() > 50 && one.is_sorted() && one == five, "{} lines", one.len());
    }
}

#[test]
fn a_row_with_trillions_of_lines_streams_its_first() {
    let board = board(Game::skip(Game::MAX_CELLS, 4).unwrap(), |_| Some(Player::X));
    let expected = (1..=10_000).map(|step| vec![0, step, 2 * step, 3 * step]);
    assert!(board.wins(Player::X).take(10_000).eq(expected));
}

#[test]
fn a_few_markers_on_the_longest_row_are_found() {
    let cells = Game::MAX_CELLS;
    let line = [1, 2, 3, 4].map(|i| i * (cells / 4) - 1);
    let held = |cell: Cell| line.contains(&cell) || cell.is_power_of_two();
    let board = board(Game::skip(cells, 4).unwrap(), |cell| held(cell).then_some(Player::O));
    assert_eq!(board.wins(Player::O).collect::<Vec<_>>(), [line]);
}

#[test]
fn long_lines_that_just_fail_are_not_retried_from_each_start() {
    let k = 400_000;
    let row = board(Game::skip(2 * k, k).unwrap(), |cell| (cell != k - 1).then_some(Player::X));
    let ends: Vec<_> = row.wins(Player::X).map(|line| (line[0], line[k - 1])).collect();
    assert_eq!(ends, [(0, 2 * k - 2), (k, 2 * k - 1)]);

    // A cross of blanks cuts every line but those in the bottom right corner.
    let (side, k) = (2000, 1000);
    let held = |cell: Cell| cell / side != k - 1 && cell % side != k - 1;
    let grid = board(Game::gomoku(side, side, k).unwrap(), |cell| held(cell).then_some(Player::X));
    assert_eq!(grid.first_win(Player::X), Some((k..side).collect()));
    assert_eq!(grid.wins(Player::X).count(), 2 * (side - 1) + 2);
}
