//! A game: its geometry, how one moves, what ends it and who starts.

use std::{fmt, sync::Arc};

use crate::{Cell, GameError, Kind, Player, Rule};

/// Which sets of cells are lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Geometry {
    /// Adjacent cells of a row, column or diagonal.
    Grid,
    /// The same on the whole plane, of which the board is a window.
    Plane,
    /// Evenly spaced cells of one row.
    Row,
    /// These, each ascending, in order and without repeats.
    Listed(Arc<[Vec<Cell>]>),
}

/// Where a marker may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Movement {
    /// On any free cell.
    Place,
    /// On the lowest free cell of a column.
    Drop,
}

/// What ends the game, short of a full board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ending {
    /// Either player's line, as this rule judges it. A full board is a draw.
    Line(Rule),
    /// The first player's line. The second player wins a full board.
    MakerBreaker,
}

/// The complete rules of one game. Cloning is cheap.
///
/// It serialises as the game's identity, by which stored files name it. Reading one refuses
/// unknown fields, so a rule of a later release is never taken for none.
///
/// ```
/// use inarow_rules::{Game, Player};
///
/// let game = Game::tictactoe(3, 3, 3)?.with_first(Player::X);
/// assert_eq!(game.lines().count(), 8);
/// assert_eq!(
///     serde_json::to_string(&game)?,
///     r#"{"kind":"tictactoe","width":3,"height":3,"k":3,"first":"X","maker_breaker":false}"#
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    kind: Kind,
    width: usize,
    height: usize,
    k: usize,
    pub(super) geometry: Geometry,
    movement: Movement,
    ending: Ending,
    first: Player,
}

impl Game {
    /// The most cells that a board may have. The solver's limits are lower.
    pub const MAX_CELLS: usize = crate::error::MAX_CELLS;

    /// Tic-tac-toe on any grid. O moves first.
    pub fn tictactoe(width: usize, height: usize, k: usize) -> Result<Game, GameError> {
        Game::new(Kind::TicTacToe, width, height, k)
    }

    /// Gomoku on any grid. A run of more than `k` wins too, unless [`with_rule`](Game::with_rule)
    /// says otherwise.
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
        Ok(Game { k, geometry: Geometry::Listed(lines.into()), ..game })
    }

    /// A game of any family. One-row families take a height of 1; a custom game gets no lines.
    pub fn new(kind: Kind, width: usize, height: usize, k: usize) -> Result<Game, GameError> {
        debug_assert!(kind.is_grid() || height == 1);
        let (geometry, movement) = match kind {
            Kind::TicTacToe | Kind::Gomoku => (Geometry::Grid, Movement::Place),
            Kind::Connect4 => (Geometry::Grid, Movement::Drop),
            Kind::Skip => (Geometry::Row, Movement::Place),
            Kind::Custom => (Geometry::Listed(Arc::default()), Movement::Place),
        };
        let (ending, first) = (Ending::Line(Rule::Freestyle), kind.default_first());
        match width.saturating_mul(height) {
            0 => Err(GameError::Empty { width, height }),
            cells if cells > Game::MAX_CELLS => Err(GameError::TooLarge { width, height }),
            _ if k == 0 => Err(GameError::ZeroK),
            _ => Ok(Game { kind, width, height, k, geometry, movement, ending, first }),
        }
    }

    /// The same game with `first` to start.
    #[must_use]
    pub fn with_first(self, first: Player) -> Game {
        Game { first, ..self }
    }

    /// The same game, played as Maker-Breaker or not: there only the first player's lines count,
    /// and the second player wins a full board. Maker-Breaker takes the place of any [`Rule`].
    #[must_use]
    pub fn with_maker_breaker(self, maker_breaker: bool) -> Game {
        let ending = if maker_breaker { Ending::MakerBreaker } else { Ending::Line(self.rule()) };
        Game { ending, ..self }
    }

    /// The same game under `rule`. Every game is freestyle; the other rules are for ordinary
    /// gomoku with k = 5.
    ///
    /// ```
    /// use inarow_rules::{Game, Rule};
    ///
    /// assert!(Game::gomoku(15, 15, 5)?.with_rule(Rule::Renju).is_ok());
    /// assert!(Game::connect4(7, 6, 4)?.with_rule(Rule::Renju).is_err());
    /// # Ok::<(), inarow_rules::GameError>(())
    /// ```
    pub fn with_rule(self, rule: Rule) -> Result<Game, GameError> {
        if rule == self.rule() {
            Ok(self)
        } else if self.kind == Kind::Gomoku && self.is_five_in_a_row() && !self.is_unbounded() {
            Ok(Game { ending: Ending::Line(rule), ..self })
        } else {
            Err(GameError::RuleDoesNotApply { rule, game: self.to_string() })
        }
    }

    /// The same game of freestyle gomoku on the whole plane. Its board is then only the *window* in
    /// which cells have names. Such a game can be proved, but not solved or played.
    pub fn unbounded(self) -> Result<Game, GameError> {
        match (self.kind, self.ending) {
            (Kind::Gomoku, Ending::Line(Rule::Freestyle)) => {
                Ok(Game { geometry: Geometry::Plane, ..self })
            }
            _ => Err(GameError::Bounded),
        }
    }

    /// Whether the board is only a window on the whole plane.
    pub fn is_unbounded(&self) -> bool {
        self.geometry == Geometry::Plane
    }

    /// The game's family. It only names the game: the other methods say how it is played.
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

    /// Whether the board has rows and columns. The other games have one row.
    pub fn is_grid(&self) -> bool {
        matches!(self.geometry, Geometry::Grid | Geometry::Plane)
    }

    /// Whether markers fall to the lowest free cell of their column.
    pub fn has_gravity(&self) -> bool {
        self.movement == Movement::Drop
    }

    /// How many choices a move has on the empty board: the columns with gravity, or else the cells.
    pub fn choices(&self) -> usize {
        if self.has_gravity() { self.width } else { self.cells() }
    }

    /// The choice that fills `cell`. [`Position::cell_for`](super::Position::cell_for) goes back.
    pub fn choice_of(&self, cell: Cell) -> usize {
        cell % self.choices()
    }

    /// Which lines win.
    pub fn rule(&self) -> Rule {
        match self.ending {
            Ending::Line(rule) => rule,
            Ending::MakerBreaker => Rule::Freestyle,
        }
    }

    /// Whether only the first player's lines count.
    pub fn is_maker_breaker(&self) -> bool {
        self.ending == Ending::MakerBreaker
    }

    /// Whether a line held by `player` wins. Breaker's do not.
    pub fn lines_count_for(&self, player: Player) -> bool {
        self.winner_of_full_board() != Some(player)
    }

    /// Who wins if the board fills with no line: Breaker, or nobody.
    pub fn winner_of_full_board(&self) -> Option<Player> {
        self.is_maker_breaker().then_some(self.first.other())
    }

    /// Whether holding a line wins whatever lies around it, so that a marker never hurts its owner.
    /// Passes, dead cells, domination and strategy stealing all rest on this.
    pub fn is_monotone(&self) -> bool {
        self.rule() == Rule::Freestyle
    }

    /// Whether this is a positional game: monotone, with every free cell a move.
    pub fn is_positional(&self) -> bool {
        self.is_monotone() && !self.has_gravity()
    }

    /// Whether both players place stones on a grid to make five in a row, under any rule.
    pub fn is_five_in_a_row(&self) -> bool {
        self.is_grid() && self.k == 5 && !self.has_gravity() && !self.is_maker_breaker()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Game { kind, width, height, k, .. } = self;
        match self.geometry {
            Geometry::Listed(_) => write!(f, "{kind} on {width} cells")?,
            Geometry::Row => write!(f, "{kind} on {width} cells, k = {k}")?,
            Geometry::Plane => write!(f, "{kind} on the unbounded board, k = {k}")?,
            Geometry::Grid => write!(f, "{kind} {width}x{height}, k = {k}")?,
        }
        match self.ending {
            Ending::Line(Rule::Freestyle) => Ok(()),
            Ending::Line(rule) => write!(f, ", {rule}"),
            Ending::MakerBreaker => f.write_str(", Maker-Breaker"),
        }
    }
}
