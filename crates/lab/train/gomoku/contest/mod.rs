//! A match between any two programs that speak the Gomocup protocol. Each opening is played twice,
//! with the colours exchanged, and the rules are the referee.

mod engine;
mod openings;
mod score;

use std::{path::PathBuf, time::Duration};

use inarow_gomoku::network::Network;
use inarow_notation::move_list;
use inarow_rules::{Cell, Game, Player, Position, Rule};

pub(super) use self::engine::rule_number;
use self::{
    engine::{Allowance, Engine},
    score::Pairs,
};
use super::games;

/// The nodes of the search that finds an opening level.
const BALANCING: u64 = 5000;

#[derive(clap::Args)]
pub struct Contest {
    /// The commands of the two engines. The score is the first one's
    #[arg(num_args = 2, required = true, value_name = "COMMAND")]
    engines: Vec<String>,
    /// The rules, in turn
    #[arg(long, default_value = "freestyle", value_delimiter = ',')]
    #[arg(value_parser = |name: &str| serde_json::from_value::<Rule>(name.into()))]
    rule: Vec<Rule>,
    /// The side of the board
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u8).range(9..=32))]
    size: u8,
    #[arg(long, default_value_t = 200)]
    games: usize,
    /// Stop once it is clear which of these two differences in Elo is the true one
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], allow_negative_numbers = true)]
    sprt: Vec<f64>,
    /// The time for each move, for both engines or for each
    #[arg(long, default_value = "0.3", value_delimiter = ',')]
    seconds: Vec<f64>,
    /// The time for all of an engine's moves in a game
    #[arg(long, value_name = "SECONDS")]
    clock: Option<f64>,
    /// The nodes for each move
    #[arg(long)]
    nodes: Option<u64>,
    /// Openings to play first, in Gomocup's form. Random balanced ones follow
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Chooses the random openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The first engine is always X, from the middle point and one random reply near it
    #[arg(long, conflicts_with = "openings")]
    from_middle: bool,
    /// Call a game drawn after this many plies
    #[arg(long, value_name = "PLIES", default_value_t = 150)]
    draw_after: usize,
}

/// An engine, with the times of its moves, and how often it gave none that could be played.
#[derive(Default)]
struct Side {
    engine: Option<Engine>,
    total: Duration,
    longest: Duration,
    moves: u32,
    forfeits: u32,
}

impl Contest {
    pub fn run(&self) -> anyhow::Result<()> {
        let plain = Game::gomoku(self.size.into(), self.size.into(), 5)?;
        let given = self.openings.as_ref().map(|path| openings::read(path, &plain));
        let mut given = given.transpose()?.into_iter().flatten();
        let (mut sides, random) =
            (<[Side; 2]>::default(), &mut fastrand::Rng::with_seed(self.seed));
        let (mut pairs, mut counts, mut verdict) = (Pairs::default(), [0; 3], None);
        for &rule in self.rule.iter().cycle().take(self.games.div_ceil(2)) {
            let game = plain.clone().with_rule(rule)?;
            let mut opening = given.next().unwrap_or_else(|| {
                let engine = &mut games::engine(Network::trained(rule), BALANCING);
                games::opening(engine, &game, Some(BALANCING), random)
            });
            let mut sum = 0;
            for mut first in Player::BOTH {
                if self.from_middle {
                    (opening, first) = (openings::middle(&game, random), Player::X);
                }
                let (winner, moves) = self.play(&game, &opening, first, &mut sides)?;
                let halves = winner.map_or(1, |winner| if winner == first { 2 } else { 0 });
                (counts[halves], sum) = (counts[halves] + 1, sum + halves);
                let result = ["loss", "draw", "win"][halves];
                eprintln!("{result} as {first} ({counts:?}): {}", move_list(&game, &moves));
            }
            pairs.0[sum] += 1;
            verdict = self.sprt[..].try_into().ok().and_then(|elos| pairs.verdict(elos));
            if verdict.is_some() {
                break;
            }
        }
        println!("{} wins, {} draws, {} losses: {pairs}", counts[2], counts[1], counts[0]);
        if !self.sprt.is_empty() {
            let words = verdict.map_or("is open", |passes| if passes { "passes" } else { "fails" });
            println!("the test of {:?} Elo {words}", self.sprt);
        }
        for (command, Side { total, longest, moves, forfeits, .. }) in
            self.engines.iter().zip(sides)
        {
            let mean = total / moves.max(1);
            println!(
                "{command}: {mean:.1?} a move, and {longest:.0?} at most; {forfeits} forfeits"
            );
        }
        Ok(())
    }

    fn start(&self, index: usize) -> anyhow::Result<Engine> {
        let turn = Duration::try_from_secs_f64(self.seconds[index % self.seconds.len()])?;
        let game = self.clock.map(Duration::try_from_secs_f64).transpose()?;
        Engine::start(&self.engines[index], Allowance { turn, game, nodes: self.nodes })
    }

    /// Plays one game with the first engine as `first`, and gives its winner and moves.
    fn play(
        &self,
        game: &Game,
        opening: &[Cell],
        first: Player,
        sides: &mut [Side; 2],
    ) -> anyhow::Result<(Option<Player>, Vec<Cell>)> {
        for (index, side) in sides.iter_mut().enumerate() {
            let engine = side.engine.take().map_or_else(|| self.start(index), Ok)?;
            side.engine.insert(engine).new_game(game)?;
        }
        let (mut position, mut moves) = (Position::start(game.clone()), opening.to_vec());
        opening.iter().try_for_each(|&cell| position.play(cell))?;
        while !position.is_over() && moves.len() < self.draw_after {
            let index = usize::from(position.to_move() != first);
            let side = &mut sides[index];
            let engine = side.engine.as_mut().expect("both were started");
            let reply = engine.reply(&moves, moves.len() < opening.len() + 2);
            match reply.and_then(|(cell, time)| Ok(position.play(cell).map(|()| (cell, time))?)) {
                Ok((cell, time)) => {
                    (side.total, side.longest) = (side.total + time, side.longest.max(time));
                    side.moves += 1;
                    moves.push(cell);
                }
                Err(error) => {
                    let moves_text = move_list(game, &moves);
                    println!("{} forfeits after {moves_text}: {error}", self.engines[index]);
                    (side.engine, side.forfeits) = (None, side.forfeits + 1);
                    return Ok((Some(position.to_move().other()), moves));
                }
            }
        }
        Ok((position.winner(), moves))
    }
}
