//! Fits the playing search's numbers by SPSA: two nudged engines play both sides of an opening.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use inarow_gomoku::alphabeta::Tuning;
use inarow_machine::draft;
use inarow_rules::Player;

use super::{
    folder::{Folder, networks},
    games,
};
use crate::spsa;

/// The pairs of games between looks at the folder.
const BATCH: usize = 100;

type Floats = [f32; size_of::<Tuning>() / size_of::<f32>()];

/// Each is large enough to cost a few Elo where its number is right.
const NUDGES: Tuning = Tuning {
    aspiration: 15.0,
    reverse_futility: 35.0,
    reverse_futility_per_ply: 25.0,
    razoring: 90.0,
    razoring_per_ply: 60.0,
    high_reduction: 0.35,
    low_reduction: 0.25,
    high_swing: 0.3,
    low_swing: 0.3,
    quiescence: 0.3,
    answer_cost: 0.2,
    four_cost: 0.3,
    counter_four_cost: 0.3,
    three_cost: 0.2,
    remembered_relief: 0.2,
    certain_relief: 0.25,
    internal_iterative_reduction: 0.4,
    stale_reduction: 0.15,
    alpha_reduction: 0.4,
    free_surprise: 0.5,
    reduction: 0.2,
    reduction_growth: 0.15,
    cut_reduction: 0.4,
    principal_relief: 0.5,
    skip_depth: 0.5,
    history: 0.6,
    killer: 0.5,
    counter_move: 0.5,
    singular_margin: 4.0,
};

#[derive(clap::Args)]
pub struct Numbers {
    /// How many pairs of games to play in all. A rerun goes on from FOLDER
    pairs: usize,
    /// A folder of `gomoku`'s. It plays with the latest weights there, and adds its games
    folder: PathBuf,
    /// The nodes for a move
    #[arg(long, default_value_t = 4000)]
    nodes: u64,
    /// The share of a nudge that a win of both games moves each number by, at first
    #[arg(long, default_value_t = 0.035)]
    rate: f32,
}

impl Numbers {
    pub fn run(&self) -> anyhow::Result<Tuning> {
        let (folder, state) = (Folder(&self.folder), self.folder.join("numbers.json"));
        let (done, mut tuning) = if state.exists() { read(&state)? } else { (0, Tuning::FITTED) };
        for first in (done..self.pairs).step_by(BATCH) {
            let ((round, weights), end) = (folder.weights()?, self.pairs.min(first + BATCH));
            let (networks, mut games) = (networks(weights.as_deref())?, Vec::new());
            for pair in first..end {
                let random = &mut fastrand::Rng::with_seed(pair as u64);
                let game = games::usual_game(pair);
                let engine = || games::engine(&networks[game.rule() as usize], self.nodes);
                let opening = games::opening(&mut engine(), &game, Some(self.nodes / 2), random);
                let rate = self.rate * (1.0 - 0.8 * pair as f32 / self.pairs as f32);
                spsa::step(&mut tuning, &NUDGES, random, |nudged| {
                    let lead = |side: Player| {
                        let mut engines = [engine(), engine()];
                        [engines[0].tuning, engines[1].tuning] = nudged;
                        engines.rotate_left(side as usize);
                        games.push(games::play(&game, &opening, &mut engines, self.nodes, None));
                        let winner = games[games.len() - 1].winner;
                        winner.map_or(0.0, |winner| if winner == side { 0.5 } else { -0.5 })
                    };
                    rate * Player::BOTH.map(lead).iter().sum::<f32>()
                });
            }
            folder.add_games(round, &format!("numbers-{first:06}"), &games)?;
            let text = serde_json::to_vec(&(end, bytemuck::cast::<_, Floats>(tuning)))?;
            draft::replace(&state, |mut file| file.write_all(&text))?;
        }
        Ok(tuning)
    }
}

/// The pairs that a run has played, and its numbers so far.
pub(super) fn read(path: &Path) -> anyhow::Result<(usize, Tuning)> {
    let (pairs, numbers): (usize, Floats) = serde_json::from_slice(&fs::read(path)?)?;
    Ok((pairs, bytemuck::cast(numbers)))
}
