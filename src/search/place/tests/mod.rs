//! The search against plain minimax, as a whole and rule by rule, on seeded random games.

mod rules;

use std::collections::HashMap;

use fastrand::Rng;

use super::oracle::Oracle;
use crate::{
    Cell, Game, Player, Position, Query, Solver,
    search::{
        Monitor, Outcome,
        control::Control,
        engine::{Engine, Resources},
        minimax::Minimax,
    },
};

/// A small game: mostly random winning sets, sometimes a grid or a row with its symmetries.
pub(crate) fn random_game(rng: &mut Rng) -> Game {
    let game = match rng.u8(..8) {
        0 => Game::gomoku(rng.usize(2..=5), rng.usize(2..=4), rng.usize(3..=4)),
        1 => Game::skip(rng.usize(4..=18), rng.usize(3..=4)),
        _ => {
            let (cells, shortest) = (rng.usize(4..=13), rng.usize(2..=4));
            let line = |rng: &mut Rng| {
                let length = shortest + rng.usize(..2);
                rng.choose_multiple(0..cells, length)
            };
            Game::custom(cells, (0..rng.usize(..2 << shortest)).map(|_| line(rng)).collect())
        }
    };
    game.unwrap().with_maker_breaker(rng.u8(..3) == 0)
}

/// A position that is not over, with at most `free` free cells.
pub(crate) fn random_position(rng: &mut Rng, free: usize) -> Position {
    loop {
        let mut position = Position::start(random_game(rng));
        let moves = position.game().cells().saturating_sub(free) + rng.usize(..2);
        for _ in 0..moves {
            if let Some(cell) = rng.choice(position.moves().collect::<Vec<_>>()) {
                position.play(cell).unwrap();
            }
        }
        if !position.is_over() {
            return position;
        }
    }
}

/// Plain minimax where the players' lines differ: each has a list of needs, as masks of cells.
pub(crate) struct NeedsGame {
    needs: [Vec<u64>; 2],
    cells: u64,
    known: HashMap<([u64; 2], usize), bool>,
}

impl NeedsGame {
    pub fn new(attacker: Vec<u64>, defender: Vec<u64>) -> NeedsGame {
        let cells = attacker.iter().chain(&defender).fold(0, |all, need| all | need);
        NeedsGame { needs: [attacker, defender], cells, known: HashMap::new() }
    }

    /// Whether player 0 completes a need first, once each has `taken` those cells.
    pub fn attacker_wins(&mut self, taken: [u64; 2], mover: usize) -> bool {
        let has_won =
            |player: usize| self.needs[player].iter().any(|need| need & !taken[player] == 0);
        if let Some(winner) = (0..2).find(|&player| has_won(player)) {
            return winner == 0;
        }
        if let Some(&known) = self.known.get(&(taken, mover)) {
            return known;
        }
        let free = self.cells & !(taken[0] | taken[1]);
        let mut results = (0..64).filter(|cell| free >> cell & 1 == 1).map(|cell| {
            let mut next = taken;
            next[mover] |= 1 << cell;
            self.attacker_wins(next, 1 - mover)
        });
        let wins = if mover == 0 {
            results.any(|wins| wins)
        } else {
            free != 0 && results.all(|wins| wins)
        };
        self.known.insert((taken, mover), wins);
        wins
    }
}

/// The sets of `free` cells that have at most `i` cells in `zone[i]`.
pub(crate) fn tolerated(free: u64, zone: [u64; 3]) -> impl Iterator<Item = u64> {
    let subsets =
        std::iter::successors(Some(free), move |&set| set.checked_sub(1).map(|s| s & free));
    subsets.filter(move |set| (0..3).all(|i| (set & zone[i]).count_ones() as usize <= i))
}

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
fn threads_that_share_every_turn_get_the_winner_of_minimax() {
    let (mut rng, mut searched) = (Rng::with_seed(4), 0);
    let mask = |line: Vec<Cell>| line.into_iter().map(|cell| 1 << cell).sum::<u64>();
    for _ in 0..60 {
        // So many lines of four leave the rules little to settle.
        let lines = (0..rng.usize(16..40)).map(|_| rng.choose_multiple(0..12, 4)).collect();
        let game = Game::custom(12, lines).unwrap().with_maker_breaker(rng.bool());
        let needs =
            |player| game.lines().filter(|_| game.lines_count_for(player)).map(mask).collect();
        let wins = NeedsGame::new(needs(Player::X), needs(Player::O)).attacker_wins([0; 2], 0);

        let mut oracle =
            Oracle::<1>::new(&game, Resources { threads: 4, memory: 1 << 20 }).unwrap();
        oracle.shared_turn = 0;
        let control = Control::new(&Query::new());
        let outcome = oracle.solve(&Position::start(game.clone()), &control).unwrap().outcome;
        assert_eq!(matches!(outcome, Outcome::Win(_)), wins, "{game:?}");
        searched += usize::from(control.nodes() > 200);
    }
    assert!(searched > 10, "{searched}");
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
