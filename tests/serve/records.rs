//! Pastes and files, as the page opens and saves them.

use base64::{Engine, prelude::BASE64_STANDARD};
use inarow::api;
use serde_json::{Value, json};

use super::server::Server;

fn open(question: Value) -> Result<Value, String> {
    let answer = api::open(&question.to_string()).map_err(|refusal| refusal.to_string())?;
    Ok(serde_json::from_str(&answer).unwrap())
}

#[test]
fn a_paste_is_taken_as_the_game_that_it_fits() {
    for (position, kind, width) in [
        ("X../.O./...", "tictactoe", 3),
        ("X.../.O../..../....", "tictactoe", 4),
        ("4455", "connect4", 7),
        ("h8 i9", "gomoku", 15),
        ("X.O.XOOXO..OX.X.X", "skip", 17),
    ] {
        let opened = open(json!({"game": "tictactoe", "size": "3x3", "position": position}));
        let game = &opened.unwrap()["game"]["identity"];
        assert_eq!((&game["kind"], &game["width"]), (&json!(kind), &json!(width)), "{position}");
    }
}

#[test]
fn a_refusal_gives_the_cause_and_names_no_flag() {
    for (question, cause) in [
        (json!({"game": "tictactoe", "position": "b2 a1 b2"}), "already taken"),
        (json!({"game": "gomoku", "rule": "renju", "k": 4}), "is for ordinary gomoku"),
        (json!({"game": "custom", "size": 2, "lines": "0 1 2"}), "names cell 2"),
        (json!({"game": "skip"}), "a number of cells"),
        (json!({"game": "connect4", "position": "3303"}), "count from 1"),
        (json!({"game": "gomoku", "file": "!"}), "not Base64"),
    ] {
        let refusal = open(question).unwrap_err();
        assert!(refusal.contains(cause) && !refusal.contains("--"), "{refusal}");
    }
}

#[test]
fn a_board_that_turns_cannot_produce_is_shown_only_on_request() {
    let mut question = json!({"game": "tictactoe", "position": "XXX/OOO/X.."});
    assert!(api::position(&question.to_string()).is_err());
    question["any_board"] = json!(true);
    let view: Value = serde_json::from_str(&api::position(&question.to_string()).unwrap()).unwrap();
    assert_eq!((view["wins"].as_array().unwrap().len(), &view["legal"]), (2, &json!([])));
    assert!(view["unplayable"].as_str().unwrap().contains("both players"));
}

#[test]
fn a_saved_game_opens_whole_in_any_encoding() {
    let server = Server::start(&[]);
    let game = json!({
        "variations": [["h8", "i9", "g7"], ["h8", "h9"]],
        "comments": [{"moves": ["h8", "h9"], "text": "a ] and a \\"}],
        "players": ["Åsa", null],
    });
    let mut question = game.clone();
    (question["game"], question["rule"]) = (json!("gomoku"), json!("renju"));
    let sgf = server.post("sgf", question).json()["sgf"].as_str().unwrap().to_owned();
    // The padding passes the limit of other questions.
    let padded = format!("\u{feff}{sgf}{}", "\r\n".repeat(50_000));
    let wide = padded.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [sgf.into_bytes(), wide] {
        let file = BASE64_STANDARD.encode(bytes);
        let opened = &server.post("open", json!({"game": "skip", "file": file})).json()["game"];
        assert_eq!(opened["identity"]["rule"], "renju");
        for field in ["variations", "comments", "players"] {
            assert_eq!(opened[field], game[field]);
        }
    }
}

#[test]
fn a_bad_game_of_a_file_costs_no_other() {
    let file = BASE64_STANDARD.encode("(;GM[4];B[aa];W[aa])\n(;GM[4]SZ[9];B[ee])");
    let opened = open(json!({"game": "gomoku", "file": file})).unwrap();
    assert_eq!((&opened["number"], &opened["game"]["variations"]), (&json!(2), &json!([["e5"]])));
    assert!(opened["list"][0]["error"].as_str().unwrap().contains("already taken"));
    assert!(open(json!({"game": "gomoku", "file": file, "number": 3})).is_err());
}
