//! The first few plies below a position, with bounds on each score.

use std::collections::HashMap;

use inarow_connect4::ranking::Ranking;
use inarow_engine::{Control, SolveError};
use inarow_rules::{Cell, Length, Outcome, Player, Position, Status};

use super::job::{self, Finding, Score};

/// The most cells that a tree's positions may have between them.
const MAX_CELLS: usize = 1 << 24;

/// The markers alone do not say whether the last was a foul.
type Key = (Vec<Option<Player>>, Player, Status);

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
    index: HashMap<Key, usize>,
    symmetries: Vec<Vec<Cell>>,
    weak: bool,
    /// The target of the root for which the moves are ranked.
    ranked_for: Option<Score>,
}

impl Tree {
    pub fn grow(root: &Position, depth: usize, control: &Control) -> Result<Tree, SolveError> {
        let (game, last_ply) = (root.game(), root.ply().saturating_add(depth));
        let mut lines_through = vec![0; game.cells()];
        game.lines().flatten().for_each(|cell| lines_through[cell] += 1);
        let (symmetries, weak) = (game.symmetries(), control.is_weak());
        let mut tree =
            Tree { nodes: Vec::new(), index: HashMap::new(), symmetries, weak, ranked_for: None };
        tree.add(root.clone());
        let (mut next, limit) = (0, MAX_CELLS / game.cells());
        while let Some(node) = tree.nodes.get(next).filter(|_| next == 0 || !control.should_stop())
        {
            if node.position.ply() < last_ply && (next == 0 || !node.position.can_win_at_once()) {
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
                return Err(SolveError::TooDeep { depth, limit });
            }
            next += 1;
        }
        for index in (0..tree.nodes.len()).take_while(|_| !control.should_stop()) {
            let node = &tree.nodes[index];
            if node.children.is_empty() && node.position.can_win_at_once() {
                tree.set(&Finding::of(&node.position, Outcome::Win(Length::Exact(1))));
            }
        }
        tree.back_up();
        tree.rank(control);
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
        // A foul loses at once.
        let soonest_loss = if position.game().rule().restricts(position.to_move()) { 1 } else { 2 };
        let ends = [Outcome::Loss(Length::Exact(soonest_loss)), Outcome::Win(Length::Exact(1))];
        let ends = Outcome::of_ended(position).map_or(ends, |outcome| [outcome; 2]);
        ends.map(|outcome| job::score(position, outcome)).into()
    }

    fn key(&self, position: &Position) -> Key {
        let cells = position.board().cells();
        let image = |map: &Vec<Cell>| map.iter().map(|&cell| cells[cell]).collect::<Vec<_>>();
        let least = self.symmetries.iter().map(image).fold(cells.to_vec(), Ord::min);
        (least, position.to_move(), position.status())
    }

    pub fn find(&self, position: &Position) -> Option<usize> {
        self.index.get(&self.key(position)).copied()
    }

    /// Tightens a position's bounds, unless it is the root, which also needs a best move.
    pub fn set(&mut self, Finding { position, low, high }: &Finding) {
        if let Some(index) = self.find(position).filter(|&index| index > 0) {
            let node = &mut self.nodes[index];
            (node.low, node.high) = (node.low.max(*low), node.high.min(*high));
        }
    }

    /// The score to test the root against, unless it is solved: first the value, then the length.
    pub fn target(&self) -> Option<Score> {
        let root = &self.nodes[0];
        let is_solved = root.low >= root.high || self.weak && (root.low > 0 || root.high < 0);
        (!is_solved).then(|| 1.clamp(root.low + 1, root.high))
    }

    /// What a `target` of the root asks of a node.
    pub fn target_of(&self, node: &Node, target: Score) -> Score {
        let is_root_player = node.position.to_move() == self.nodes[0].position.to_move();
        if is_root_player { target } else { 1 - target }
    }

    /// Puts the moves in the engine's order for the present target, where it has one. The jobs then
    /// add up to about the search that it would make alone.
    pub fn rank(&mut self, control: &Control) {
        let Some(target) = self.target().filter(|&target| Some(target) != self.ranked_for) else {
            return;
        };
        let Some(ranking) = Ranking::new(self.nodes[0].position.game()) else { return };
        for index in (0..self.nodes.len()).take_while(|_| !control.should_stop()) {
            let node = &self.nodes[index];
            let target = self.target_of(node, target);
            if node.children.len() > 1 {
                let position = &node.position;
                let moves =
                    ranking.moves(position, |outcome| job::score(position, outcome) >= target);
                let place =
                    |&(cell, _): &(Cell, usize)| moves.iter().take_while(|&&m| m != cell).count();
                self.nodes[index].children.sort_by_key(place);
            }
        }
        self.ranked_for = (!control.should_stop()).then_some(target);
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
        if self.target().is_some() {
            return (Outcome::Unknown, None);
        }
        let outcome =
            job::outcome(&root.position, if root.high < 0 { root.high } else { root.low });
        let outcome = if self.weak { outcome.unmeasured() } else { outcome };
        let best = root.children.iter().find(|&&(_, child)| -self.nodes[child].high >= root.low);
        (outcome, best.map(|&(cell, _)| cell))
    }
}
