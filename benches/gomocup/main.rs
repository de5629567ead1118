//! A match between any two programs that speak the Gomocup protocol. Each opening is played twice,
//! with the colours exchanged, and this library is the referee.
//!
//! ```text
//! cargo bench --bench gomocup -- "target/release/inarow gomocup" PATH/pbrain-rapfi --openings FILE
//! ```

mod engine;
mod openings;

use std::{path::PathBuf, time::Duration};

use clap::Parser;
use engine::Engine;
use inarow::{Cell, Game, Player, Position, Solver, notation::move_list, rules::Rule};

#[derive(Parser)]
struct Args {
    /// The commands of the two engines. The score is the first one's
    #[arg(num_args = 2, value_name = "COMMAND")]
    engines: Vec<String>,
    #[arg(long, default_value = "freestyle", value_parser = |name: &str| serde_json::from_value::<Rule>(name.into()))]
    rule: Rule,
    /// The side of the board
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u8).range(9..=32))]
    size: u8,
    #[arg(long, default_value_t = 200)]
    games: usize,
    /// The time for each move
    #[arg(long, default_value_t = 0.3)]
    seconds: f64,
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
    #[arg(long, value_name = "PLIES", default_value_t = usize::MAX)]
    draw_after: usize,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The times of one engine's moves, and how often it gave none that could be played.
#[derive(Clone, Copy, Default)]
struct Times {
    total: Duration,
    longest: Duration,
    moves: u32,
    forfeits: u32,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    if args.engines.is_empty() {
        println!("gomocup: give the commands of two engines to play a match");
        return Ok(());
    }
    let game = Game::gomoku(args.size.into(), args.size.into(), 5)?.with_rule(args.rule)?;
    let mut openings =
        args.openings.as_ref().map_or(Ok(Vec::new()), |path| openings::read(path, &game))?;
    let (mut solver, mut random) =
        (Solver::new().with_threads(1), fastrand::Rng::with_seed(args.seed));
    let (mut pairs, mut counts, mut times) = (Vec::new(), [0; 3], [Times::default(); 2]);
    for index in 0..args.games.div_ceil(2) {
        while openings.len() <= index && !args.from_middle {
            let opening = openings::balanced(&game, &mut solver, &mut random)?;
            openings.extend(Some(opening).filter(|opening| !openings.contains(opening)));
        }
        let mut sum = 0.0;
        for side in Player::BOTH {
            let (opening, side) = match args.from_middle {
                true => (openings::middle(&game, &mut random), Player::X),
                false => (openings[index].clone(), side),
            };
            let (winner, moves) = play(&args, &game, &opening, side, &mut times)?;
            let halves = winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
            counts[halves] += 1;
            sum += halves as f64 / 4.0;
            eprintln!(
                "{} as {side} ({counts:?}): {}",
                ["loss", "draw", "win"][halves],
                move_list(&game, &moves)
            );
        }
        pairs.push(sum);
    }
    // The two games of an opening are not independent, so a pair counts as one sample.
    let count = pairs.len() as f64;
    let mean = pairs.iter().sum::<f64>() / count;
    let variance = pairs.iter().map(|pair| (pair - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let ([losses, draws, wins], margin) = (counts, 1.96 * (variance / count).sqrt());
    println!(
        "{game}: {wins} wins, {draws} draws, {losses} losses: {:.1}% ± {:.1} (95%)",
        100.0 * mean,
        100.0 * margin
    );
    for (command, Times { total, longest, moves, forfeits }) in args.engines.iter().zip(times) {
        println!(
            "{command}: {:.0?} a move, and {longest:.0?} at most; {forfeits} forfeits",
            total / moves.max(1)
        );
    }
    Ok(())
}

/// Plays one game with the first engine as `side`, and gives its winner and moves.
fn play(
    args: &Args,
    game: &Game,
    opening: &[Cell],
    side: Player,
    times: &mut [Times; 2],
) -> anyhow::Result<(Option<Player>, Vec<Cell>)> {
    let start =
        |command: &String| Engine::start(command, game, Duration::try_from_secs_f64(args.seconds)?);
    let mut engines = args.engines.iter().map(start).collect::<anyhow::Result<Vec<_>>>()?;
    let (mut position, mut moves) = (Position::start(game.clone()), opening.to_vec());
    opening.iter().try_for_each(|&cell| position.play(cell))?;
    while !position.is_over() && moves.len() < args.draw_after {
        let index = usize::from(position.to_move() != side);
        let reply = engines[index].reply(&moves, moves.len() < opening.len() + 2);
        let played =
            reply.and_then(|(cell, time)| Ok(position.play(cell).map(|()| (cell, time))?));
        let (cell, time) = match played {
            Ok(played) => played,
            Err(error) => {
                println!(
                    "{} forfeits after {}: {error}",
                    args.engines[index],
                    move_list(game, &moves)
                );
                times[index].forfeits += 1;
                return Ok((Some(position.to_move().other()), moves));
            }
        };
        let own = &mut times[index];
        (own.total, own.longest, own.moves) =
            (own.total + time, own.longest.max(time), own.moves + 1);
        moves.push(cell);
    }
    Ok((position.winner(), moves))
}
