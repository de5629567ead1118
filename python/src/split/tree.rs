//! The first few plies below a position, with bounds on each score.

use std::collections::HashMap;

use inarow::{
    Cell, Game, Kind, Outcome, Player, Position,
    rules::Status,
    search::{Length, Monitor},
};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::sample::can_win_at_once;

/// The most cells that a tree's positions may have between them.
const MAX_CELLS: usize = 1 << 24;

/// For the player to move: 0 for a draw, and for a win `WIN` less the ply of the whole game on
/// which it ends. So a position's score is the greatest negated score of its children.
pub type Score = i32;
const WIN: Score = 1 << 20;

pub struct Node {
    pub position: Position,
    /// Each move, likeliest first, and the index of where it leads, which is greater than this
    /// node's. Of moves that lead to symmetric positions only the first is here.
    pub children: Vec<(Cell, usize)>,
    pub low: Score,
    pub high: Score,
}

/// Positions by ply, from the root. Transpositions and symmetric positions share a node.
pub struct Tree {
    pub nodes: Vec<Node>,
    index: HashMap<Vec<Option<Player>>, usize>,
    symmetries: Vec<Vec<Cell>>,
    weak: bool,
}

impl Tree {
    pub fn grow(root: &Position, depth: usize, weak: bool, monitor: &Monitor) -> PyResult<Tree> {
        let (game, last_ply) = (root.game(), root.ply().saturating_add(depth));
        let mut lines_through = vec![0; game.cells()];
        game.lines().flatten().for_each(|cell| lines_through[cell] += 1);
        let mut tree =
            Tree { nodes: Vec::new(), index: HashMap::new(), symmetries: symmetries(game), weak };
        tree.add(root.clone());
        let (mut next, limit) = (0, MAX_CELLS / game.cells());
        while let Some(node) = tree.nodes.get(next).filter(|_| !monitor.is_cancelled()) {
            if node.position.ply() < last_ply && (next == 0 || !can_win_at_once(&node.position)) {
                let position = node.position.clone();
                let mut moves: Vec<Cell> = position.moves().collect();
                moves.sort_by_key(|&cell| -lines_through[cell]);
                for cell in moves {
                    let child = tree.add(position.after(cell).expect("a legal move"));
                    let children = &mut tree.nodes[next].children;
                    if children.iter().all(|&(_, other)| other != child) {
                        children.push((cell, child));
                    }
                }
            }
            if tree.nodes.len() > limit {
                return Err(PyValueError::new_err(format!(
                    "a depth of {depth} is past the limit of {limit} sub-positions"
                )));
            }
            next += 1;
        }
        for index in (0..tree.nodes.len()).take_while(|_| !monitor.is_cancelled()) {
            let node = &tree.nodes[index];
            if node.children.is_empty() && can_win_at_once(&node.position) {
                tree.set(&node.position.clone(), 1, Some(1));
            }
        }
        tree.back_up();
        Ok(tree)
    }

    fn add(&mut self, position: Position) -> usize {
        let count = self.nodes.len();
        let index = *self.index.entry(self.key(&position)).or_insert(count);
        if index == count {
            let (low, high) = self.first_bounds(&position);
            self.nodes.push(Node { position, children: Vec::new(), low, high });
        }
        index
    }

    fn first_bounds(&self, position: &Position) -> (Score, Score) {
        let exactly = |value, plies| {
            let score = self.score(position, value, plies);
            (score, score)
        };
        match (position.status(), position.winner()) {
            (Status::Line(_), _) => exactly(-1, Some(0)),
            (Status::Full, None) => exactly(0, None),
            (Status::Full, Some(w)) => exactly(if w == position.to_move() { 1 } else { -1 }, None),
            _ => (self.score(position, -1, Some(2)), self.score(position, 1, Some(1))),
        }
    }

    /// Breaker's win has no length, and counts as ending one ply after the board is full.
    fn score(&self, position: &Position, value: i32, plies: Option<usize>) -> Score {
        let end = plies.map_or(position.game().cells() + 1, |plies| position.ply() + plies);
        value * if self.weak { 1 } else { WIN - end as Score }
    }

    fn key(&self, position: &Position) -> Vec<Option<Player>> {
        let cells = position.board().cells();
        let image = |map: &Vec<Cell>| map.iter().map(|&cell| cells[cell]).collect::<Vec<_>>();
        self.symmetries.iter().map(image).min().expect("the identity is a symmetry")
    }

    pub fn find(&self, position: &Position) -> Option<usize> {
        self.index.get(&self.key(position)).copied()
    }

    /// Gives a position its exact score, unless it is the root, which also needs a best move.
    pub fn set(&mut self, position: &Position, value: i32, plies: Option<usize>) {
        let score = self.score(position, value, plies);
        if let Some(index) = self.find(position).filter(|&index| index > 0) {
            (self.nodes[index].low, self.nodes[index].high) = (score, score);
        }
    }

    /// Tightens each node's bounds by those of its children.
    pub fn back_up(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let children = self.nodes[index].children.iter().map(|&(_, child)| &self.nodes[child]);
            let best =
                children.map(|c| (-c.high, -c.low)).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
            if let Some((low, high)) = best {
                let node = &mut self.nodes[index];
                (node.low, node.high) = (node.low.max(low), node.high.min(high));
            }
        }
    }

    /// What is proved about the root, and a move that reaches it.
    pub fn answer(&self) -> (Outcome, Option<Cell>) {
        let root = &self.nodes[0];
        let (ply, cells) = (root.position.ply(), root.position.game().cells());
        let length = match (WIN - root.low.abs()) as usize {
            end if self.weak || end > cells => Length::Unmeasured,
            end => Length::Exact(end - ply),
        };
        let outcome = match root.low {
            score if score < root.high => return (Outcome::Unknown, None),
            1.. => Outcome::Win(length),
            0 => Outcome::Draw,
            _ => Outcome::Loss(length),
        };
        let best = root.children.iter().find(|&&(_, child)| -self.nodes[child].high >= root.low);
        (outcome, best.map(|&(cell, _)| cell))
    }
}

/// The ways to turn or flip the board that keep its lines, and its gravity. Each gives, for every
/// cell, the cell that it is taken from.
fn symmetries(game: &Game) -> Vec<Vec<Cell>> {
    let (width, height) = (game.width(), game.height());
    let count = match game.kind() {
        Kind::TicTacToe | Kind::Gomoku if width == height => 8,
        Kind::TicTacToe | Kind::Gomoku => 4,
        Kind::Connect4 | Kind::Skip => 2,
        _ => 1,
    };
    let source = |flips: u8, cell: Cell| {
        let x = if flips & 1 == 0 { cell % width } else { width - 1 - cell % width };
        let y = if flips & 2 == 0 { cell / width } else { height - 1 - cell / width };
        if flips & 4 == 0 { y * width + x } else { x * width + y }
    };
    (0..count).map(|flips| (0..game.cells()).map(|cell| source(flips, cell)).collect()).collect()
}
