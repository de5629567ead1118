//! The commands that Yixin-Board adds to the protocol. Their names begin with `YX`.

use std::{num::NonZero, thread};

use crate::{Solver, notation::excerpt, play::Scope};
use anyhow::{Context, bail};

use super::{
    brain::{Brain, Owner, numbers},
    live, steps,
};

/// Carries out a command, and gives its answer if it has one.
pub fn obey(brain: &mut Brain, name: &str, rest: &str) -> anyhow::Result<Option<String>> {
    match name {
        "YXSHOWINFO" => {
            let cores = thread::available_parallelism().map_or(1, NonZero::get);
            live::say(&format!("INFO MAX_THREAD_NUM {cores}"));
            live::say(&format!("INFO MAX_HASH_SIZE {}", (Solver::DEFAULT_MEMORY >> 10).ilog2()));
        }
        "YXHASHCLEAR" => brain.solver = None,
        "YXBOARD" => brain.stones = brain.read_board()?,
        "YXBLOCK" | "YXBLOCKUNDO" => {
            for (cell, _) in brain.read_points()? {
                brain.blocked.retain(|&blocked| blocked != cell);
                brain.blocked.extend((name == "YXBLOCK").then_some(cell));
            }
        }
        "YXBLOCKRESET" => brain.blocked.clear(),
        // It is sent unasked, and no path is ever blocked.
        "YXBLOCKPATHRESET" => {}
        "YXSHOWFORBID" => return forbidden(brain).map(Some),
        "YXNBEST" => return best(brain, Some(numbers::<1>(rest)?[0].max(1))).map(Some),
        "YXSEARCHDEFEND" => return best(brain, None).map(Some),
        "YXBALANCEONE" | "YXBALANCETWO" => {
            let bias =
                rest.parse().ok().with_context(|| format!("{:?} is no score", excerpt(rest)))?;
            let (count, stones) = (1 + u32::from(name == "YXBALANCETWO"), brain.stones.clone());
            let turn = brain.turn(&stones)?;
            let moves =
                turn.player().balance(turn.solver, &turn.position, &turn.scope, (count, bias))?;
            return brain.play(stones, &moves).map(Some);
        }
        _ if name.contains("DATABASE") || name.contains("DB") => {
            bail!("inarow has no database: turn Use Database off")
        }
        _ if name.starts_with("YXSWAP2STEP") => steps::swap2(brain, &name["YXSWAP2STEP".len()..])?,
        _ if name.starts_with("YXSOOSORVSTEP") => {
            steps::soosyrv(brain, &name["YXSOOSORVSTEP".len()..], rest)?
        }
        _ => bail!("inarow does not do {}", excerpt(name)),
    }
    Ok(None)
}

fn forbidden(brain: &Brain) -> anyhow::Result<String> {
    // Under renju the stones come in the order played.
    let board =
        brain.board(&brain.stones, brain.stones.first().map_or(Owner::Own, |stone| stone.1))?;
    let width = board.game().width();
    let points =
        board.forbidden().map(|(cell, _)| format!("{:02}{:02}", cell % width, cell / width));
    Ok(format!("FORBID {}.", points.collect::<String>()))
}

/// Lists the `count` best moves or, with none, all that do not lose, and plays the best.
fn best(brain: &mut Brain, count: Option<usize>) -> anyhow::Result<String> {
    let stones = brain.stones.clone();
    let turn = brain.turn(&stones)?;
    let (game, scope) = (
        turn.position.game(),
        Scope { multi_pv: count.unwrap_or(usize::MAX), ..turn.scope.clone() },
    );
    let found = turn.player().consider(turn.solver, &turn.position, &scope, live::watcher(game))?;
    let listed = found.iter().filter(|each| count.is_some() || !each.seems_lost);
    live::say(&format!("{} moves, best first:", listed.clone().count()));
    listed.for_each(|each| live::log(game, each));
    brain.play(stones, found.first().map_or(&[], |best| &best.pv[..1]))
}
