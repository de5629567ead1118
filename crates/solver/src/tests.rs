//! Whole answers against plain minimax, on seeded random games.

use fastrand::Rng;
use inarow_engine::{Control, Engine, Monitor, Query, Resources};
use inarow_rules::{Cell, Game, Outcome, Position};
use inarow_testing::{Minimax, calm_position, random_position, sharp_positions};

use crate::{Solver, five::Five, glance};

#[test]
fn every_move_gets_the_outcome_of_minimax() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let (position, mut minimax) = (random_position(&mut rng, 9), Minimax::default());
        let mut solver = Solver::new().with_threads(1);
        let solution = solver.solve(&position, &Query::new().all_moves(true)).unwrap();
        assert_eq!(solution.outcome, minimax.outcome(&position), "{position:?}");
        for (cell, outcome) in solution.moves.unwrap() {
            assert_eq!(outcome, minimax.outcome_of_move(&position, cell), "{cell} in {position:?}");
        }
    }
}

#[test]
fn wide_boards_get_the_outcome_of_minimax() {
    let mut rng = Rng::with_seed(2);
    for round in 0..40 {
        // The same game on scattered cells of a wide board. The other cells are passes.
        let small = Position::start(random_position(&mut rng, 13).game().clone());
        if small.game().cells() > 9 {
            continue;
        }
        let width = [200, 512][round % 2];
        let places: Vec<Cell> = rng.choose_multiple(0..width, small.game().cells());
        let lines = small.game().lines().map(|line| line.iter().map(|&c| places[c]).collect());
        let wide = Game::custom(width, lines.collect()).unwrap();
        let wide = Position::start(wide.with_maker_breaker(small.game().is_maker_breaker()));
        let solution = Solver::new().solve(&wide, &Query::new()).unwrap();
        assert_eq!(solution.outcome, Minimax::default().outcome(&small), "{wide:?}");
    }
}

#[test]
fn a_stopped_search_claims_nothing_false() {
    let mut rng = Rng::with_seed(3);
    let stopped = Monitor::new();
    stopped.cancel();
    for _ in 0..200 {
        let position = random_position(&mut rng, 8);
        let query = Query::new().monitor(stopped.clone());
        let outcome = Solver::new().solve(&position, &query).unwrap().outcome;
        let truth = Minimax::default().outcome(&position);
        assert!(outcome == Outcome::Unknown || outcome.value() == truth.value(), "{position:?}");
        assert!(outcome.plies().is_none_or(|plies| truth.plies() == Some(plies)));
        assert!(outcome.plies_at_most().is_none_or(|most| truth.plies().unwrap() <= most));
    }
}

#[test]
fn in_gomoku_values_lengths_and_best_moves_are_those_of_minimax() {
    let mut by_foul = 0;
    for position in (1..=9).flat_map(|free| sharp_positions(5 + free as u64, 90, free)) {
        let resources = Resources { threads: 1, memory: 1 << 20 };
        let verdict = Five::new(position.game(), resources, false)
            .unwrap()
            .solve(&position, &Control::new(&Query::new()))
            .unwrap();
        let mut minimax = Minimax::default();
        assert_eq!(verdict.outcome, minimax.outcome(&position), "{position:?}");
        assert_eq!(
            verdict.outcome,
            minimax.outcome_of_move(&position, verdict.best.unwrap()),
            "{position:?}"
        );
        by_foul += usize::from(
            matches!(verdict.outcome, Outcome::Win(_)) && verdict.outcome.plies().unwrap() % 2 == 0,
        );
    }
    assert!(by_foul > 0);
}

#[test]
fn a_glance_at_the_moves_claims_nothing_false() {
    let (mut rng, mut lost, mut only) = (Rng::with_seed(5), 0, 0);
    let others: Vec<_> = (0..300)
        .map(|round| match round % 2 {
            0 => random_position(&mut rng, 7),
            _ => calm_position(&mut rng, &Game::connect4(5, 4, 4).unwrap(), 10),
        })
        .collect();
    for position in sharp_positions(6, 200, 7).chain(others) {
        let mut moves: Vec<_> = position.moves().map(|cell| (cell, Outcome::Unknown)).collect();
        let (verdict, _) = glance::at_moves(&position, &mut moves, &Control::new(&Query::new()));
        let mut minimax = Minimax::default();
        let bears_out = |found: Outcome, truth: Outcome| {
            found == Outcome::Unknown
                || found == truth
                || found.value() == truth.value() && found.plies_at_most() >= truth.plies()
        };
        for &(cell, found) in &moves {
            assert!(
                bears_out(found, minimax.outcome_of_move(&position, cell)),
                "{cell} in {position:?}"
            );
            lost += usize::from(found.plies_at_most().is_some());
        }
        assert!(bears_out(verdict.outcome, minimax.outcome(&position)), "{position:?}");
        if let (Outcome::Unknown, Some(best)) = (verdict.outcome, verdict.best) {
            assert_eq!(minimax.outcome_of_move(&position, best), minimax.outcome(&position));
            only += 1;
        }
    }
    assert!(lost > 30 && only > 30, "{lost} and {only}");
}
