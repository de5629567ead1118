//! A game as a user describes it, and the reading of its positions.

use std::sync::Arc;

use super::{
    NotationError, Size,
    markers::{self, Rows},
    moves,
};
use crate::rules::{Board, Cell, Game, GameError, Kind, Player, Position, PositionError};

/// A game with parts left open. A position may settle the size and who moved first; the family's
/// defaults settle the rest.
///
/// Each setter takes a value or an `Option`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    kind: Kind,
    size: Option<Size>,
    k: Option<usize>,
    first: Option<Player>,
    maker_breaker: bool,
    lines: Option<Arc<[Vec<Cell>]>>,
}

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

/// A board that has been read, but not yet checked to be a position. That check is slow on a huge
/// board, so this is the moment to refuse a [game](Unchecked::game) past some limit.
#[derive(Clone, Debug)]
pub struct Unchecked(Form);

#[derive(Clone, Debug)]
enum Form {
    Played(Position),
    Drawn { board: Board, first_is_open: bool },
}

impl Unchecked {
    /// The game, with every part settled.
    pub fn game(&self) -> &Game {
        match &self.0 {
            Form::Played(position) => position.game(),
            Form::Drawn { board, .. } => board.game(),
        }
    }

    /// The markers, reachable or not.
    pub fn into_board(self) -> Board {
        match self.0 {
            Form::Played(position) => position.board().clone(),
            Form::Drawn { board, .. } => board,
        }
    }

    /// The position, if turns could have produced it.
    pub fn into_position(self) -> Result<Position, NotationError> {
        match self.0 {
            Form::Played(position) => Ok(position),
            Form::Drawn { board, first_is_open } => {
                let first = board.game().first();
                let assumed = first_is_open && board.count(first) == board.count(first.other());
                Position::try_from(board).map_err(|cause| match cause {
                    PositionError::PlayedOn(_) | PositionError::NoOrder if assumed => {
                        NotationError::AssumedFirst { cause, first }
                    }
                    _ => cause.into(),
                })
            }
        }
    }
}

impl Setup {
    /// A game of this family, with everything else open.
    pub fn new(kind: Kind) -> Setup {
        Setup { kind, size: None, k: None, first: None, maker_breaker: false, lines: None }
    }

    /// Fixes the size. A diagram of another size is then an error.
    #[must_use]
    pub fn with_size(self, size: impl Into<Option<Size>>) -> Setup {
        Setup { size: size.into(), ..self }
    }

    /// Sets the length of a winning line.
    #[must_use]
    pub fn with_k(self, k: impl Into<Option<usize>>) -> Setup {
        Setup { k: k.into(), ..self }
    }

    /// Fixes who moved first. Counts that say otherwise are then an error in a position.
    #[must_use]
    pub fn with_first(self, first: impl Into<Option<Player>>) -> Setup {
        Setup { first: first.into(), ..self }
    }

    /// Counts only the first player's lines, or both players'.
    #[must_use]
    pub fn with_maker_breaker(self, maker_breaker: bool) -> Setup {
        Setup { maker_breaker, ..self }
    }

    /// Gives a custom game its winning lines. Its default size just holds them.
    #[must_use]
    pub fn with_lines(self, lines: impl Into<Option<Vec<Vec<Cell>>>>) -> Setup {
        Setup { lines: lines.into().map(Arc::from), ..self }
    }

    /// The game's family.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The size, if it is fixed.
    pub fn size(&self) -> Option<Size> {
        self.size
    }

    /// Who moved first, if that is fixed.
    pub fn first(&self) -> Option<Player> {
        self.first
    }

    /// Refuses settings that no position could complete.
    pub fn validate(&self) -> Result<(), NotationError> {
        match self.game() {
            Err(NotationError::NeedsSize(_)) => self.game_sized(1, 1).map(drop),
            result => result.map(drop),
        }
    }

    /// The game, with defaults for what is open.
    pub fn game(&self) -> Result<Game, NotationError> {
        let (width, height) = self.dimensions()?;
        self.game_sized(width, height)
    }

    /// Reads a board in any form, reachable or not.
    pub fn board(&self, text: &str) -> Result<Board, NotationError> {
        self.read(text).map(Unchecked::into_board)
    }

    /// Reads a position in any form. Blank text and the word `start` are the empty board.
    pub fn position(&self, text: &str) -> Result<Position, NotationError> {
        self.read(text)?.into_position()
    }

    /// Reads a position in any form, and keeps its moves. A diagram has none.
    pub fn record(&self, text: &str) -> Result<Record, NotationError> {
        let mut moves = Vec::new();
        let end = self.read_with(text, |cell| moves.push(cell))?.into_position()?;
        let start =
            if moves.is_empty() { end.clone() } else { Position::start(end.game().clone()) };
        Ok(Record { start, moves, end })
    }

    /// Reads any form, and leaves open whether a board or a position is wanted.
    pub fn read(&self, text: &str) -> Result<Unchecked, NotationError> {
        self.read_run_together(text).map_or_else(|| self.read_with(text, |_| {}), Ok)
    }

    /// Reads markers in reading order, `width` to a row, as a diagram of them would be read.
    pub fn read_cells(
        &self,
        cells: Vec<Option<Player>>,
        width: usize,
    ) -> Result<Unchecked, NotationError> {
        self.place(Rows::new(cells, width)?)
    }

    /// A quick way with legal Connect Four moves run together, which come by the million.
    fn read_run_together(&self, text: &str) -> Option<Unchecked> {
        if self.kind != Kind::Connect4 {
            return None;
        }
        let game = self.game().ok().filter(moves::runs_together)?;
        let columns = text.bytes().map(|digit| usize::from(digit.wrapping_sub(b'1')));
        Position::after_drops(game, columns).map(|position| Unchecked(Form::Played(position)))
    }

    fn read_with(&self, text: &str, played: impl FnMut(Cell)) -> Result<Unchecked, NotationError> {
        let text = text.trim();
        if text.is_empty() || text.eq_ignore_ascii_case("start") {
            self.play("", played)
        } else if text.starts_with('[') {
            self.place(markers::parse_numbers(text)?)
        } else if text.contains(['/', '.']) || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            self.place(markers::parse_diagram(text)?)
        } else {
            self.play(text, played)
        }
    }

    /// Reads a list of moves.
    fn play(&self, text: &str, played: impl FnMut(Cell)) -> Result<Unchecked, NotationError> {
        let mut position = Position::start(self.game()?);
        moves::replay(&mut position, text, played)?;
        Ok(Unchecked(Form::Played(position)))
    }

    /// Puts markers on the board whose size they give.
    pub(super) fn place(&self, rows: Rows) -> Result<Unchecked, NotationError> {
        let (width, height) = self.dimensions_of(&rows)?;
        let mut game = self.game_sized(width, height).map_err(|error| match error {
            NotationError::Game(cause @ GameError::LineOffBoard { .. }) if self.size.is_none() => {
                NotationError::LinesOffDiagram(cause)
            }
            _ => error,
        })?;
        let count = |player| rows.cells.iter().filter(|&&cell| cell == Some(player)).count();
        let second = game.first().other();
        if self.first.is_none() && count(second) == count(game.first()) + 1 {
            game = game.with_first(second);
        }
        let board = Board::new(game, rows.cells)?;
        Ok(Unchecked(Form::Drawn { board, first_is_open: self.first.is_none() }))
    }

    fn dimensions(&self) -> Result<(usize, usize), NotationError> {
        let kind = self.kind;
        match (self.size, kind.is_grid()) {
            (Some(Size::Grid(width, height)), true) => Ok((width, height)),
            (Some(Size::Row(cells) | Size::Grid(cells, 1)), false) => Ok((cells, 1)),
            (Some(size), true) => Err(NotationError::NeedsGrid { kind, size }),
            (Some(size), false) => Err(NotationError::NeedsRow { kind, size }),
            (None, _) => {
                let last = self.lines.iter().flat_map(|lines| lines.iter().flatten()).max();
                let holding_lines = last.map(|last| (last.saturating_add(1), 1));
                kind.default_size().or(holding_lines).ok_or(NotationError::NeedsSize(kind))
            }
        }
    }

    fn dimensions_of(&self, rows: &Rows) -> Result<(usize, usize), NotationError> {
        let (kind, Rows { width, height, .. }) = (self.kind, rows);
        let found = match (kind.is_grid(), *height) {
            (true, 1) => {
                let (w, h) = self.dimensions()?;
                let misfit = NotationError::Unfoldable { found: *width, size: Size::Grid(w, h) };
                return if w.checked_mul(h) == Some(*width) { Ok((w, h)) } else { Err(misfit) };
            }
            (true, _) => Size::Grid(*width, *height),
            (false, 1) => Size::Row(*width),
            (false, rows) => return Err(NotationError::ManyRows { kind, rows }),
        };
        match self.size {
            Some(expected) if self.dimensions()? != (*width, *height) => {
                Err(NotationError::WrongSize { found, expected })
            }
            _ => Ok((*width, *height)),
        }
    }

    fn game_sized(&self, width: usize, height: usize) -> Result<Game, NotationError> {
        let conflict = |message| Err(NotationError::Conflict(message));
        let game = match (self.kind.default_k(), &self.lines, self.k) {
            (Some(usual), None, k) => Game::new(self.kind, width, height, k.unwrap_or(usual))?,
            (None, Some(lines), None) => Game::custom(width, lines.to_vec())?,
            (Some(_), Some(_), _) => return conflict("--lines is only for the game custom"),
            (None, None, _) => {
                return conflict("custom needs its winning lines: give --lines FILE");
            }
            (None, _, Some(_)) => return conflict("custom takes no -k: its lines say what wins"),
        };
        let first = self.first.unwrap_or(self.kind.default_first());
        Ok(game.with_first(first).with_maker_breaker(self.maker_breaker))
    }
}

impl From<&Game> for Setup {
    /// The setup that leaves nothing open.
    fn from(game: &Game) -> Setup {
        let (kind, width) = (game.kind(), game.width());
        Setup {
            kind,
            size: Some(if kind.is_grid() {
                Size::Grid(width, game.height())
            } else {
                Size::Row(width)
            }),
            k: kind.default_k().map(|_| game.k()),
            first: Some(game.first()),
            maker_breaker: game.is_maker_breaker(),
            lines: (kind == Kind::Custom).then(|| game.lines().collect()),
        }
    }
}
