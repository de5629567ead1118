//! Strategies, their terms and their books against plain minimax.

use inarow_engine::Resources;
use inarow_notation::Setup;
use inarow_rules::{Kind, Outcome, Player, Position, Rule};
use inarow_testing::{Minimax, gomoku as game, long_wins};

use super::{
    Ending, Strategist,
    book::{Booked, StrategyBook},
    library::Library,
    step::Link,
    terms::Stones,
    windows::Windows,
};
use crate::{
    board::Board,
    exact::{
        dfpn::Dfpn,
        question::{Question, Style},
    },
    tests::{SMALL, changed, control, plies_for},
};

fn strategist(position: &Position, threads: usize) -> Strategist {
    Strategist::new(position.game(), Resources { threads, memory: 64 << 20 }, false).unwrap()
}

/// Positions with eight free points, each with its winner and a strategy.
fn wins(seed: u64) -> impl Iterator<Item = (Position, Player, Link)> {
    let plies = |position: &Position| {
        let mut dfpn = Dfpn::new(position.game(), SMALL).unwrap();
        dfpn.board.load(position);
        Player::BOTH.into_iter().find_map(|attacker| {
            let win =
                dfpn.settle(Question::within(attacker, Style::Any, None), u64::MAX, &control())?;
            dfpn.measure(attacker, win, &[Style::Any], &control()).outcome.plies()
        })
    };
    long_wins(seed, Rule::Freestyle, 8, plies).take(40).filter_map(|position| {
        match strategist(&position, 1).find(&position, &control()).unwrap() {
            Ending::Won(winner, link) => Some((position, winner, link)),
            _ => None,
        }
    })
}

#[test]
fn a_strategy_wins_on_every_board_that_meets_its_terms() {
    let (mut random, mut met, mut unmet) = (fastrand::Rng::with_seed(1), 0, 0);
    for (position, winner, link) in wins(1) {
        let (windows, mut minimax) = (Windows::new(position.game()), Minimax::default());
        let is_in_time = |plies: Option<u16>| plies.is_some_and(|plies| plies <= link.step.plies);
        assert!(is_in_time(plies_for(winner, &position, &mut minimax)), "{position:?}");
        // A walk that stays among such boards, and so finds the edges of the terms.
        let mut current = position;
        for _ in 0..60 {
            let Some(next) = changed(&current, &mut random).filter(|p| p.moves().count() <= 8)
            else {
                continue;
            };
            if link.wins(&windows, &Stones::new(&windows, &next, winner)) {
                assert!(is_in_time(plies_for(winner, &next, &mut minimax)), "{next:?}");
                (current, met) = (next, met + 1);
            } else {
                unmet += 1;
            }
        }
    }
    assert!(met > 300 && unmet > 100, "{met} and {unmet}");
}

#[test]
fn a_book_gives_only_true_bounds_whatever_either_side_plays() {
    let (mut random, mut found) = (fastrand::Rng::with_seed(2), 0);
    for (start, winner, link) in wins(2) {
        let (book, mut minimax) =
            (StrategyBook::leaving_out(0, start.game(), &link), Minimax::default());
        let given = [winner, winner.other()].map(|p| Board::new(&start).stones()[p as usize]);
        for mut position in vec![start; 20] {
            while !position.is_over() {
                let verdict = book.find(&mut Board::new(&position), winner, given);
                let mut cell = random.choice(position.moves().collect::<Vec<_>>()).unwrap();
                if let Some(verdict) = verdict.and_then(Booked::verdict) {
                    let truth = minimax.outcome_of_move(&position, verdict.best.unwrap());
                    assert_eq!(truth.value(), verdict.outcome.value(), "{position:?}");
                    assert!(truth.plies() <= verdict.outcome.most_plies(), "{position:?}");
                    if matches!(truth, Outcome::Win(_)) && random.u8(..4) > 0 {
                        cell = verdict.best.unwrap();
                    }
                    found += 1;
                }
                position.play(cell).unwrap();
            }
        }
    }
    assert!(found > 200, "{found}");
}

#[test]
fn each_symmetry_is_undone_by_its_inverse() {
    for (width, height) in [(6, 6), (7, 5), (5, 1), (1, 1)] {
        let windows = Windows::new(&game(Rule::Freestyle, width, height));
        assert!(windows.symmetries().all(|turn| windows.then(turn, windows.inverse(turn)) == 0));
    }
}

#[test]
fn a_search_goes_on_from_its_checkpoint_on_any_number_of_threads() {
    let position = Setup::new(Kind::Gomoku).position("h8 a1 i9 g10").unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let run = |threads, nodes| {
        let control = control().saved_in(Some(file.path().into())).for_nodes(nodes);
        let ending = strategist(&position, threads).find(&position, &control).unwrap();
        (matches!(ending, Ending::Won(Player::X, _)), control.nodes())
    };
    let (has_won, whole) = run(1, u64::MAX);
    assert!(has_won);
    assert_eq!(run(2, u64::MAX), (true, 0));
    // No slice is long enough to win alone.
    std::fs::write(file.path(), "").unwrap();
    let slices = (0..40).take_while(|round| !run(1 + round % 2, whole / 4 * 3).0).count();
    assert!((1..40).contains(&slices), "{slices}");
}

#[test]
fn a_library_shrinks_to_its_memory_and_still_wins() {
    let position = Setup::new(Kind::Gomoku).position("h8 a1 i9 g10").unwrap();
    let bytes_within = |memory| {
        let mut strategist = strategist(&position, 1);
        strategist.library = Library::new(position.game(), memory);
        let Ending::Won(_, link) = strategist.find(&position, &control()).unwrap() else {
            panic!()
        };
        let windows = &strategist.library.windows;
        assert!(link.wins(windows, &Stones::new(windows, &position, Player::X)));
        strategist.library.bytes()
    };
    let ample = bytes_within(usize::MAX);
    assert!(bytes_within(ample / 4 * 3) <= ample / 4 * 3);
}
