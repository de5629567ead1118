//! A game as a user describes it.

use std::sync::{Arc, Mutex, PoisonError};

use inarow_opening::{Opening, OpeningRule};
use inarow_rules::{Board, Cell, Game, GameError, Kind, Player, Rule};

use crate::{Columns, Hint, NotationError, Size, Unchecked, markers::Rows, unchecked::Turn};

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
    lines: Option<Arc<Lines>>,
    rule: Option<Rule>,
    opening: Option<OpeningRule>,
    to_move: Option<Player>,
    columns: Columns,
}

/// A custom game's lines, with the game last made of them, which its positions then share.
#[derive(Debug)]
struct Lines {
    given: Vec<Vec<Cell>>,
    last_cell: Option<Cell>,
    made: Mutex<Option<Game>>,
}

impl Lines {
    fn new(given: Vec<Vec<Cell>>) -> Arc<Lines> {
        let last_cell = given.iter().flatten().max().copied();
        Arc::new(Lines { given, last_cell, made: Mutex::default() })
    }

    fn game(&self, cells: usize) -> Result<Game, GameError> {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = made.take().filter(|game| game.cells() == cells);
        Ok(made.insert(kept.map_or_else(|| Game::custom(cells, self.given.clone()), Ok)?).clone())
    }
}

impl PartialEq for Lines {
    fn eq(&self, other: &Lines) -> bool {
        self.given == other.given
    }
}

impl Eq for Lines {}

impl Setup {
    /// A game of this family, with everything else open.
    pub fn new(kind: Kind) -> Setup {
        Setup {
            kind,
            size: None,
            k: None,
            first: None,
            maker_breaker: false,
            lines: None,
            rule: None,
            opening: None,
            to_move: None,
            columns: Columns::FromOne,
        }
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
        Setup { lines: lines.into().map(Lines::new), ..self }
    }

    /// Fixes gomoku's rule set. Left open, it is that of a record or an address, or else freestyle.
    #[must_use]
    pub fn with_rule(self, rule: impl Into<Option<Rule>>) -> Setup {
        Setup { rule: rule.into(), ..self }
    }

    /// Fixes the opening rule, which brings its usual rule set unless another is named.
    #[must_use]
    pub fn with_opening(self, opening: impl Into<Option<OpeningRule>>) -> Setup {
        Setup { opening: opening.into(), ..self }
    }

    /// Makes each diagram a [set-up](inarow_rules::Position::set_up): any counts are allowed, and this
    /// player moves.
    #[must_use]
    pub fn with_to_move(self, to_move: impl Into<Option<Player>>) -> Setup {
        Setup { to_move: to_move.into(), ..self }
    }

    /// Says how the columns are numbered, where a move is a column.
    #[must_use]
    pub fn with_columns(self, columns: Columns) -> Setup {
        Setup { columns, ..self }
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

    /// Whether only the first player's lines count.
    pub fn is_maker_breaker(&self) -> bool {
        self.maker_breaker
    }

    /// The rule set, if it is fixed.
    pub fn rule(&self) -> Option<Rule> {
        self.rule
    }

    /// The opening rule, if it is fixed.
    pub fn opening(&self) -> Option<OpeningRule> {
        self.opening
    }

    /// Who moves in a diagram, if that is fixed.
    pub fn to_move(&self) -> Option<Player> {
        self.to_move
    }

    /// How the columns are numbered.
    pub fn columns(&self) -> Columns {
        self.columns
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

    /// These settings, with those that are open taken from `told`: the game as a text names it.
    pub(super) fn settled_by(&self, told: Setup) -> Result<Setup, NotationError> {
        if told.kind != self.kind {
            return Err(NotationError::OtherKind { found: told.kind, expected: self.kind });
        }
        if let (Some(found), Some(expected)) = (told.size, self.size)
            && told.dimensions()? != self.dimensions()?
        {
            return Err(NotationError::WrongSize { found, expected });
        }
        Ok(Setup {
            size: self.size.or(told.size),
            k: self.k.or(told.k),
            first: self.first.or(told.first),
            maker_breaker: self.maker_breaker || told.maker_breaker,
            lines: self.lines.clone().or(told.lines),
            rule: self.rule.or(told.rule),
            opening: self.opening.or(told.opening),
            to_move: self.to_move.or(told.to_move),
            ..*self
        })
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
        let (first, second) = (game.first(), game.first().other());
        let is_second_first = self.first.is_none()
            && match (count(second).checked_sub(count(first)), self.to_move) {
                (lead, None) => lead == Some(1),
                // Whose turn it is in a set-up does not say who Maker is.
                _ if self.maker_breaker => false,
                (lead, Some(mover)) => lead == Some(usize::from(mover == first)),
            };
        if is_second_first {
            game = game.with_first(second);
        }
        let counted = if self.first.is_some() { Turn::Counted } else { Turn::Assumed };
        let turn = self.to_move.map_or(counted, Turn::Given);
        Ok(Unchecked::drawn(Board::new(game, rows.cells)?, turn, self.columns))
    }

    /// The width and the height, unless a diagram gives others.
    pub(super) fn dimensions(&self) -> Result<(usize, usize), NotationError> {
        let kind = self.kind;
        match (self.size, kind.is_grid()) {
            (Some(Size::Grid(width, height)), true) => Ok((width, height)),
            (Some(Size::Row(cells) | Size::Grid(cells, 1)), false) => Ok((cells, 1)),
            (Some(Size::Unbounded), _) => {
                Ok((Size::WINDOW, if kind.is_grid() { Size::WINDOW } else { 1 }))
            }
            (Some(size), true) => Err(NotationError::NeedsGrid { kind, size }),
            (Some(size), false) => Err(NotationError::NeedsRow { kind, size }),
            (None, _) => {
                let last = self.lines.as_ref().and_then(|lines| lines.last_cell);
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
            (None, Some(lines), None) => lines.game(width)?,
            (Some(_), Some(_), _) => return conflict("winning lines are only for the game custom"),
            (None, None, _) => {
                let error = NotationError::Conflict("custom needs its winning lines");
                return Err(error.with_hint(Hint::Lines));
            }
            (None, _, Some(_)) => return conflict("custom takes no k: its lines say what wins"),
        };
        let first = self.first.unwrap_or(self.kind.default_first());
        let game = game.with_first(first).with_maker_breaker(self.maker_breaker);
        if let Some(opening) = self.opening {
            Opening::new(opening, &game).map_err(NotationError::OpeningGame)?;
        }
        let rule = self.rule.or(self.opening.map(OpeningRule::usual_rule));
        let game = game.with_rule(rule.unwrap_or_default())?;
        Ok(if self.size == Some(Size::Unbounded) { game.unbounded()? } else { game })
    }
}

impl From<&Game> for Setup {
    /// The setup that leaves nothing open.
    fn from(game: &Game) -> Setup {
        let (kind, width) = (game.kind(), game.width());
        Setup {
            size: Some(match game.is_grid() {
                _ if game.is_unbounded() => Size::Unbounded,
                true => Size::Grid(width, game.height()),
                false => Size::Row(width),
            }),
            k: game.listed_lines().is_none().then(|| game.k()),
            first: Some(game.first()),
            maker_breaker: game.is_maker_breaker(),
            lines: game.listed_lines().map(|lines| Lines::new(lines.to_vec())),
            rule: Some(game.rule()),
            ..Setup::new(kind)
        }
    }
}
