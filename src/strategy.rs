//! The strategy of a proof in five in a row, unfolded into a game record.

use std::{collections::VecDeque, io::Read};

use inarow_check::{VerifyError, format::Play, read_plays};

use crate::{
    notation::{GameRecord, Variations},
    rules::{Board, Cell, Player, Position},
};

/// The most moves of a record. A proof shares its plays, so their tree can be far larger than it.
const MOST_MOVES: usize = 200_000;

/// The strategy of a win in five in a row, as variations. One reply stands for all that are not
/// listed. Only the first 200,000 moves are unfolded, level by level. There is none for another kind
/// of proof, or for the unbounded board. The proof is taken to be valid: see [`verify`](crate::proof::verify).
pub fn strategy(proof: impl Read) -> Result<Option<GameRecord>, VerifyError> {
    let mut plays = Vec::new();
    let start = read_plays(proof, |_, play| {
        plays.push(play);
        Ok(())
    })?;
    let Some(last) = plays.last().filter(|_| !start.game().is_unbounded()) else { return Ok(None) };
    let winner = if last.cell.is_some() { start.to_move() } else { start.to_move().other() };
    let mut tree =
        Tree { lines: Variations::new(start.clone(), "A proved win."), start, winner, moves: 0 };
    // Each node at which a play begins, with the symmetries that turn its cells, the innermost last.
    let mut open = VecDeque::from([(0, Some(plays.len() - 1), Vec::<u8>::new())]);
    while let Some((node, number, turns)) = open.pop_front() {
        let (blank, game) = (Play::default(), tree.start.game().clone());
        let play = number.and_then(|number| plays.get(number)).unwrap_or(&blank);
        let turned = |cell: Cell| turns.iter().rfold(cell, |cell, &turn| game.turned(turn, cell));
        // Only the last play may lack a move.
        let moved = match (node, play.cell) {
            (0, None) => Some(node),
            (_, cell) => tree.go_on(node, cell.map(turned)),
        };
        let Some(node) = moved else { continue };
        let board = tree.board(node);
        let is_open = |&cell: &Cell| {
            board.cells()[cell].is_none() && (winner == Player::X || board.foul_at(cell).is_none())
        };
        let cases = play
            .cases
            .iter()
            .flat_map(|(cells, cited)| cells.iter().map(move |&cell| (turned(cell), *cited)));
        let mut replies: Vec<_> = cases
            .filter(|case| is_open(&case.0))
            .map(|(cell, cited)| (cell, Some(cited)))
            .collect();
        // One reply stands for all the others. Against a four only the block is worth showing.
        let is_other = |cell: &Cell| is_open(cell) && replies.iter().all(|case| case.0 != *cell);
        let five = tree.five(&board);
        let any =
            || (0..game.cells()).find(is_other).filter(|_| five.is_none() || replies.is_empty());
        let other = five.filter(is_other).or_else(any);
        replies.extend(other.map(|cell| (cell, play.rest)));
        for (reply, cited) in replies {
            let turns =
                turns.iter().copied().chain(cited.map(|cited| cited.1).filter(|&turn| turn > 0));
            let next = tree.add(node, winner.other(), Some(reply));
            if Some(reply) == other && five.is_none() {
                tree.lines.comment(next, "Or any other move.");
            }
            open.push_back((next, cited.map(|cited| cited.0), turns.collect()));
        }
    }
    Ok(Some(tree.lines.into()))
}

struct Tree {
    start: Position,
    winner: Player,
    lines: Variations,
    moves: usize,
}

impl Tree {
    fn add(&mut self, parent: usize, player: Player, cell: Option<Cell>) -> usize {
        self.moves += 1;
        self.lines.add(parent, player, cell)
    }

    fn board(&self, node: usize) -> Board {
        let mut cells = self.start.board().cells().to_vec();
        self.lines.stones(node).for_each(|(player, cell)| cells[cell] = Some(player));
        Board::new(self.start.game().clone(), cells).expect("it has each cell")
    }

    fn five(&self, board: &Board) -> Option<Cell> {
        let mut free = (0..board.cells().len()).filter(|&cell| board.cells()[cell].is_none());
        free.find(|&cell| board.completes_line(self.winner, cell))
    }

    /// Adds the winner's move, and gives its node unless the line ends there.
    fn go_on(&mut self, node: usize, cell: Option<Cell>) -> Option<usize> {
        let board = self.board(node);
        if let Some(five) = self.five(&board) {
            self.add(node, self.winner, Some(five));
            return None;
        } else if self.moves >= MOST_MOVES {
            self.lines.comment(node, "The proof goes on.");
            return None;
        }
        // A play may ask for a stone that the winner already has.
        let cell = Some(cell?).filter(|&cell| board.cells()[cell].is_none());
        Some(self.add(node, self.winner, cell))
    }
}
