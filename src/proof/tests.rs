//! Proofs of random positions, whole and altered, against plain minimax.

use std::io::{Read, Write};

use fastrand::Rng;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde_json::{Value as Json, json};

use super::{Prover, verify};
use crate::{
    Game, Position, Query, Solver,
    search::{minimax::Minimax, place::tests::random_position},
};

/// The lines of a proof of `position`.
pub(super) fn proof_of(position: &Position) -> Vec<Json> {
    let (mut file, mut text) = (Vec::new(), String::new());
    Prover::new(Solver::new().with_threads(1)).prove(position, &Query::new(), &mut file).unwrap();
    GzDecoder::new(file.as_slice()).read_to_string(&mut text).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Changes one thing somewhere in `json`.
pub(super) fn mutate(json: &mut Json, rng: &mut Rng) {
    match json {
        Json::Null => *json = json!(rng.u64(..9)),
        Json::Bool(flag) => *flag = !*flag,
        Json::Number(number) => {
            let near = number.as_u64().unwrap().saturating_add_signed(rng.i64(-2..=2));
            *json = [json!(near), json!(near), json!(rng.u64(..12)), json!(u64::MAX), Json::Null]
                [rng.usize(..5)]
            .clone();
        }
        Json::String(text) if text.is_empty() => {}
        Json::String(text) => {
            let words = [["win", "draw", "loss"], ["X", "O", "O"]];
            if let Some(words) = words.iter().find(|words| words.contains(&text.as_str())) {
                *text = words[rng.usize(..3)].into();
            } else {
                let symbols = match () {
                    () if text.contains(['X', 'O', '/']) => "XO.",
                    () if text.contains(['!', '*', 'g']) => ".!*g",
                    () => "PQ-.012",
                };
                let (at, symbol) = (rng.usize(..text.len()), rng.usize(..symbols.len()));
                text.replace_range(at..=at, &symbols[symbol..=symbol]);
            }
        }
        Json::Array(items) if items.is_empty() => {}
        Json::Array(items) => match (rng.usize(..items.len()), rng.u8(..8)) {
            (at, 0) => drop(items.remove(at)),
            (at, 1) => items.push(items[at].clone()),
            (at, _) => mutate(&mut items[at], rng),
        },
        Json::Object(fields) => match rng.choice(fields.keys().cloned().collect::<Vec<_>>()) {
            Some(name) if rng.u8(..12) == 0 => drop(fields.remove(&name)),
            Some(name) => mutate(&mut fields[&name], rng),
            None => {}
        },
    }
}

pub(super) fn file_of(lines: &[Json]) -> Vec<u8> {
    let mut file = GzEncoder::new(Vec::new(), Compression::none());
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    file.write_all(text.as_bytes()).unwrap();
    file.finish().unwrap()
}

/// A Connect Four position with at most 12 free cells. It may be over.
fn random_connect4(rng: &mut Rng) -> Position {
    let game = Game::connect4(rng.usize(2..=5), rng.usize(2..=4), rng.usize(3..=4)).unwrap();
    let mut position = Position::start(game.with_maker_breaker(rng.u8(..4) == 0));
    for _ in 0..position.game().cells().saturating_sub(rng.usize(8..=12)) {
        if let Some(cell) = rng.choice(position.moves().collect::<Vec<_>>()) {
            position.play(cell).unwrap();
        }
    }
    position
}

#[test]
fn every_proof_verifies_with_the_solvers_value() {
    let mut rng = Rng::with_seed(1);
    for round in 0..600 {
        let position =
            if round % 4 == 0 { random_connect4(&mut rng) } else { random_position(&mut rng, 20) };
        let theorem = verify(file_of(&proof_of(&position)).as_slice()).expect("a valid proof");
        let outcome = Solver::new().solve(&position, &Query::new()).unwrap().outcome;
        assert_eq!((&theorem.position, Some(theorem.value)), (&position, outcome.value()));
    }
}

#[test]
fn an_altered_proof_never_proves_a_false_claim() {
    let (mut rng, mut other_claims, mut refused) = (Rng::with_seed(2), 0, 0);
    for round in 0..150 {
        let position =
            if round % 3 == 0 { random_connect4(&mut rng) } else { random_position(&mut rng, 7) };
        let (proof, mut minimax) = (proof_of(&position), Minimax::default());
        for _ in 0..60 {
            // The claim changes, and half of the time the argument too.
            let mut altered = proof.clone();
            mutate(&mut altered[0][["game", "position", "value"][rng.usize(..3)]], &mut rng);
            if rng.bool() {
                mutate(&mut altered[rng.usize(..proof.len())], &mut rng);
            }
            match verify(file_of(&altered).as_slice()) {
                Ok(theorem) if theorem.position.game().cells() - theorem.position.ply() > 13 => {}
                Ok(theorem) => {
                    assert_eq!(
                        Some(theorem.value),
                        minimax.outcome(&theorem.position).value(),
                        "{altered:?}"
                    );
                    other_claims += usize::from(theorem.position != position);
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(other_claims > 100 && refused > 1000, "{other_claims} and {refused}");
}

#[test]
fn a_proof_cut_anywhere_is_refused() {
    for game in [Game::tictactoe(3, 3, 3), Game::connect4(4, 3, 3)] {
        let proof = proof_of(&Position::start(game.unwrap()));
        let file = file_of(&proof);
        assert!(verify(file.as_slice()).is_ok());
        assert!((0..proof.len()).all(|lines| verify(file_of(&proof[..lines]).as_slice()).is_err()));
        assert!((0..file.len()).rev().step_by(7).all(|bytes| verify(&file[..bytes]).is_err()));
    }
}
