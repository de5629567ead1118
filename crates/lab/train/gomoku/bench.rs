//! A fixed piece of work for the playing search.

use std::time::Instant;

use inarow_engine::{Control, Query};
use inarow_gomoku::{alphabeta::Limits, board::Board, network::Network};

use super::games;

const DEPTH: u32 = 11;
/// Level openings on 15x15.
const OPENINGS: [&[usize]; 4] =
    [&[112, 97, 98, 126, 65], &[112, 98, 84, 113, 68], &[33, 49, 80], &[160, 146, 190, 175, 116]];

/// A change that is meant only to save time must leave the nodes alone.
pub fn bench() -> String {
    let (control, started) = (Control::new(&Query::new()), Instant::now());
    for (index, opening) in OPENINGS.into_iter().enumerate() {
        let game = games::usual_game(index);
        let mut engine = games::engine(Network::trained(game.rule()), 200_000);
        let mut board = Board::empty(&game);
        opening.iter().for_each(|&cell| board.make(cell));
        for _ in 0..14 {
            let best = engine.think(&board, Limits { depth: DEPTH, ..Limits::BEST_MOVE }, &control);
            let Some(best) = best.first().filter(|best| best.score.abs() < 1000) else { break };
            board.make(best.cell);
        }
    }
    let (nodes, seconds) = (control.nodes(), started.elapsed().as_secs_f64());
    format!("{nodes} nodes, {:.0} a second", nodes as f64 / seconds)
}
