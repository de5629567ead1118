//! Positions, and the players that the opponents are measured against.

use std::collections::HashMap;

use inarow::{
    Cell, Kind, Outcome, Player, Position, Solver, notation::Setup, rules::Status, search::Length,
};

pub fn position(kind: Kind, text: &str) -> Position {
    Setup::new(kind).position(text).unwrap()
}

pub fn solver() -> Solver {
    Solver::new().with_threads(1).with_memory(16 << 20)
}

/// Looks one move ahead: wins, else blocks, else builds and spoils the fullest lines.
pub fn greedy(position: &Position, random: &mut fastrand::Rng) -> Cell {
    let cells = position.board().cells();
    let mut scores = vec![0u64; cells.len()];
    for line in position.game().lines() {
        for (player, urge) in [(position.to_move(), 3), (position.to_move().other(), 2)] {
            let held = |by| line.iter().filter(|&&cell| cells[cell] == Some(by)).count();
            if held(player.other()) == 0 {
                let wins = held(player) + 1 == line.len();
                let score =
                    if wins { 1 << (16 * urge) } else { urge * 8u64.pow(held(player) as u32) };
                line.iter().for_each(|&cell| scores[cell] += score);
            }
        }
    }
    position.moves().max_by_key(|&cell| (scores[cell], random.u32(..))).unwrap()
}

/// Plays a game to its end, and gives the winner.
pub fn play_out(
    mut position: Position,
    mut choose: impl FnMut(&Position) -> Cell,
) -> Option<Player> {
    while !position.is_over() {
        position.play(choose(&position)).unwrap();
    }
    position.winner()
}

/// Plain minimax.
#[derive(Default)]
pub struct Minimax(HashMap<Position, Outcome>);

impl Minimax {
    pub fn outcome(&mut self, position: &Position) -> Outcome {
        if position.is_over() {
            let is_full = position.status() == Status::Full;
            let length = if is_full { Length::Unmeasured } else { Length::Exact(0) };
            return match position.winner() {
                None => Outcome::Draw,
                Some(winner) if winner == position.to_move() => Outcome::Win(length),
                Some(_) => Outcome::Loss(length),
            };
        }
        if let Some(&known) = self.0.get(position) {
            return known;
        }
        let rank = |outcome: &Outcome| {
            let plies = outcome.plies().unwrap_or(0) as isize;
            (outcome.value(), if matches!(outcome, Outcome::Win(_)) { -plies } else { plies })
        };
        let best =
            position.moves().map(|cell| self.of_move(position, cell)).max_by_key(rank).unwrap();
        self.0.insert(position.clone(), best);
        best
    }

    pub fn of_move(&mut self, position: &Position, cell: Cell) -> Outcome {
        self.outcome(&position.after(cell).unwrap()).for_previous_mover()
    }
}
