//! A position with the moves that led to it.

use super::{Columns, NotationError, diagram, move_lists};
use crate::rules::{Cell, Position};

/// A position with the moves that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// Where the moves begin: the empty board or, if the text was a diagram, that position.
    pub start: Position,
    /// The cells filled, in order.
    pub moves: Vec<Cell>,
    /// The position after them.
    pub end: Position,
}

impl Record {
    /// Plays a list of moves. If one is refused, those before it stay played.
    pub fn play_list(&mut self, columns: Columns, text: &str) -> Result<(), NotationError> {
        move_lists::replay(&mut self.end, columns, text, &mut self.moves)
    }

    /// Plays one move.
    pub(crate) fn play_named(&mut self, columns: Columns, name: &str) -> Result<(), NotationError> {
        columns.play(&mut self.end, name.trim()).map(|cell| self.moves.push(cell))
    }

    /// The text that [`Setup::record`](super::Setup::record) reads back: a move list or, if the
    /// moves do not begin at the start, a form such as `X../.../..., O to move: b2 a1`.
    pub fn text(&self, columns: Columns) -> String {
        let moves = columns.move_list(self.start.game(), &self.moves);
        let from = || format!("{}, {} to move", diagram(self.start.board()), self.start.to_move());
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
        Record { end: start.clone(), moves: Vec::new(), start }
    }
}
