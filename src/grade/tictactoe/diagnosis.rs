//! Names the mistake at the place where a program's output parts from its script.

use inarow::{Board, Cell, Player, Position, exercises::tictactoe::start};

use super::{
    causes::*,
    games::LINES,
    output::{BOARD_LINES, INVALID, Output, Said},
    rules::OPEN_LINES,
    script::Turn,
};
use crate::grade::{
    finding::{Cause, Finding, cause_of_stop},
    run::{End, Run},
};

/// What the program should have printed.
#[derive(Clone)]
pub enum Due {
    Board,
    /// A later line of a board, with what the program said from that board's first line on.
    RestOfBoard(Said),
    Prompt,
    Result,
    Refusal,
}

pub struct Scene<'a> {
    pub turns: &'a [Turn],
    /// How many turns the program has been given so far.
    pub read: usize,
    pub output: &'a Output<'a>,
}

impl Scene<'_> {
    pub fn diagnose(&self, due: &Due, expected: &str, run: &Run) -> Finding {
        let said = self.output.said(0);
        let mut finding =
            Finding::new(PROMPT, Some(self.output.difference(Some(expected))), self.read);
        finding.cause = match due {
            _ if self.is_better_explained_by_ending(&said, expected, run) => cause_of_stop(run),
            Due::Board => self.instead_of_board(&said),
            Due::RestOfBoard(Said::Board(shown)) => self.wrong_board(shown),
            Due::RestOfBoard(_) => BOARD_FORMAT,
            Due::Prompt => self.instead_of_prompt(&said),
            Due::Result => self.instead_of_result(&said),
            Due::Refusal => self.instead_of_refusal(&said),
        };
        match finding.cause {
            MISSED_WIN => finding.trigger = self.winning_line(),
            // A program that misses this line anyway was bound to see a draw.
            LAST_MOVE_DRAW => finding.unless = Some((MISSED_WIN, self.winning_line())),
            // Unless the program does the same with no invalid line about, that line is to blame.
            WRONG_CELLS | MOVE_REFUSED if self.last_refused().is_some() => {
                (finding.cause, finding.unless) = (INVALID_LINGERS, Some((finding.cause, None)));
            }
            INVALID_IGNORED => finding.trigger = self.turn().map(|turn| turn.form.name),
            INVALID_TWICE => finding.trigger = self.last_refused().map(|turn| turn.form.name),
            _ => {}
        }
        finding
    }

    /// A wrong line usually explains a bad ending, as when a missed win leads on to the end of the
    /// input. These are the cases in which it is the other way round.
    fn is_better_explained_by_ending(&self, said: &Said, expected: &str, run: &Run) -> bool {
        let is_cut = |line: &[u8]| expected.as_bytes().starts_with(line);
        let is_last_words =
            *said == Said::Other && !self.output.is_drawing(0) && self.output.line(1).is_none();
        let repeats_itself = (1..40).all(|ahead| self.output.line(ahead) == self.output.line(0));
        let is_flood = run.end == End::TooMuchOutput;
        run.never_read && (self.read > 0 || !self.output.is_drawing(0))
            || self.output.line(0).is_none_or(is_cut)
            || is_last_words && !run.end.is_success()
            || is_flood && repeats_itself && (*said == Said::Other || self.last_refused().is_some())
    }

    fn turn(&self) -> Option<&Turn> {
        self.turns[..self.read].last()
    }

    /// The turn before this one, if it was an invalid line.
    fn last_refused(&self) -> Option<&Turn> {
        self.turns.get(self.read.checked_sub(2)?).filter(|turn| turn.played.is_none())
    }

    /// The position that the program should be in.
    fn position(&self) -> Position {
        let after =
            |turn: &Turn| turn.played.as_ref().map_or(&turn.before, |(_, after)| after).clone();
        self.turn().map_or_else(start, after)
    }

    fn winning_line(&self) -> Option<&'static str> {
        let position = self.position();
        let line = position.board().first_win(position.winner()?)?;
        LINES.into_iter().find(|(_, cells)| cells[..] == line).map(|(name, _)| name)
    }

    /// Whether the program's reply to the move that led to `after` begins `ahead` lines on.
    fn shows(&self, ahead: usize, after: &Position) -> bool {
        match self.output.said(ahead) {
            Said::Board(board) => board == *after.board(),
            Said::Result(winner) => after.is_over() && winner == after.winner(),
            _ => false,
        }
    }

    fn instead_of_board(&self, said: &Said) -> Cause {
        match said {
            Said::Invalid => self.refused(),
            Said::Result(_) => self.instead_of_prompt(said),
            _ => BOARD_FORMAT,
        }
    }

    /// INVALID POSITION came where a move should have been taken.
    fn refused(&self) -> Cause {
        let extra = (0..).take_while(|&ahead| self.output.is(ahead, INVALID)).count();
        match self.turn() {
            None => BOARD_FORMAT,
            Some(_) if self.last_refused().is_some() && self.shows(extra, &self.position()) => {
                INVALID_TWICE
            }
            Some(turn) => turn.form.misread,
        }
    }

    fn wrong_board(&self, shown: &Board) -> Cause {
        let position = self.position();
        let right = position.board().cells();
        let is = |cell: &dyn Fn(Cell) -> Option<Player>| {
            (0..9).map(cell).eq(shown.cells().iter().copied())
        };
        let moved_for_the_other = |turn: &Turn| {
            let Some((moved, _)) = turn.played else { return false };
            is(&|cell| if cell == moved { right[cell].map(Player::other) } else { right[cell] })
        };
        if is(&|cell| right[cell % 3 * 3 + cell / 3]) {
            TRANSPOSED
        } else if self.turn().is_some_and(moved_for_the_other) {
            if position.ply() == 1 && self.read == 1 { X_FIRST } else { WRONG_TURN }
        } else {
            WRONG_CELLS
        }
    }

    fn instead_of_prompt(&self, said: &Said) -> Cause {
        match said {
            Said::Prompt(_) if self.read == 0 => X_FIRST,
            Said::Prompt(_) => WRONG_TURN,
            Said::Result(Some(_)) => FALSE_WIN,
            Said::Result(None) => EARLY_DRAW,
            _ => PROMPT,
        }
    }

    fn instead_of_result(&self, said: &Said) -> Cause {
        let position = self.position();
        match (said, position.winner()) {
            (Said::Invalid, _) => self.refused(),
            (Said::Prompt(_), Some(_)) => MISSED_WIN,
            (Said::Prompt(_), None) => MISSED_DRAW,
            (Said::Result(None), _) if position.board().is_full() => LAST_MOVE_DRAW,
            (Said::Result(None), _) => EARLY_DRAW,
            (Said::Result(_), Some(_)) => WRONG_WINNER,
            (Said::Result(_), None) => FALSE_WIN,
            _ => RESULT,
        }
    }

    fn instead_of_refusal(&self, said: &Said) -> Cause {
        let Some(turn) = self.turn() else { return INVALID_MESSAGE };
        let next_move = self.turns[self.read..].iter().find_map(|turn| turn.played.as_ref());
        // A line that the exercise leaves open names the very move that follows it.
        let is_open = OPEN_LINES.iter().any(|open| open.form == turn.form);
        match said {
            Said::Other => INVALID_MESSAGE,
            Said::Prompt(_) => INVALID_IGNORED,
            _ if !is_open && next_move.is_some_and(|(_, after)| self.shows(0, after)) => {
                INVALID_IGNORED
            }
            // The same board, and the same player asked again.
            _ if self.shows(0, &turn.before)
                && self.output.said(BOARD_LINES) == Said::Prompt(turn.before.to_move()) =>
            {
                INVALID_IGNORED
            }
            _ => turn.form.misread,
        }
    }
}
