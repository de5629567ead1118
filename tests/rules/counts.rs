//! The rules against published counts of games and positions.

use std::collections::HashSet;

use inarow::{Cell, Game, Player, Position};

/// Visits every position within `depth` plies once. `is_new` is told its cells as a base-3 number.
fn walk(
    (position, key): (&Position, u128),
    depth: usize,
    is_new: &mut impl FnMut(u128) -> bool,
    visit: &mut impl FnMut(&Position),
) {
    visit(position);
    for cell in position.moves().filter(|_| position.ply() < depth) {
        let key = key + 3u128.pow(cell as u32) * (1 + position.ply() as u128 % 2);
        if is_new(key) {
            walk((&position.after(cell).unwrap(), key), depth, is_new, visit);
        }
    }
}

pub fn all_positions(game: &Game, mut visit: impl FnMut(&Position)) {
    let mut seen = vec![false; 3usize.pow(game.cells() as u32)];
    let mut is_new = |key| !std::mem::replace(&mut seen[key as usize], true);
    walk((&Position::start(game.clone()), 0), usize::MAX, &mut is_new, &mut visit);
}

/// 0 for the first player's win, 1 for the second's, 2 for a draw.
fn ending(position: &Position) -> usize {
    position.winner().map_or(2, |winner| usize::from(winner != position.game().first()))
}

fn tictactoe() -> Game {
    Game::tictactoe(3, 3, 3).unwrap()
}

#[test]
fn tictactoe_games() {
    fn play_out(position: &Position, endings: &mut [usize; 3]) {
        if position.is_over() {
            endings[ending(position)] += 1;
        }
        position.moves().for_each(|cell| play_out(&position.after(cell).unwrap(), endings));
    }
    let mut endings = [0; 3];
    play_out(&Position::start(tictactoe()), &mut endings);
    assert_eq!(endings, [131_184, 77_904, 46_080]);
}

#[test]
fn tictactoe_positions() {
    const TURN: [Cell; 9] = [6, 3, 0, 7, 4, 1, 8, 5, 2];
    const FLIP: [Cell; 9] = [2, 1, 0, 5, 4, 3, 8, 7, 6];
    let (mut count, mut endings, mut classes) = (0, [0; 3], HashSet::new());
    all_positions(&tictactoe(), |position| {
        count += 1;
        if position.is_over() {
            endings[ending(position)] += 1;
        }
        let mut cells: [Option<Player>; 9] = position.board().cells().try_into().unwrap();
        let images = [TURN, TURN, TURN, FLIP, TURN, TURN, TURN, FLIP].map(|map| {
            cells = map.map(|from| cells[from]);
            cells
        });
        classes.insert(images.into_iter().min());
    });
    assert_eq!((count, classes.len(), endings), (5_478, 765, [626, 316, 16]));
}

fn is_full_run() -> bool {
    std::env::var_os("INAROW_FULL_SETS").is_some()
}

/// k = 4 is counted only where `INAROW_FULL_SETS` is set.
#[test]
fn positions_on_4x4() {
    for &(k, expected) in &[(3, 6_036_001), (4, 9_722_011)][..if is_full_run() { 2 } else { 1 }] {
        let mut count = 0;
        all_positions(&Game::tictactoe(4, 4, k).unwrap(), |_| count += 1);
        assert_eq!(count, expected, "k = {k}");
    }
}

/// OEIS A212693. The last two plies are counted only where `INAROW_FULL_SETS` is set.
#[test]
fn connect_four_positions_by_ply() {
    let expected =
        [1, 7, 49, 238, 1_120, 4_263, 16_422, 54_859, 184_275, 558_186, 1_662_623, 4_568_683];
    let depth = if is_full_run() { 11 } else { 9 };
    let (mut counts, mut seen) = (vec![0; depth + 1], HashSet::new());
    let start = Position::start(Game::connect4(7, 6, 4).unwrap());
    walk((&start, 0), depth, &mut |key| seen.insert(key), &mut |p| counts[p.ply()] += 1);
    assert_eq!(counts, expected[..=depth]);
}

#[test]
fn winning_lines() {
    let count = |game: Result<Game, _>| game.unwrap().lines().count();
    assert_eq!(count(Game::connect4(7, 6, 4)), 69);
    assert_eq!(count(Game::gomoku(15, 15, 5)), 572);
    assert_eq!(count(Game::skip(13, 4)), 10 + 7 + 4 + 1);
    assert_eq!(count(Game::tictactoe(3, 2, 1)), 6);
    assert_eq!(count(Game::tictactoe(2, 2, 2)), 6);
    assert_eq!(count(Game::tictactoe(3, 3, 4)), 0);
    assert_eq!(count(Game::skip(9, usize::MAX)), 0);
}
