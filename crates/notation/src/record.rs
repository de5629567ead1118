//! A position with the moves that led to it.

use std::ops::Range;

use inarow_opening::{Action, OpeningRule};
use inarow_rules::{Board, Cell, Position};

use crate::{Columns, NotationError, diagram, move_lists, parse_choice};

/// More than any opening has.
const MOST_CHOICES: usize = 32;

/// A position with the moves that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Where the moves begin: the empty board or, if the text was a diagram, that position.
    pub start: Position,
    /// The cells filled, in order.
    pub moves: Vec<Cell>,
    /// The position after them.
    pub end: Position,
    /// The opening rule, if one was named.
    pub opening_rule: Option<OpeningRule>,
    /// The opening's choices, each after so many moves.
    pub choices: Vec<(usize, Action)>,
    /// So many first moves are a set opening, which a tournament gave to the players.
    pub preset: usize,
}

impl Record {
    /// Plays a list of moves. If one is refused, those before it stay played.
    pub fn play_list(&mut self, columns: Columns, text: &str) -> Result<(), NotationError> {
        move_lists::replay(self, columns, text)
    }

    /// The moves at these indices, from the position before them.
    ///
    /// # Panics
    ///
    /// If the range passes the end of the moves.
    pub fn part(&self, indices: Range<usize>) -> Record {
        let after = |from: &Position, moves: &[Cell]| {
            let mut position = from.clone();
            moves.iter().for_each(|&cell| position.play(cell).expect("it was played before"));
            position
        };
        let (start, moves) =
            (after(&self.start, &self.moves[..indices.start]), &self.moves[indices]);
        Record { end: after(&start, moves), moves: moves.into(), ..start.into() }
    }

    /// Plays one move, or notes one of the opening's choices.
    pub fn play_named(&mut self, columns: Columns, name: &str) -> Result<(), NotationError> {
        let (name, count) = (name.trim(), self.moves.len());
        let may_choose = count <= OpeningRule::MOST_STONES && self.choices.len() < MOST_CHOICES;
        match may_choose.then(|| parse_choice(self.end.game(), name)).flatten() {
            Some(choice) => self.choices.push((count, choice)),
            None => self.moves.push(columns.play(&mut self.end, name)?),
        }
        Ok(())
    }

    /// The text that [`Setup::record`](super::Setup::record) reads back: a move list or, if the
    /// moves do not begin at the start, a form such as `X../.../..., O to move: b2 a1`.
    pub fn text(&self, columns: Columns) -> String {
        let moves = columns.move_list(self.start.game(), &self.moves);
        let from = || with_mover(&self.start);
        match (move_lists::is_start(&self.start), self.moves.is_empty()) {
            (true, true) => "start".into(),
            (true, false) => moves,
            (false, true) => from(),
            (false, false) => format!("{}: {moves}", from()),
        }
    }
}

impl From<Position> for Record {
    /// No moves yet from `start`.
    fn from(start: Position) -> Record {
        Record {
            end: start.clone(),
            moves: Vec::new(),
            start,
            opening_rule: None,
            choices: Vec::new(),
            preset: 0,
        }
    }
}

/// The text that reads back as `position`: its diagram, and for a set-up who is to move. A foul is
/// written as the move that made it.
pub fn position_text(position: &Position) -> String {
    let before_foul = position.foul().and_then(|(cell, _)| {
        let mut cells = position.board().cells().to_vec();
        cells[cell] = None;
        let board = Board::new(position.game().clone(), cells).ok()?;
        let start = Position::set_up(board, position.to_move().other()).ok()?;
        Some(Record { moves: vec![cell], end: position.clone(), ..start.into() })
    });
    match before_foul {
        Some(record) => record.text(Columns::default()),
        None if position.is_set_up() => with_mover(position),
        None => diagram(position.board()),
    }
}

fn with_mover(position: &Position) -> String {
    format!("{}, {} to move", diagram(position.board()), position.to_move())
}
