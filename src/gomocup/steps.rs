//! Yixin-Board's steps of Swap2 and Soosyrv-8. Each is answered by messages.

use crate::{
    Player,
    opening::{
        Action::{self, Add, Offer, Take},
        OpeningRule::{Soosyrv8, Swap2},
    },
};
use anyhow::{bail, ensure};

use super::{
    brain::{Brain, numbers},
    live,
};

/// The points of `actions`, each as two numbers.
fn points(brain: &Brain, actions: &[Action]) -> anyhow::Result<Vec<String>> {
    let game = brain.game()?;
    let cells = actions.iter().filter_map(|action| action.cell());
    Ok(cells.map(|cell| live::point(game, cell).replace(',', " ")).collect())
}

/// Places three stones, answers three, or answers five. The board has been sent before.
pub fn swap2(brain: &mut Brain, step: &str) -> anyhow::Result<()> {
    let (stones, count) = match step {
        "1" => (Vec::new(), 0),
        "2" => (brain.stones.clone(), 3),
        "3" => (brain.stones.clone(), 5),
        _ => bail!("Swap2 has steps 1 to 3"),
    };
    ensure!(stones.len() == count, "step {step} follows {count} stones, not {}", stones.len());
    let actions = brain.open(Swap2, &stones, &[])?;
    if let [Take(colour)] = actions[..] {
        live::say(&format!(
            "SWAP2 SWAP{} {}",
            count / 2,
            if colour == Player::X { "YES" } else { "NO" }
        ));
    }
    for (point, number) in points(brain, &actions)?.iter().zip(count + 1..) {
        live::say(&format!("SWAP2 MOVE{number} {point}"));
    }
    Ok(())
}

/// Takes one of the six turns. All but the first are followed by the stones, and the last by the
/// fifth moves too. Steps 4 and 5 give the number of those in `rest`.
pub fn soosyrv(brain: &mut Brain, step: &str, rest: &str) -> anyhow::Result<()> {
    let mut stones = if step == "1" { Vec::new() } else { brain.read_points()? };
    let count = match step {
        "1" => 0,
        "2" | "3" => 3,
        "4" | "5" | "6" => 4,
        _ => bail!("Soosyrv-8 has steps 1 to 6"),
    };
    let offers = if step == "6" { stones.split_off(count.min(stones.len())) } else { Vec::new() };
    ensure!(stones.len() == count, "step {step} follows {count} stones, not {}", stones.len());
    // Who holds which colour makes no difference to what is best.
    let choices = match step {
        "3" => vec![(3, Take(Player::O))],
        "4" => vec![(4, Add(numbers::<1>(rest)?[0]))],
        "5" => vec![(4, Add(numbers::<1>(rest)?[0])), (4, Take(Player::X))],
        _ => offers.iter().map(|&(cell, _)| (4, Offer(cell))).collect(),
    };
    let actions = brain.open(Soosyrv8, &stones, &choices)?;
    let (points, say) =
        (points(brain, &actions)?, |words: &str| live::say(&format!("SOOSORV {words}")));
    // The player who may swap has White after three stones, and Black after four.
    let answer = |held| if actions == [Take(held)] { "NO" } else { "YES" };
    match (step, &actions[..]) {
        ("1", _) => points.iter().zip(1..).for_each(|(point, n)| say(&format!("MOVE{n} {point}"))),
        ("2", _) => say(&format!("SWAP1 {}", answer(Player::O))),
        ("3", [_, Add(fifths)]) => say(&format!("MOVE4 {} {fifths}", points[0])),
        ("4", _) => say(&format!("SWAP2 {}", answer(Player::X))),
        ("5", _) => {
            say("MOVE5 REFRESH");
            points.iter().for_each(|point| say(&format!("MOVE5 {point}")));
            say("MOVE5 DONE");
        }
        (_, [Action::Place(_)]) if !offers.is_empty() => say(&format!("MOVE5C {}", points[0])),
        _ => bail!("step 6 needs the fifth moves"),
    }
    Ok(())
}
