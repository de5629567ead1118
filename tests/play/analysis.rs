use std::time::Duration;

use inarow::{
    Cell, Game, Kind, Outcome, Player, Position,
    notation::{Columns, Setup},
    play::{Analyst, Choice, Fault, Notebook, PlayError, Review, threats},
    search::{Length, Monitor},
};

use super::support::{Minimax, play_out, position, solver};

fn small_games() -> [Game; 3] {
    [Game::tictactoe(3, 3, 3), Game::connect4(4, 3, 3), Game::skip(9, 3)].map(Result::unwrap)
}

fn random_game(start: &Position, random: &mut fastrand::Rng) -> Vec<Cell> {
    let mut moves = Vec::new();
    play_out(start.clone(), |position| {
        moves.extend(random.choice(position.moves().collect::<Vec<_>>()));
        moves[moves.len() - 1]
    });
    moves
}

/// Whether `claimed` is true of a position or move whose outcome is `exact`.
fn is_true(claimed: Outcome, exact: Outcome) -> bool {
    claimed.value().is_none_or(|value| Some(value) == exact.value())
        && claimed.plies().is_none_or(|plies| Some(plies) == exact.plies())
        && claimed.plies_at_most().is_none_or(|bound| exact.plies() <= Some(bound))
}

#[test]
fn ratings_are_true_at_every_stage_and_exact_at_the_end() {
    let mut random = fastrand::Rng::with_seed(3);
    for game in small_games() {
        let (mut minimax, mut solver) = (Minimax::default(), solver());
        for _ in 0..10 {
            let mut position = Position::start(game.clone());
            for cell in random_game(&position, &mut random) {
                let exact: Vec<_> =
                    position.moves().map(|c| (c, minimax.of_move(&position, c))).collect();
                let outcome = minimax.outcome(&position);
                let ratings = Analyst::new(&mut solver).rate_moves(&position, |so_far| {
                    assert!(is_true(so_far.outcome, outcome), "{so_far:?}");
                    assert!(so_far.moves.iter().zip(&exact).all(|(a, b)| is_true(a.1, b.1)));
                });
                let ratings = ratings.unwrap();
                assert_eq!(
                    (ratings.outcome, &ratings.moves, ratings.complete),
                    (outcome, &exact, true)
                );
                assert!(exact.contains(&(ratings.best.unwrap().cell(), outcome)));
                position.play(cell).unwrap();
            }
        }
    }
}

#[test]
fn a_review_lists_exactly_the_mistakes_that_minimax_finds() {
    let mut random = fastrand::Rng::with_seed(4);
    let (mut faults, mut counted) = (Vec::new(), 0);
    for game in small_games() {
        let (mut minimax, mut solver, start) =
            (Minimax::default(), solver(), Position::start(game));
        for _ in 0..30 {
            let moves = random_game(&start, &mut random);
            let review = Analyst::new(&mut solver).review(&start, &moves, |_| {}).unwrap();
            let (mut position, mut losing) = (start.clone(), None);
            for (index, &cell) in moves.iter().enumerate() {
                let (before, after) =
                    (minimax.outcome(&position), minimax.of_move(&position, cell));
                let is_quick = matches!(before, Outcome::Win(Length::Exact(..=7)));
                assert_eq!(review.outcomes[index], before);
                let (list, fault) = match () {
                    () if after.value() < before.value() => {
                        (&review.mistakes, Some(Fault::Blunder))
                    }
                    () if review.decisive == Some(index) => {
                        (&review.mistakes, Some(Fault::MissedBlock))
                    }
                    () => (&review.lapses, (is_quick && after != before).then_some(Fault::Slip)),
                };
                let found = list.iter().find(|mistake| mistake.index == index);
                assert_eq!(
                    found.map(|m| (m.fault, m.after, m.is_proved())),
                    fault.map(|f| (f, after, true))
                );
                assert!(
                    found.is_none_or(|m| minimax.of_move(&position, m.better.cell()) == before)
                );
                assert!(fault != Some(Fault::MissedBlock) || after.plies() < before.plies());
                if fault == Some(Fault::Blunder) && matches!(after, Outcome::Loss(_)) {
                    losing = Some(index);
                }
                faults.extend(fault);
                position.play(cell).unwrap();
            }
            assert_eq!(review.loser, position.winner().map(Player::other));
            assert!(
                review.complete
                    && (losing.is_none() || review.loser.is_none() || review.decisive == losing)
            );
            let listed = review.mistakes.len() + review.lapses.len();
            assert_eq!(listed, faults.len() - std::mem::replace(&mut counted, faults.len()));
        }
    }
    assert!([Fault::Blunder, Fault::Slip, Fault::MissedBlock].iter().all(|f| faults.contains(f)));
}

/// Reviews a game of gomoku on a board past the solver's limits.
fn review_unsolvable(moves: &str) -> (Game, Review) {
    let record = Setup::from(&Game::gomoku(30, 30, 5).unwrap()).record(moves).unwrap();
    let review = Analyst::new(&mut solver()).review(&record.start, &record.moves, |_| {});
    (record.start.game().clone(), review.unwrap())
}

#[test]
fn a_loss_from_an_unsolved_position_is_not_called_proved() {
    let (game, review) = review_unsolvable("h1 h9 i1 i9 j1 j9 a1 k9");
    let mistake = review.mistakes.last().unwrap();
    assert_eq!((mistake.index, mistake.fault, mistake.is_proved()), (6, Fault::Blunder, true));
    assert_eq!((review.decisive, review.loser), (Some(6), Some(Player::X)));
    let ignored = review.explanations.last().unwrap().ignored.as_ref().unwrap();
    assert!(Columns::FromOne.move_list(&game, &ignored.line).contains("h9 i9 j9"), "{ignored:?}");
    let earlier =
        review.mistakes.iter().chain(&review.lapses).find(|mistake| mistake.index == 5).unwrap();
    assert!(
        !earlier.is_proved() && matches!(earlier.better, Choice::Guess { .. }) && !review.complete
    );
}

#[test]
fn a_usual_opening_move_does_not_take_the_blame_for_a_lost_game() {
    let (_, review) = review_unsolvable("h8 h9 i9");
    assert_eq!((review.loser, review.decisive), (Some(Player::O), None));
}

#[test]
fn a_missed_quick_win_that_may_still_win_is_only_a_slip() {
    let (_, review) = review_unsolvable("h8 a1 i8 a9 j8 a20 z25");
    let last = review.lapses.last().unwrap();
    assert_eq!((last.index, last.fault, last.after), (6, Fault::Slip, Outcome::Unknown));
    assert_eq!(last.better.proved(), Some(Outcome::Win(Length::Exact(3))));
}

#[test]
fn a_move_that_leaves_the_book_is_not_blamed_for_that() {
    for moves in ["h8 h10 i8", "h8 i9 i7"] {
        let (record, mut solver) = (Setup::new(Kind::Gomoku).record(moves).unwrap(), solver());
        let mut analyst = Analyst::new(&mut solver).with_time_limit(Duration::from_millis(300));
        let review = analyst.review(&record.start, &record.moves, |_| {}).unwrap();
        assert!(review.mistakes.iter().chain(&review.lapses).all(|m| m.index != 2), "{review:?}");
    }
}

#[test]
fn the_stones_of_an_opening_are_not_blamed() {
    let setup = Setup::new(Kind::Gomoku).with_rule(inarow::rules::Rule::Standard);
    let (record, mut solver) = (setup.record("a1 h8 a15").unwrap(), solver());
    for (opening, has_faults) in [(0, true), (3, false)] {
        let analyst = Analyst::new(&mut solver).with_time_limit(Duration::from_millis(100));
        let review = analyst.with_opening(opening).review(&record.start, &record.moves, |_| {});
        assert_eq!(!review.unwrap().mistakes.is_empty(), has_faults);
    }
}

#[test]
fn a_review_names_an_illegal_move() {
    let start = position(Kind::TicTacToe, "start");
    let refusal = Analyst::new(&mut solver()).review(&start, &[4, 0, 4], |_| {});
    assert!(matches!(refusal, Err(PlayError::Move { index: 2, .. })));
}

#[test]
fn breakers_win_is_complete_without_a_length() {
    let start = Position::start(Game::skip(8, 4).unwrap().with_maker_breaker(true));
    let ratings = Analyst::new(&mut solver()).rate_moves(&start, |_| {}).unwrap();
    assert_eq!((ratings.outcome, ratings.complete), (Outcome::Loss(Length::Unmeasured), true));
}

#[test]
fn a_notebook_answers_without_a_search() {
    let (notebook, position) = (Notebook::new(), position(Kind::TicTacToe, "b2"));
    let mut solver = solver();
    let mut rate = |notebook: &Notebook, limit| {
        let analyst = Analyst::new(&mut solver).with_monitor(Monitor::new()).with_time_limit(limit);
        analyst.with_notebook(notebook.clone()).rate_moves(&position, |_| {}).unwrap()
    };
    assert!(!rate(&notebook, Some(Duration::ZERO)).complete);
    let ratings = rate(&notebook, None);
    assert_eq!(rate(&notebook, Some(Duration::ZERO)), ratings);
}

#[test]
fn threats_are_lines_that_miss_one_marker() {
    let found = |position: &Position| -> Vec<_> {
        threats(position).into_iter().map(|t| (t.player, t.cell, t.line)).collect()
    };
    let text = "XOO.X..OX....";
    let x = (Player::X, 12, vec![0, 4, 8, 12]);
    assert_eq!(found(&position(Kind::Skip, text)), [x]);
    assert_eq!(found(&position(Kind::Skip, "XOO.XO..X...X")), []);

    let both = "XX.X.OOO.";
    assert_eq!(found(&position(Kind::Skip, both)).len(), 3);
    let maker_breaker = Setup::new(Kind::Skip).with_maker_breaker(true).position(both).unwrap();
    assert_eq!(found(&maker_breaker), [(Player::X, 2, vec![0, 1, 2, 3])]);
}
