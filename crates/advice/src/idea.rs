//! The idea by which a line of play wins.

use inarow_gomoku::{board::Board, pattern::Marks};
use inarow_rules::{Cell, Foul, Game, Position};

/// Why the loser of a line has no defence. Each names the cell that decides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Idea {
    /// This move threatens to win on two cells, and only one can be blocked.
    DoubleThreat(Cell),
    /// This move makes a four with a winning point at each end.
    OpenFour(Cell),
    /// This move makes a four and a three: the block of the four leaves the three.
    FourThree(Cell),
    /// This move makes two threes.
    DoubleThree(Cell),
    /// Renju forbids X this point, which is the only block.
    ForbiddenBlock(Cell, Foul),
    /// With gravity, blocking the threat below this cell opens the one on it.
    StackedThreats(Cell),
    /// With gravity, a threat on this cell of an odd row waits until the loser must play below it.
    OddThreat(Cell),
    /// The same on an even row.
    EvenThreat(Cell),
}

impl Idea {
    /// A name for programs, such as `four_three`.
    pub fn name(self) -> &'static str {
        match self {
            Idea::DoubleThreat(_) => "double_threat",
            Idea::OpenFour(_) => "open_four",
            Idea::FourThree(_) => "four_three",
            Idea::DoubleThree(_) => "double_three",
            Idea::ForbiddenBlock(..) => "forbidden_block",
            Idea::StackedThreats(_) => "stacked_threats",
            Idea::OddThreat(_) => "odd_threat",
            Idea::EvenThreat(_) => "even_threat",
        }
    }

    /// The cell that decides the game.
    pub fn cell(self) -> Cell {
        use Idea::*;
        let (DoubleThreat(cell)
        | OpenFour(cell)
        | FourThree(cell)
        | DoubleThree(cell)
        | ForbiddenBlock(cell, _)
        | StackedThreats(cell)
        | OddThreat(cell)
        | EvenThreat(cell)) = self;
        cell
    }

    /// The idea of the `moves` from `start`, if they end with a line that could not be stopped.
    pub(super) fn of(start: &Position, moves: &[Cell]) -> Option<Idea> {
        let mut positions = vec![start.clone()];
        for &cell in moves {
            positions.push(positions.last()?.after(cell).ok()?);
        }
        let (end, &last) = (positions.last()?, moves.last()?);
        let winner = end.winner().filter(|&winner| winner != end.to_move())?;
        // The loser's last turn, and the winner's move before it.
        let turn = moves.len().checked_sub(2)?;
        let (cornered, fork) = (&positions[turn], turn.checked_sub(1).map(|index| moves[index]));
        let game = start.game();
        let wins = |position: &Position| position.winning_moves(winner).collect::<Vec<_>>();
        let is_five = game.is_five_in_a_row();
        match wins(cornered)[..] {
            [] if game.has_gravity()
                && cornered
                    .moves()
                    .all(|c| cornered.after(c).is_ok_and(|p| !wins(&p).is_empty())) =>
            {
                let is_odd = (game.height() - last / game.width()) % 2 == 1;
                Some(if is_odd { Idea::OddThreat(last) } else { Idea::EvenThreat(last) })
            }
            [] => None,
            [only] => match cornered.foul_by_mover(only) {
                Some(foul) => Some(Idea::ForbiddenBlock(only, foul)),
                None => (game.has_gravity() && last != only).then_some(Idea::StackedThreats(last)),
            },
            _ if !is_five => fork.map(Idea::DoubleThreat),
            [one, other, ..] => {
                let board = Board::new(cornered);
                if !is_open_four(game, one, other) {
                    return fork.map(Idea::DoubleThreat);
                }
                // An open four grows from a three, which may have come with another threat.
                let fork = fork?;
                let earlier = (0..turn - 1)
                    .rev()
                    .skip(1)
                    .step_by(2)
                    .filter(|&index| board.star(fork).has(moves[index]));
                let mut doubles = earlier.filter_map(|index| {
                    let (before, cell) = (Board::new(&positions[index]), moves[index]);
                    match (
                        before.marks(winner, cell).has(Marks::FOURTH),
                        before.threes(winner, cell),
                    ) {
                        (true, 1..) => Some(Idea::FourThree(cell)),
                        (false, 2..) => Some(Idea::DoubleThree(cell)),
                        _ => None,
                    }
                });
                Some(doubles.next().unwrap_or(Idea::OpenFour(fork)))
            }
        }
    }
}

/// Whether two winning points are the ends of one four.
fn is_open_four(game: &Game, one: Cell, other: Cell) -> bool {
    let width = game.width();
    let gaps = [(one % width).abs_diff(other % width), (one / width).abs_diff(other / width)];
    gaps.iter().all(|gap| matches!(gap, 0 | 5))
}
