//! Proofs that are made of plays, whole and altered, against plain minimax.

use fastrand::Rng;
use inarow_check::{replay::Replay, verify};
use inarow_engine::{Control, Query};
use inarow_rules::{Position, Rule};
use inarow_testing::{Minimax, file_of, long_wins, mutate, sharp_positions};
use serde_json::Value as Json;

use crate::{
    Solver,
    prove::{Job, Output, Prover},
};

fn plies(position: &Position) -> Option<usize> {
    let mut solver = Solver::new().with_threads(1).with_memory(4 << 20);
    solver.solve(position, &Query::new()).unwrap().outcome.plies()
}

/// The lines of a proof of a win or a loss. It has plays even on a cramped freestyle board.
fn plays_of(position: &Position) -> Option<Vec<Json>> {
    let mut prover = Prover::new(Solver::new().with_threads(1).with_memory(16 << 20));
    let job = Job { position, control: &Control::new(&Query::new().weak(true)), memory: 8 << 20 };
    let mut text = Vec::new();
    let out = &mut Output { text: &mut text, steps: 0, max_steps: u64::MAX };
    let written = match position.game().is_monotone() {
        true => prover.write_win(job, out),
        false => prover.write(job, out).map(|()| true),
    };
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    written.unwrap().then(|| lines.map(|line| serde_json::from_slice(line).unwrap()).collect())
}

#[test]
fn every_win_under_every_rule_gets_a_proof_whose_plays_stand_alone() {
    let mut proved = [0; Rule::ALL.len()];
    for position in Rule::ALL.iter().flat_map(|&rule| long_wins(1, rule, 8, plies).take(12)) {
        let Some(proof) = plays_of(&position) else {
            assert!(position.game().is_monotone(), "{position:?}");
            continue;
        };
        let value = Minimax::default().outcome(&position).value().unwrap();
        let theorem = verify(file_of(&proof).as_slice()).unwrap();
        assert_eq!((&theorem.position, theorem.value), (&position, value));
        proved[position.game().rule() as usize] += 1;
        if !position.game().is_monotone() {
            // A checker may not yet remember that another play has won the same position.
            let mover = position.to_move();
            let prover = if proof[0]["value"] == "win" { mover } else { mover.other() };
            let mut replay = Replay::new(&position, prover, Default::default()).literal();
            for play in proof.iter().filter_map(|line| line.get("play")) {
                replay.add(serde_json::from_value(play.clone()).unwrap()).unwrap();
            }
            assert_eq!(replay.conclude(mover), Ok(()), "{position:?}");
        }
    }
    assert!(proved.iter().all(|&count| count >= 10), "{proved:?}");
}

#[test]
fn altered_plays_never_prove_a_false_claim() {
    let (mut rng, mut other_claims, mut refused) = (Rng::with_seed(2), 0, 0);
    for position in Rule::ALL.iter().flat_map(|&rule| long_wins(2, rule, 7, plies).take(12)) {
        let Some(proof) = plays_of(&position) else { continue };
        let mut minimax = Minimax::default();
        for _ in 0..80 {
            let mut altered = proof.clone();
            match rng.u8(..8) {
                0 => altered[0]["game"]["rule"] = rng.choice(Rule::ALL).unwrap().name().into(),
                1 => mutate(&mut altered[0][["value", "to_move"][rng.usize(..2)]], &mut rng),
                _ => mutate(&mut altered[0]["position"], &mut rng),
            }
            if rng.bool() {
                mutate(&mut altered[rng.usize(1..proof.len())], &mut rng);
            }
            match verify(file_of(&altered).as_slice()) {
                Ok(theorem) => {
                    let truth = minimax.outcome(&theorem.position).value();
                    assert_eq!(Some(theorem.value), truth, "{altered:?}");
                    other_claims += usize::from(theorem.position != position);
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(other_claims > 200 && refused > 500, "{other_claims} and {refused}");
}

/// The writer and the checker share the replay, so a fault there would pass on both sides.
#[test]
fn a_replay_leaves_out_only_replies_that_lose_at_once_by_the_plain_rules() {
    let (mut left_out, mut fouls) = (0, 0);
    for position in (2..14).flat_map(|free| sharp_positions(free as u64, 100, free)) {
        let (opponent, prover) = (position.to_move(), position.to_move().other());
        let wins_at_once = |position: &Position| {
            position
                .moves()
                .any(|cell| position.after(cell).unwrap().winner() == Some(position.to_move()))
        };
        let replies = Replay::new(&position, prover, Default::default()).replies();
        assert_eq!(replies.is_none(), wins_at_once(&position), "{position:?}");
        let Some(replies) = replies else { continue };
        for cell in position.moves() {
            let next = position.after(cell).unwrap();
            let (is_foul, is_listed) = (next.winner() == Some(prover), replies.contains(&cell));
            assert!(
                if is_listed { !is_foul } else { is_foul || wins_at_once(&next) },
                "{opponent} on {cell} in {position:?}"
            );
            let mut replay = Replay::new(&next, prover, Default::default());
            assert!(is_foul || replay.my_turn(None) == Ok(wins_at_once(&next)), "{next:?}");
            (left_out, fouls) = (left_out + usize::from(!is_listed), fouls + usize::from(is_foul));
        }
    }
    assert!(left_out > 100 && fouls > 20, "{left_out} and {fouls}");
}
