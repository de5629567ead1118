//! Fits the numbers that steer the exact search.

use std::ops::Range;

use inarow_engine::{Control, Query, Resources};
use inarow_gomoku::{
    board::Board,
    exact::{
        dfpn::{Dfpn, Guesses},
        question::{Question, Style},
    },
    network::Network,
};

use super::games::{self, usual_game};
use crate::spsa;

/// Fits the exact search's guesses to wins by threats from self-play, and gives them as source code.
pub fn fit_guesses(rounds: usize) -> String {
    const NODES: Range<u64> = 100..30_000;
    let cost = |board: &Board, guesses: Guesses| {
        let (mut dfpn, control) = (
            Dfpn::new(board.game(), Resources { threads: 1, memory: 16 << 20 })
                .expect("memory for a table"),
            Control::new(&Query::new()),
        );
        (dfpn.board, dfpn.guesses) = (board.clone(), guesses);
        let fact = dfpn.settle(
            Question::within(board.mover(), Style::SlowThreats, None),
            NODES.end,
            &control,
        );
        fact.and_then(|fact| fact.plies()).map(|_| control.nodes())
    };
    let (mut random, mut wins) = (fastrand::Rng::with_seed(4), Vec::new());
    while wins.len() < rounds.min(2000) {
        let game = usual_game(wins.len());
        let mut engine = games::engine(Network::trained(game.rule()), 2000);
        let opening = games::opening(&mut engine, &game, None, &mut random);
        let (played, mut board) =
            (games::play(&game, &opening, &mut [engine], 2000, None), Board::empty(&game));
        let plies = played.turns.len().saturating_sub(2 * random.usize(2..8));
        opening
            .iter()
            .copied()
            .chain(played.turns[..plies].iter().map(|turn| turn.2))
            .for_each(|cell| board.make(cell));
        if played.winner == Some(board.mover())
            && cost(&board, Guesses::FITTED).is_some_and(|nodes| NODES.contains(&nodes))
        {
            wins.push(board);
        }
    }
    let mut guesses = Guesses::FITTED;
    let sizes: [f32; size_of::<Guesses>() / 4] = bytemuck::cast(guesses);
    let nudges = bytemuck::cast(sizes.map(|number| (0.15 * number.abs()).max(0.08)));
    let log_cost = |board, guesses| (cost(board, guesses).unwrap_or(2 * NODES.end) as f32).ln();
    let mean = |guesses| {
        (wins.iter().map(|board| log_cost(board, guesses)).sum::<f32>() / wins.len() as f32).exp()
    };
    for (round, board) in wins.iter().cycle().take(rounds).enumerate() {
        let rate = 0.06 * (1.0 - 0.8 * round as f32 / rounds as f32);
        spsa::step(&mut guesses, &nudges, &mut random, |[up, down]| {
            rate * (log_cost(board, down) - log_cost(board, up))
        });
    }
    format!(
        "{guesses:.2?}\ntypical nodes: {:.0} before, {:.0} after",
        mean(Guesses::FITTED),
        mean(guesses)
    )
}
