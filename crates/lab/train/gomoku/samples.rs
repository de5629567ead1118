//! The positions of played games, with what the network should say of each.

use std::{collections::HashMap, ops::Range};

use inarow_gomoku::{
    alphabeta::{DECIDED, PER_LOGIT, Score, expectation},
    board::Board,
    moves,
    network::Index,
    pattern::Marks,
};
use inarow_rules::{Cell, Player, Rule};

use super::games::{Played, Turn};

/// The share of the next position's target in a position's own. The rest is the search's score.
/// This is TD(λ): the game goes on further than the search could see.
const LAMBDA: f32 = 0.85;

pub(super) struct Sample {
    pub rule: Rule,
    pub mover: Player,
    /// Its part of the `points`. The first `moves` of them are moves, and the very first is the best
    /// one if `has_best`.
    pub points: Range<usize>,
    pub moves: usize,
    /// The moves that have no rows, and so a logit of 0.
    pub blank_moves: usize,
    pub has_best: bool,
    pub target: f32,
    /// The logit that the search gave.
    pub searched: f32,
}

#[derive(Default)]
pub(super) struct Samples {
    pub list: Vec<Sample>,
    /// Each point that has any rows.
    pub points: Vec<Point>,
}

/// By direction.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub rows: [u16; 4],
    pub places: [u16; 4],
}

impl Samples {
    /// Changes to the positions of `games` in which the search would ask the network, shuffled.
    pub fn load(&mut self, games: &[Played], random: &mut fastrand::Rng) {
        self.list.clear();
        self.points.clear();
        let mut boards = HashMap::new();
        for played in games {
            let empty = boards.entry(&played.game).or_insert_with(|| Board::empty(&played.game));
            self.add(empty.clone(), played);
        }
        random.shuffle(&mut self.list);
    }

    fn add(&mut self, mut board: Board, played: &Played) {
        played.opening.iter().for_each(|&cell| board.make(cell));
        played.turns.iter().for_each(|&Turn(.., cell)| board.make(cell));
        let mut target = played.winner.map_or(0.5, |winner| f32::from(winner == board.mover()));
        for &Turn(best, score, cell) in played.turns.iter().rev() {
            board.unmake(cell);
            target = 1.0 - target;
            if !board.any(board.mover().other(), Marks::FIVE) {
                // A detour says nothing of the best move, and a win that was seen needs no more.
                let later = if cell == best && score.abs() < DECIDED { LAMBDA } else { 0.0 };
                target = later * target + (1.0 - later) * expectation(score);
                self.push(&mut board, best, score, target);
            }
        }
    }

    fn push(&mut self, board: &mut Board, best: Cell, score: Score, target: f32) {
        let best = Some(best).filter(|_| score > -DECIDED);
        let moves =
            moves::answers(board).unwrap_or_else(|| moves::quiet(board, &moves::near(board)));
        let (index, start) = (Index::of(board.rule()), self.points.len());
        let point = |cell| {
            let rows = board.codes(cell).map(|code| index.row(code));
            index.sees_stone(rows).then(|| Point { rows, places: board.places(cell) })
        };
        let best = best.filter(|&cell| moves.has(cell) && point(cell).is_some());
        let others = moves.iter().filter(|&cell| Some(cell) != best);
        self.points.extend(best.into_iter().chain(others).filter_map(point));
        let seen_moves = self.points.len() - start;
        self.points.extend((*board.free() - moves).iter().filter_map(point));
        self.list.push(Sample {
            rule: board.rule(),
            mover: board.mover(),
            points: start..self.points.len(),
            moves: seen_moves,
            blank_moves: moves.len() - seen_moves,
            has_best: best.is_some(),
            target,
            searched: score as f32 / PER_LOGIT,
        });
    }
}
