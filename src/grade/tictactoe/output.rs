//! A cursor over a program's output, which recognises the game's lines despite small blemishes.

use inarow::{Board, Player, Position, exercises::tictactoe::render};

use crate::grade::finding::{Difference, lines, resembles};

pub const BOARD_LINES: usize = 7;
pub const INVALID: &str = "INVALID POSITION";

pub fn prompt(player: Player) -> String {
    format!("{player} MOVE")
}

pub fn result(winner: Option<Player>) -> String {
    winner.map_or("DRAW".into(), |player| format!("{player} WINS"))
}

/// What a program says at some point.
#[derive(Clone, PartialEq)]
pub enum Said {
    Board(Board),
    Prompt(Player),
    Result(Option<Player>),
    Invalid,
    /// Something that is no part of the game, or a board that is malformed.
    Other,
    Nothing,
}

pub struct Output<'a> {
    lines: Vec<&'a [u8]>,
    /// How many lines have been dealt with.
    at: usize,
    /// Any position of the game, for reading boards.
    start: Position,
}

impl<'a> Output<'a> {
    pub fn new(text: &'a [u8], start: Position) -> Output<'a> {
        Output { lines: lines(text), at: 0, start }
    }

    pub fn line(&self, ahead: usize) -> Option<&'a [u8]> {
        self.lines.get(self.at + ahead).copied()
    }

    pub fn skip(&mut self, count: usize) {
        self.at += count;
    }

    pub fn is(&self, ahead: usize, expected: &str) -> bool {
        self.line(ahead).is_some_and(|line| resembles(line, expected))
    }

    /// Whether a line looks like an attempt at part of a board.
    pub fn is_drawing(&self, ahead: usize) -> bool {
        self.line(ahead).is_some_and(|line| line.contains(&b'|') || line.starts_with(b".-"))
    }

    /// What begins `ahead` lines from here.
    pub fn said(&self, ahead: usize) -> Said {
        let winners = [Some(Player::X), Some(Player::O), None];
        if self.line(ahead).is_none() {
            Said::Nothing
        } else if self.is(ahead, INVALID) {
            Said::Invalid
        } else if let Some(player) = Player::BOTH.into_iter().find(|&p| self.is(ahead, &prompt(p)))
        {
            Said::Prompt(player)
        } else if let Some(winner) = winners.into_iter().find(|&w| self.is(ahead, &result(w))) {
            Said::Result(winner)
        } else {
            self.board(ahead).map_or(Said::Other, Said::Board)
        }
    }

    /// Reads the nine places where markers stand, then checks that all the rest fits.
    fn board(&self, ahead: usize) -> Option<Board> {
        let cell = |cell: usize| {
            let letter = self.line(ahead + 1 + cell / 3 * 2)?.get(2 + cell % 3 * 4)?;
            Some(match letter.to_ascii_uppercase() {
                b'X' => Some(Player::X),
                b'O' => Some(Player::O),
                _ => None,
            })
        };
        let cells = (0..9).map(cell).collect::<Option<_>>()?;
        let board = Board::new(self.start.game().clone(), cells).ok()?;
        let fits = render(&board).lines().zip(ahead..).all(|(line, ahead)| self.is(ahead, line));
        fits.then_some(board)
    }

    /// The current line against `expected`, which lacks its LF.
    pub fn difference(&self, expected: Option<&str>) -> Difference {
        let expected = expected.map(|line| format!("{line}\n").into_bytes());
        Difference { line: self.at + 1, expected, actual: self.line(0).map(Vec::from) }
    }
}
