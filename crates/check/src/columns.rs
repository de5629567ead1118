//! Checks a Connect Four strategy of version 1 by playing it against every reply.

use std::collections::HashSet;

use inarow_rules::{Cell, Game, Player, Position};

use crate::format::Goal;

/// One bit for each cell.
type Mask = u128;

pub const MOST_CELLS: usize = Mask::BITS as usize;

/// A depth-first walk over the games that a strategy allows.
pub struct Walk {
    lines: Vec<Mask>,
    prover: Player,
    goal: Goal,
    /// The positions, with the opponent to move, from which the goal is known to be reached.
    done: HashSet<[Mask; 2]>,
}

impl Walk {
    pub fn new(game: &Game, prover: Player, goal: Goal) -> Walk {
        let lines = game.lines().map(|line| line.iter().map(|cell| 1 << cell).sum()).collect();
        Walk { lines, prover, goal, done: HashSet::new() }
    }

    /// Whether the prover reaches its goal. Unless it can win at once, it plays the legal move that
    /// `choose` gives.
    pub fn holds<E>(
        &mut self,
        position: &Position,
        choose: &mut impl FnMut(&Position) -> Result<Cell, E>,
    ) -> Result<bool, E> {
        let after = |cell| position.after(cell).expect("a legal move");
        if position.is_over() {
            return Ok(self.is_settled(position));
        }
        if position.to_move() == self.prover {
            if position.can_win_at_once() {
                return Ok(true);
            }
            let cell = choose(position)?;
            return self.holds(&after(cell), choose);
        }
        if !self.is_settled(position) {
            for cell in position.moves() {
                if !self.holds(&after(cell), choose)? {
                    return Ok(false);
                }
            }
            self.done.insert(self.key(position));
        }
        Ok(true)
    }

    /// Whether the goal is reached with no further choice, where the game has ended or the opponent
    /// is to move.
    fn is_settled(&self, position: &Position) -> bool {
        if position.is_over() {
            return position
                .winner()
                .map_or(self.goal == Goal::Hold, |winner| winner == self.prover);
        }
        self.done.contains(&self.key(position)) || self.follows_up(position)
    }

    /// Whether the prover reaches its goal by pairing each column's free cells from the top, and
    /// answering each lower cell with the upper. That needs an even number of free cells, so that
    /// the cells left over can answer each other. With an odd number, the prover claims no cell.
    fn follows_up(&self, position: &Position) -> bool {
        let (game, cells) = (position.game(), position.board().cells());
        let is_even = (game.cells() - position.ply()).is_multiple_of(2);
        let is_upper = |cell: Cell| {
            (cell / game.width()).is_multiple_of(2) && cells.get(cell + game.width()) == Some(&None)
        };
        let is_mine = |&cell: &Cell| cells[cell] == Some(self.prover) || is_even && is_upper(cell);
        let mine: Mask = (0..game.cells()).filter(is_mine).map(|cell| 1 << cell).sum();
        let has_line = |player, own: Mask| {
            game.lines_count_for(player) && self.lines.iter().any(|line| line & !own == 0)
        };
        !has_line(self.prover.other(), !mine)
            && (self.goal == Goal::Hold || has_line(self.prover, mine))
    }

    /// The markers of the position or of its mirror image, whichever comes first.
    fn key(&self, position: &Position) -> [Mask; 2] {
        let width = position.game().width();
        let (mut plain, mut mirrored) = ([0; 2], [0; 2]);
        for (row, owners) in position.board().cells().chunks(width).enumerate() {
            for (column, owner) in owners.iter().enumerate() {
                if let &Some(player) = owner {
                    plain[player as usize] |= 1 << (row * width + column);
                    mirrored[player as usize] |= 1 << (row * width + width - 1 - column);
                }
            }
        }
        plain.min(mirrored)
    }
}
