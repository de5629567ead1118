use inarow::exercises::skip::*;

const FIRST: [i64; 12] = [1, 0, 0, 1, 2, 1, 0, 1, 2, 1, 0, 1];

fn numbers(diagram: &str) -> Vec<i64> {
    diagram.chars().map(|cell| ".XO".find(cell).unwrap() as i64).collect()
}

#[test]
fn the_three_boards_get_their_verdicts() {
    assert_eq!(numbers("X..XOX.XOX.X"), FIRST);
    assert_eq!(skip_winner(&FIRST), Some((1, [3, 5, 7, 9])));
    assert_eq!(skip_winner(&numbers("X.O.XOOXO..OX.X.X")), Some((2, [2, 5, 8, 11])));
    assert_eq!(skip_winner(&numbers("X.O.X...XOO")), None);
}

#[test]
fn all_match_nz_needs_one_player() {
    assert!(all_match_nz(&[]) && all_match_nz(&[2, 2, 2, 2]) && all_match_nz(&[-7]));
    assert!(!all_match_nz(&[0, 0, 0, 0]) && !all_match_nz(&[1, 1, 1, 2]));
}

#[test]
fn get_player_is_0_off_the_board() {
    let positions = [4, 100, 0, 11, 12, -1, i64::MIN, i64::MAX];
    assert_eq!(positions.map(|pos| get_player(pos, &FIRST)), [2, 0, 1, 1, 0, 0, 0, 0]);
}

#[test]
fn the_steps_list_positions() {
    assert_eq!(step1(2, 3), [2, 5, 8, 11]);
    assert_eq!(step1(1, i64::MAX), [1, i64::MAX, i64::MAX, i64::MAX]);
    assert_eq!(step2(1, 2), [[1, 2, 3, 4], [1, 3, 5, 7]]);
    assert!(step2(1, 0).is_empty() && step3(0).is_empty() && step3(-1).is_empty());
    let lists = step3(7);
    assert_eq!(
        (lists.len(), lists[0], lists[7], lists[55]),
        (56, [0, 1, 2, 3], [1, 2, 3, 4], [7, 14, 21, 28])
    );
}

#[test]
fn lists_off_the_board_are_dropped() {
    assert!(on_board(4, &[0, 3]) && on_board(0, &[]));
    assert!(!on_board(4, &[0, 4]) && !on_board(4, &[-1, 0]));
    let lists = [vec![3, 1], vec![4], vec![], vec![-1], vec![0]];
    assert_eq!(only_on_board(4, &lists), [vec![3, 1], vec![], vec![0]]);
}

#[test]
fn candidates_go_by_start_then_step() {
    let seven = [[0, 1, 2, 3], [0, 2, 4, 6], [1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5, 6]];
    assert_eq!(all_candidates(7), seven);
    for max in -2..40 {
        assert_eq!(all_candidates(max), only_on_board(max, &step3(max)));
    }
}

#[test]
fn skip_won_1_looks_at_the_given_cells() {
    assert!(skip_won_1(&FIRST, &[3, 5, 7, 9]) && skip_won_1(&FIRST, &[5, 7, 9, 11]));
    assert!(!skip_won_1(&FIRST, &[7, 9, 11, 13]) && !skip_won_1(&FIRST, &[3, 4, 5, 6]));
    assert!(!skip_won_1(&numbers("X.O.X...XOO"), &[1, 3, 5, 7]));
}

#[test]
fn skip_won_gets_its_examples() {
    assert!(skip_won(&[1, 0, 1, 0, 1, 0, 1]) && skip_won(&[1, 1, 1, 1, 0, 0, 0]));
    assert!(!skip_won(&[0, 1, 0, 2, 0, 2, 0]) && !skip_won(&[]) && !skip_won(&[1, 1, 1]));
}

#[test]
fn the_winner_is_the_first_candidate_that_wins_for_any_number_of_players() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut won = 0;
    for _ in 0..400 {
        let (len, players) =
            (rng.choice([20, 70, 200, 900]).unwrap(), rng.choice([1, 2, 5, 15, 40]).unwrap());
        let (len, blank_start) = (rng.i64(0..len), rng.i64(0..len) * rng.i64(0..2));
        let board: Vec<i64> = (0..len)
            .map(|i| if i < blank_start { 0 } else { rng.i64(-players..=players) })
            .collect();
        let plain = all_candidates(len).into_iter().find(|cells| skip_won_1(&board, cells));
        let plain = plain.map(|cells| (get_player(cells[0], &board), cells.map(|c| c as usize)));
        assert_eq!(skip_winner(&board), plain, "{board:?}");
        won += usize::from(skip_won(&board));
    }
    assert!((50..350).contains(&won), "{won}");
}

#[test]
fn a_million_cells_may_have_many_players() {
    // Each player holds cells 0, 1, 3 and 4 of a block, and all the others are distinct.
    let mut board: Vec<i64> =
        (0..1_000_000).map(|i| if i % 5 == 2 { -i } else { i / 5 + 1 }).collect();
    assert!(!skip_won(&board));
    let cells = [2, 300_002, 600_002, 900_002];
    cells.iter().for_each(|&cell| board[cell] = i64::MIN);
    assert_eq!(skip_winner(&board), Some((i64::MIN, cells)));
}
