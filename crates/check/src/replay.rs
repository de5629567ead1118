//! Checks plays under the rules in which a stone can hurt its owner, by playing them out against
//! every reply. Nobody passes here, and no board stands for another.

use std::collections::HashSet;

use inarow_rules::{Board, Cell, Game, Player, Position};

use crate::{
    format::{Cited, Play},
    limits::{Checked, MOST_KEPT, Meter, require},
};

/// What one move costs on the meter.
const MOVE_WORK: usize = 4;
/// The most positions that are remembered as won.
const MOST_WON: usize = 1 << 17;

/// Five cells in a row, and those just past them.
struct Line {
    cells: Vec<Cell>,
    ends: [Option<Cell>; 2],
}

pub struct Replay {
    game: Game,
    prover: Player,
    lines: Vec<Line>,
    /// For each cell, the lines through it.
    through: Vec<Vec<usize>>,
    cells: Vec<Option<Player>>,
    /// For each line: X's stones, plus 8 times O's.
    tallies: Vec<u8>,
    plays: Vec<Play>,
    /// Those of the plays.
    pub bytes: usize,
    /// Positions with the opponent to move, unless none are remembered.
    won: Option<HashSet<Vec<Option<Player>>>>,
    pub meter: Meter,
}

impl Replay {
    pub fn new(position: &Position, prover: Player, meter: Meter) -> Replay {
        let game = position.game().clone();
        let line = |cells: Vec<Cell>| Line { ends: game.ends_of(&cells), cells };
        let lines: Vec<Line> = game.lines().map(line).collect();
        let mut through = vec![Vec::new(); game.cells()];
        for (index, line) in lines.iter().enumerate() {
            line.cells.iter().for_each(|&cell| through[cell].push(index));
        }
        let (cells, tallies) = (vec![None; game.cells()], vec![0; lines.len()]);
        let (plays, won) = (Vec::new(), Some(HashSet::new()));
        let mut replay =
            Replay { game, prover, lines, through, cells, tallies, plays, bytes: 0, won, meter };
        for (cell, &holder) in position.board().cells().iter().enumerate() {
            replay.set(cell, holder);
        }
        replay
    }

    /// Follows each play to its end, even in a position that another has won. A writer must, since
    /// a checker may not have met that other play yet.
    pub fn literal(self) -> Replay {
        Replay { won: None, ..self }
    }

    /// Takes the next play, and gives its number.
    pub fn add(&mut self, play: Play) -> Checked<usize> {
        let is_plain = play.own.is_empty() && play.theirs.is_empty() && play.uses.is_none();
        require(is_plain, "only freestyle has `own`, `theirs` and `uses`")?;
        let is_earlier = |(number, turn): Cited| number < self.plays.len() && turn == 0;
        require(play.cited().all(is_earlier), "it must cite earlier plays, with symmetry 0")?;
        let listed: usize = play.cases.iter().map(|(cells, _)| cells.len().max(1)).sum();
        require(listed <= self.cells.len(), "its cases repeat cells")?;
        self.bytes += 2 * size_of::<Play>() + 16 * listed + 128 * play.cases.len();
        require(self.bytes <= MOST_KEPT, "the plays are past 1.5 GiB")?;
        self.plays.push(play);
        Ok(self.plays.len() - 1)
    }

    pub fn conclude(&mut self, to_move: Player) -> Checked {
        let last = self.plays.len().checked_sub(1).ok_or("the strategy has no play")?;
        let is_in_turn = self.plays[last].cell.is_some() == (to_move == self.prover);
        require(is_in_turn, "the last play is for the wrong player's turn")?;
        let wins =
            if to_move == self.prover { self.my_turn(Some(last))? } else { self.their_turn(last)? };
        require(wins, "the strategy falls short against some play")
    }

    pub fn set(&mut self, cell: Cell, holder: Option<Player>) {
        let weight = |holder: Option<Player>| holder.map_or(0, |player| 1 << (3 * player as u8));
        let before = std::mem::replace(&mut self.cells[cell], holder);
        for &line in &self.through[cell] {
            self.tallies[line] = self.tallies[line] + weight(holder) - weight(before);
        }
    }

    /// A line that `player` wins by completing. No rule forbids such a move.
    fn five(&self, player: Player) -> Option<&Line> {
        let four = 4 << (3 * player as u8);
        if !self.tallies.contains(&four) {
            return None;
        }
        let lines = self.lines.iter().zip(&self.tallies).filter(|&(_, &tally)| tally == four);
        let holders = |line: &Line| line.ends.map(|end| end.and_then(|end| self.cells[end]));
        lines.map(|(line, _)| line).find(|line| self.game.rule().accepts(player, holders(line)))
    }

    fn is_foul(&self, player: Player, cell: Cell) -> bool {
        let board = || Board::new(self.game.clone(), self.cells.clone()).expect("it has each cell");
        self.game.rule().restricts(player) && board().foul_at(cell).is_some()
    }

    /// The replies that the prover needs a play for, or none if the opponent wins or cannot move.
    pub fn replies(&self) -> Option<Vec<Cell>> {
        let opponent = self.prover.other();
        if self.five(opponent).is_some() || !self.cells.contains(&None) {
            return None;
        }
        // Only a stone in a line, or just past it, can keep it from winning.
        let mut replies: Vec<Cell> = match self.five(self.prover) {
            Some(line) => {
                line.cells.iter().copied().chain(line.ends.into_iter().flatten()).collect()
            }
            None => (0..self.cells.len()).collect(),
        };
        replies.retain(|&cell| self.cells[cell].is_none() && !self.is_foul(opponent, cell));
        Some(replies)
    }

    /// Whether the prover, who is to move, wins at once or else by this play.
    pub fn my_turn(&mut self, number: Option<usize>) -> Checked<bool> {
        self.meter.spend(MOVE_WORK)?;
        if self.five(self.prover).is_some() {
            return Ok(true);
        }
        let Some((number, Some(cell))) = number.map(|number| (number, self.plays[number].cell))
        else {
            return Ok(false);
        };
        if self.cells.get(cell) != Some(&None) || self.is_foul(self.prover, cell) {
            return Ok(false);
        }
        self.set(cell, Some(self.prover));
        let wins = self.their_turn(number);
        self.set(cell, None);
        wins
    }

    fn their_turn(&mut self, number: usize) -> Checked<bool> {
        let is_costly = self.five(self.prover).is_none();
        if is_costly && self.won.as_ref().is_some_and(|won| won.contains(&self.cells)) {
            return Ok(true);
        }
        let Some(replies) = self.replies() else { return Ok(false) };
        for reply in replies {
            let Play { cases, rest, .. } = &self.plays[number];
            let case = cases.iter().find(|(cells, _)| cells.contains(&reply)).map(|case| case.1);
            let next = case.or(*rest).map(|(number, _)| number);
            self.set(reply, Some(self.prover.other()));
            let wins = self.my_turn(next);
            self.set(reply, None);
            if !wins? {
                return Ok(false);
            }
        }
        if is_costly && let Some(won) = &mut self.won {
            if won.len() >= MOST_WON.min(self.meter.memory / 4 / (self.cells.len() + 128)) {
                won.clear();
            }
            won.insert(self.cells.clone());
        }
        Ok(true)
    }
}
