//! A game: its board, its winning lines and who starts.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Cell, GameError, Player};

/// A family of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Any free cell of a grid; k adjacent markers win. By default 3x3, k = 3, O first.
    TicTacToe,
    /// The same rules. By default 15x15, k = 5.
    Gomoku,
    /// The lowest free cell of a column; k adjacent markers win. By default 7x6, k = 4.
    Connect4,
    /// Any free cell of one row; k evenly spaced markers win. By default k = 4.
    Skip,
    /// Any free cell; every cell of one listed line wins.
    Custom,
}

impl Kind {
    /// Every family.
    pub const ALL: &[Kind] =
        &[Kind::TicTacToe, Kind::Gomoku, Kind::Connect4, Kind::Skip, Kind::Custom];

    /// The name used on the command line and in files.
    pub const fn name(self) -> &'static str {
        match self {
            Kind::TicTacToe => "tictactoe",
            Kind::Gomoku => "gomoku",
            Kind::Connect4 => "connect4",
            Kind::Skip => "skip",
            Kind::Custom => "custom",
        }
    }

    /// Whether the board has rows and columns. The other games have one row.
    pub const fn is_grid(self) -> bool {
        self.default_size().is_some()
    }

    /// The usual width and height, for the families that have one.
    pub const fn default_size(self) -> Option<(usize, usize)> {
        match self {
            Kind::TicTacToe => Some((3, 3)),
            Kind::Gomoku => Some((15, 15)),
            Kind::Connect4 => Some((7, 6)),
            Kind::Skip | Kind::Custom => None,
        }
    }

    /// The usual length of a line. Custom games list their lines instead.
    pub const fn default_k(self) -> Option<usize> {
        match self {
            Kind::TicTacToe => Some(3),
            Kind::Gomoku => Some(5),
            Kind::Connect4 | Kind::Skip => Some(4),
            Kind::Custom => None,
        }
    }

    /// Who usually starts.
    pub const fn default_first(self) -> Player {
        match self {
            Kind::TicTacToe => Player::O,
            _ => Player::X,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The complete rules of one game. Cloning is cheap.
///
/// ```
/// use inarow::{Game, Player};
///
/// let game = Game::tictactoe(3, 3, 3)?.with_first(Player::X);
/// assert_eq!(game.lines().count(), 8);
/// # Ok::<(), inarow::rules::GameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    kind: Kind,
    width: usize,
    height: usize,
    k: usize,
    first: Player,
    maker_breaker: bool,
    /// A custom game's lines, each ascending, in order and without repeats.
    pub(super) listed: Option<Arc<[Vec<Cell>]>>,
}

impl Game {
    /// The most cells that a board may have. The solver's limits are lower.
    pub const MAX_CELLS: usize = 1 << 24;

    /// Tic-tac-toe on any grid. O moves first.
    pub fn tictactoe(width: usize, height: usize, k: usize) -> Result<Game, GameError> {
        Game::new(Kind::TicTacToe, width, height, k)
    }

    /// Gomoku on any grid. A run of more than `k` wins too.
    pub fn gomoku(width: usize, height: usize, k: usize) -> Result<Game, GameError> {
        Game::new(Kind::Gomoku, width, height, k)
    }

    /// Connect Four on any grid, with lines of `k`.
    pub fn connect4(width: usize, height: usize, k: usize) -> Result<Game, GameError> {
        Game::new(Kind::Connect4, width, height, k)
    }

    /// Skip Counter on a row of `cells`.
    pub fn skip(cells: usize, k: usize) -> Result<Game, GameError> {
        Game::new(Kind::Skip, cells, 1, k)
    }

    /// The game on `cells` cells in which holding every cell of one of `lines` wins.
    ///
    /// Lines are sets: their order, and repeats, do not matter.
    pub fn custom(cells: usize, mut lines: Vec<Vec<Cell>>) -> Result<Game, GameError> {
        let game = Game::new(Kind::Custom, cells, 1, 1)?;
        for (index, line) in lines.iter_mut().enumerate() {
            line.sort_unstable();
            line.dedup();
            match line.last() {
                None => return Err(GameError::EmptyLine { index }),
                Some(&cell) if cell >= cells => {
                    return Err(GameError::LineOffBoard { index, cell, cells });
                }
                Some(_) => {}
            }
        }
        lines.sort_unstable();
        lines.dedup();
        let k = lines.iter().map(Vec::len).max().unwrap_or(1);
        Ok(Game { k, listed: Some(lines.into()), ..game })
    }

    /// A game of any family. One-row families take a height of 1; a custom game gets no lines.
    pub(crate) fn new(
        kind: Kind,
        width: usize,
        height: usize,
        k: usize,
    ) -> Result<Game, GameError> {
        debug_assert!(kind.is_grid() || height == 1);
        match width.saturating_mul(height) {
            0 => Err(GameError::Empty { width, height }),
            cells if cells > Game::MAX_CELLS => Err(GameError::TooLarge { width, height }),
            _ if k == 0 => Err(GameError::ZeroK),
            _ => {
                let first = kind.default_first();
                Ok(Game { kind, width, height, k, first, maker_breaker: false, listed: None })
            }
        }
    }

    /// The same game with `first` to start.
    #[must_use]
    pub fn with_first(self, first: Player) -> Game {
        Game { first, ..self }
    }

    /// The same game, played as Maker-Breaker or not: there only the first player's lines count,
    /// and the second player wins a full board.
    #[must_use]
    pub fn with_maker_breaker(self, maker_breaker: bool) -> Game {
        Game { maker_breaker, ..self }
    }

    /// The game's family.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The number of columns; for a one-row game, of cells.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.width * self.height
    }

    /// The length of a line; in a custom game, of the longest.
    pub fn k(&self) -> usize {
        self.k
    }

    /// Who moves first. In Maker-Breaker this is Maker.
    pub fn first(&self) -> Player {
        self.first
    }

    /// Whether only the first player's lines count.
    pub fn is_maker_breaker(&self) -> bool {
        self.maker_breaker
    }

    /// Whether a line held by `player` wins. Breaker's do not.
    pub fn lines_count_for(&self, player: Player) -> bool {
        !self.maker_breaker || player == self.first
    }

    /// Whether markers fall to the lowest free cell of their column.
    pub fn has_gravity(&self) -> bool {
        self.kind == Kind::Connect4
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Game { kind, width, height, k, .. } = self;
        match kind {
            Kind::Custom => write!(f, "custom on {width} cells")?,
            Kind::Skip => write!(f, "skip on {width} cells, k = {k}")?,
            _ => write!(f, "{kind} {width}x{height}, k = {k}")?,
        }
        if self.maker_breaker {
            f.write_str(", Maker-Breaker")?;
        }
        Ok(())
    }
}
