//! A legal position, and the moves from it.

use super::{Board, Cell, Game, MoveError, Player, PositionError, reachable};

/// Whether a game goes on, and if not, how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// There is a move to make.
    Ongoing,
    /// This player completed a line.
    Line(Player),
    /// The board filled with no line: a draw or, in Maker-Breaker, Breaker's win.
    Full,
}

/// A board that turns could have produced.
///
/// ```
/// use inarow::{Game, Player, Position};
///
/// let mut position = Position::start(Game::connect4(7, 6, 4)?);
/// for column in [3, 3, 4, 4, 5, 5, 6] {
///     position.play(position.landing_cell(column)?)?;
/// }
/// assert_eq!(position.winner(), Some(Player::X));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) board: Board,
    pub(super) ply: usize,
    pub(super) has_line: bool,
}

impl Position {
    /// The empty board.
    pub fn start(game: Game) -> Position {
        Position { board: Board::empty(game), ply: 0, has_line: false }
    }

    /// The markers.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules.
    pub fn game(&self) -> &Game {
        self.board.game()
    }

    /// How many moves have been made, by both players together.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// Whose turn it is, or would be had the game not ended.
    pub fn to_move(&self) -> Player {
        let first = self.game().first();
        if self.ply.is_multiple_of(2) { first } else { first.other() }
    }

    /// Whether the game goes on.
    pub fn status(&self) -> Status {
        if self.has_line {
            Status::Line(self.to_move().other())
        } else if self.ply == self.game().cells() {
            Status::Full
        } else {
            Status::Ongoing
        }
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.status() != Status::Ongoing
    }

    /// Who has won: the holder of a line, or Breaker on a full board.
    pub fn winner(&self) -> Option<Player> {
        match self.status() {
            Status::Line(player) => Some(player),
            Status::Full if self.game().is_maker_breaker() => Some(self.game().first().other()),
            Status::Full | Status::Ongoing => None,
        }
    }

    /// The legal moves: in reading order or, in Connect Four, by column. None once the game is over.
    pub fn moves(&self) -> impl Iterator<Item = Cell> + '_ {
        let game = self.game();
        let choices = match (self.is_over(), game.has_gravity()) {
            (true, _) => 0,
            (false, true) => game.width(),
            (false, false) => game.cells(),
        };
        (0..choices).filter_map(move |choice| match game.has_gravity() {
            true => self.landing_cell(choice).ok(),
            false => self.board.cells[choice].is_none().then_some(choice),
        })
    }

    /// The lowest free cell of `column`, counted from 0: where a Connect Four marker lands.
    pub fn landing_cell(&self, column: usize) -> Result<Cell, MoveError> {
        let game = self.game();
        if self.is_over() {
            return Err(MoveError::GameOver);
        }
        if column >= game.width() {
            return Err(MoveError::OffBoard);
        }
        (0..game.height())
            .map(|row| row * game.width() + column)
            .rfind(|&cell| self.board.cells[cell].is_none())
            .ok_or(MoveError::ColumnFull)
    }

    /// Puts the marker of the player to move on `cell`. A refused move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), MoveError> {
        let (game, cells) = (self.game(), self.board.cells());
        if self.is_over() {
            return Err(MoveError::GameOver);
        }
        if cells.get(cell).ok_or(MoveError::OffBoard)?.is_some() {
            return Err(MoveError::Taken);
        }
        if game.has_gravity() && cells.get(cell + game.width()) == Some(&None) {
            return Err(MoveError::Unsupported);
        }
        let player = self.to_move();
        self.has_line = self.completes_line(player, cell);
        self.board.cells[cell] = Some(player);
        self.ply += 1;
        Ok(())
    }

    /// The position after a move on `cell`.
    pub fn after(&self, cell: Cell) -> Result<Position, MoveError> {
        let mut next = self.clone();
        next.play(cell)?;
        Ok(next)
    }

    /// Whether a marker of `player` on `cell`, which is on the board, would be part of a win.
    pub(crate) fn completes_line(&self, player: Player, cell: Cell) -> bool {
        let game = self.game();
        game.lines_count_for(player)
            && game.line_through(cell, |c| self.board.cells[c] == Some(player))
    }
}

impl TryFrom<Board> for Position {
    type Error = PositionError;

    /// Accepts a board that alternating moves, begun by the game's first player, could produce.
    fn try_from(board: Board) -> Result<Position, PositionError> {
        let has_line = reachable::validate(&board)?.is_some();
        Ok(Position { ply: board.cells.iter().flatten().count(), has_line, board })
    }
}
