//! A legal position, and the moves from it.

use crate::{Board, Cell, Foul, Game, MoveError, Player, PositionError, Status, reachable};

/// A board with a player to move: one that turns could have produced, or a
/// [set-up](Position::set_up).
///
/// ```
/// use inarow_rules::{Game, Player, Position};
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
    pub(super) to_move: Player,
    /// The line or the foul that has ended the game.
    pub(super) end: Option<Status>,
}

impl Position {
    /// The empty board.
    pub fn start(game: Game) -> Position {
        Position { to_move: game.first(), board: Board::empty(game), ply: 0, end: None }
    }

    /// A puzzle: `board` with any counts of markers, and `to_move` to play. Only the opponent may
    /// hold a line already, and with gravity no marker may float.
    pub fn set_up(board: Board, to_move: Player) -> Result<Position, PositionError> {
        reachable::check_support(&board)?;
        let end = match [to_move, to_move.other()].map(|player| board.first_win(player).is_some()) {
            [true, true] => return Err(PositionError::BothWon),
            [true, false] => return Err(PositionError::MoverHasWon(to_move)),
            [false, has_line] => has_line.then_some(Status::Line(to_move.other())),
        };
        Ok(Position { ply: board.cells.iter().flatten().count(), to_move, end, board })
    }

    /// Whether the board alone does not give this position back: its counts do not say who is to
    /// move, or no order of turns produces it.
    pub fn is_set_up(&self) -> bool {
        let is_same =
            |other: Position| (other.to_move, other.status()) == (self.to_move, self.status());
        !Position::try_from(self.board.clone()).is_ok_and(is_same)
    }

    /// The markers.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules.
    pub fn game(&self) -> &Game {
        self.board.game()
    }

    /// How many moves have been made, by both players together: the number of markers.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// Whose turn it is, or would be had the game not ended.
    pub fn to_move(&self) -> Player {
        self.to_move
    }

    /// Whether the game goes on.
    pub fn status(&self) -> Status {
        match self.end {
            Some(end) => end,
            None if self.ply == self.game().cells() => Status::Full,
            None => Status::Ongoing,
        }
    }

    /// The forbidden point with which X ended a game of renju, and what it made.
    pub fn foul(&self) -> Option<(Cell, Foul)> {
        match self.end {
            Some(Status::Foul(cell, foul)) => Some((cell, foul)),
            _ => None,
        }
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.status() != Status::Ongoing
    }

    /// Who has won: the holder of a line, O after a foul, or Breaker on a full board.
    pub fn winner(&self) -> Option<Player> {
        match self.status() {
            Status::Line(player) => Some(player),
            Status::Foul(..) => Some(self.to_move),
            Status::Full => self.game().winner_of_full_board(),
            Status::Ongoing => None,
        }
    }

    /// The legal moves: in reading order or, in Connect Four, by column. None once the game is over.
    /// A forbidden point of renju is a move, which loses.
    pub fn moves(&self) -> impl Iterator<Item = Cell> + '_ {
        let choices = if self.is_over() { 0 } else { self.game().choices() };
        (0..choices).filter_map(|choice| self.cell_for(choice).ok())
    }

    /// The moves with which `player` would complete a line, whoever is to move.
    pub fn winning_moves(&self, player: Player) -> impl Iterator<Item = Cell> + '_ {
        self.moves().filter(move |&cell| self.board.completes_line(player, cell))
    }

    /// Whether the player to move can complete a line.
    pub fn can_win_at_once(&self) -> bool {
        self.winning_moves(self.to_move()).next().is_some()
    }

    /// The cell that one of the game's [choices](Game::choices) fills, if it is a legal move.
    pub fn cell_for(&self, choice: usize) -> Result<Cell, MoveError> {
        if self.game().has_gravity() {
            return self.landing_cell(choice);
        }
        match self.board.cells.get(choice) {
            _ if self.is_over() => Err(MoveError::GameOver),
            None => Err(MoveError::OffBoard),
            Some(Some(_)) => Err(MoveError::Taken),
            Some(None) => Ok(choice),
        }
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
        self.end = match self.board.completes_line(player, cell) {
            true => Some(Status::Line(player)),
            false => self.foul_by_mover(cell).map(|foul| Status::Foul(cell, foul)),
        };
        self.board.cells[cell] = Some(player);
        (self.ply, self.to_move) = (self.ply + 1, player.other());
        Ok(())
    }

    /// The position after a move on `cell`.
    pub fn after(&self, cell: Cell) -> Result<Position, MoveError> {
        let mut next = self.clone();
        next.play(cell)?;
        Ok(next)
    }

    /// Why the player to move loses by playing `cell`, if it is a forbidden point.
    pub fn foul_by_mover(&self, cell: Cell) -> Option<Foul> {
        self.game().rule().restricts(self.to_move).then(|| self.board.foul_at(cell)).flatten()
    }
}

impl TryFrom<Board> for Position {
    type Error = PositionError;

    /// Accepts a board that alternating moves, begun by the game's first player, could produce.
    fn try_from(board: Board) -> Result<Position, PositionError> {
        let (to_move, end) = reachable::validate(&board)?;
        Ok(Position { ply: board.cells.iter().flatten().count(), to_move, end, board })
    }
}
