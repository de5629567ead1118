//! Trains the network in rounds: the engine plays itself, and the network is fitted to the scores
//! and moves of the latest games.

use std::{fs, path::PathBuf};

use inarow_gomoku::network::Network;
use rayon::prelude::*;

use super::{
    fit::fit,
    folder::{Folder, networks},
    games::{self, Played},
    model::Model,
};

#[derive(clap::Args)]
pub struct Training {
    /// How many rounds FOLDER is to hold. A rerun goes on after the last that it has
    rounds: usize,
    /// Where to write the weights
    file: PathBuf,
    folder: PathBuf,
    /// Begin with random weights, and not with the built-in ones
    #[arg(long)]
    afresh: bool,
    /// The games of a round
    #[arg(long, default_value_t = 10_000)]
    games: usize,
    /// The nodes for a move
    #[arg(long, default_value_t = 1000)]
    nodes: u64,
    /// How many of the latest games a round is fitted to
    #[arg(long, default_value_t = 100_000)]
    window: usize,
    /// How often it goes through them
    #[arg(long, default_value_t = 2)]
    passes: usize,
    /// The first learning rate of a round
    #[arg(long, default_value_t = 2e-3)]
    rate: f32,
}

impl Training {
    pub fn run(&self) -> anyhow::Result<()> {
        let folder = Folder(&self.folder);
        let (done, latest) = folder.weights()?;
        let mut weights = latest.unwrap_or_else(|| match self.afresh {
            true => Model::random(&mut fastrand::Rng::with_seed(0)).file(),
            false => Network::built_in().into(),
        });
        for round in done..self.rounds {
            // Another folder that goes on from these weights must not replay their openings.
            let mix = |seed: u64, &byte| seed.rotate_left(7) ^ u64::from(byte);
            let seed = weights.iter().fold(round as u64, mix);
            if !folder.games_path(round, "play").exists() {
                let games = self.play(&weights, &mut fastrand::Rng::with_seed(seed))?;
                folder.add_games(round, "play", &games)?;
            }
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut model = Model::read(&weights)?;
            let unseen = fit(&mut model, &mut folder.games(1)?, (1, 0.0), random);
            let games = &mut folder.games(self.window)?;
            let seen = fit(&mut model, games, (self.passes, self.rate), random);
            eprintln!(
                "round {round}: errors {unseen:.4?} on new games, {seen:.4?} in the last pass"
            );
            weights = model.file();
            folder.add_weights(round, &weights)?;
        }
        Ok(fs::write(&self.file, weights)?)
    }

    fn play(&self, weights: &[u8], random: &mut fastrand::Rng) -> anyhow::Result<Vec<Played>> {
        let networks = networks(Some(weights))?;
        let mut randoms: Vec<_> = (0..self.games).map(|_| random.fork()).collect();
        let play = |random: &mut fastrand::Rng| {
            let game = games::any_game(random);
            let mut engine = games::engine(&networks[game.rule() as usize], self.nodes);
            let balanced = (random.f32() < 0.8).then_some(self.nodes / 2);
            let opening = games::opening(&mut engine, &game, balanced, random);
            games::play(&game, &opening, &mut [engine], self.nodes, Some(random))
        };
        Ok(randoms.par_iter_mut().with_max_len(1).map(play).collect())
    }
}

#[test]
fn a_stopped_run_goes_on_to_the_same_weights_and_they_fit_its_games_better() {
    let temporary = tempfile::tempdir().unwrap();
    let train = |rounds, name: &str| {
        let (file, folder) = (temporary.path().join("weights"), temporary.path().join(name));
        let (games, nodes, window, passes, rate) = (20, 20, 40, 10, 2e-3);
        let training =
            Training { rounds, file, folder, afresh: true, games, nodes, window, passes, rate };
        training.run().unwrap();
        fs::read(training.file).unwrap()
    };
    let [first, _, resumed, whole] = [train(0, "a"), train(1, "a"), train(2, "a"), train(2, "b")];
    assert!(resumed == whole);
    let [before, after] = [first, whole].map(|weights| {
        let games = &mut Folder(&temporary.path().join("a")).games(40).unwrap();
        fit(&mut Model::read(&weights).unwrap(), games, (1, 0.0), &mut fastrand::Rng::with_seed(1))
    });
    assert!(after[0] < before[0] && after[1] < before[1], "from {before:?} to {after:?}");
}
