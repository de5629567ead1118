//! Fits the [`Weights`] to positions from the solver's own play, by simultaneous perturbation.

use fastrand::Rng;
use inarow_engine::{Control, Engine, Query, Resources};
use inarow_positional::{
    lines::Lines,
    oracle::Oracle,
    potential::share,
    state::State,
    weights::{FITTED, Turns, Weights},
};
use inarow_rules::{Game, Outcome, Position};
use inarow_solver::Solver;

use crate::spsa;

/// Where a fit starts: lines weigh as in the potential, and only merit matters.
const PLAIN: Turns = {
    let lines = [[0.25, 0.125, 0.0625, 0.03], [0.125, 0.06, 0.03, 0.015]];
    let plain = Weights { lines, best_move: [[0.0; 9]; 2], spread: [3.0, -1.0] };
    [plain, Weights { spread: [-1.0, 3.0], ..plain }]
};

/// How far each weight is nudged.
const NUDGE: Weights = Weights {
    lines: [[0.08, 0.035, 0.02, 0.015]; 2],
    best_move: [[0.8, 1.2, 0.2, 1.0, 0.5, 1.2, 0.6, 0.3, 0.4]; 2],
    spread: [2.2; 2],
};

/// Fits the weights for `dense` games, or else for gomoku, and gives them as Rust source. Those
/// for dense games depend on those for gomoku.
pub fn tune(dense: bool, rounds: u32) -> String {
    let (mut rng, mut weights) = (Rng::with_seed(1), PLAIN);
    let in_use = |turns| if dense { [FITTED[0], turns] } else { [turns; 2] };
    let (games, least) = match dense {
        true => ([56, 60, 66].map(|cells| Game::skip(cells, 5)).into(), 6000),
        false => (vec![Game::gomoku(15, 15, 5)], 2000),
    };
    let games = games.iter().flatten().cycle().take(60);
    let positions: Vec<_> =
        games.map(|game| sample(game, in_use(PLAIN), least, &mut rng)).collect();
    for round in 0..rounds {
        let (position, seed) = (&positions[rng.usize(..positions.len())], rng.u64(..));
        let cost = |weights| {
            (nodes(position, in_use(weights), 16 * least).unwrap_or(32 * least) as f32 + 500.0).ln()
        };
        let rate = 0.08 * (1.1 - round as f32 / rounds as f32);
        spsa::step(&mut weights, &[NUDGE; 2], &mut Rng::with_seed(seed), |[up, down]| {
            (cost(down) - cost(up)).clamp(-1.5, 1.5) * rate
        });
    }
    format!("{weights:.3?}")
}

/// A position from a noisy greedy game, whose solving takes from `least` to 8 times as many nodes.
fn sample(game: &Game, weights: [Turns; 2], least: u64, rng: &mut Rng) -> Position {
    let lines = Lines::<4>::new(game);
    loop {
        let (mut position, mut earlier) = (Position::start(game.clone()), Vec::new());
        let noise = 0.3 + 0.8 * rng.f32();
        while !position.is_over() && position.ply() < 12 + game.cells() / 8 {
            let state = State::new(&lines, &position, position.to_move());
            let liking = |cell| {
                let shares = state.needs.iter().map(|needs| share(needs, lines.through(cell)));
                ((shares.sum::<u64>() as f32 * (1.0 + noise * rng.f32())) as u64, cell)
            };
            let (_, cell) = position.moves().map(liking).max().expect("the game is not over");
            position.play(cell).expect("a legal move");
            earlier.push(position.clone());
        }
        let mut solved =
            earlier.into_iter().rev().map_while(|p| Some((nodes(&p, weights, 8 * least)?, p)));
        if let Some((_, position)) = solved.find(|&(nodes, _)| nodes >= least) {
            return position;
        }
    }
}

/// The nodes that the value takes, unless that is more than `most`.
fn nodes(position: &Position, weights: [Turns; 2], most: u64) -> Option<u64> {
    let control = Control::new(&Query::new().weak(true)).for_nodes(most);
    let resources = Resources { threads: 1, memory: Solver::DEFAULT_MEMORY };
    let mut oracle = Oracle::<4>::new(position.game(), resources).ok()?;
    oracle.lines.weights = weights;
    let verdict = oracle.solve(position, &control).ok()?;
    (verdict.outcome != Outcome::Unknown).then(|| control.nodes())
}
