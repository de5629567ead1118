//! Recorded answers: the project's own cases, and public sets that lie beside the checkout.
//!
//! `data/solve.jsonl` was computed by a plain minimax that shares no code with the project.

use std::{collections::BTreeMap, fs};

use serde_json::{Value, json};

use super::{command, finish, run};
use crate::public::{is_full_run, public};

/// Solves every case with `flags`, and gives each with its answer.
fn solve_cases(flags: &str) -> Vec<(Value, Value)> {
    let mut by_game: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for line in include_str!("data/solve.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        by_game.entry(format!("{}{}", case["game"], case["lines"])).or_default().push(case);
    }
    let lines_file = tempfile::NamedTempFile::new().unwrap();
    let mut solved = Vec::new();
    for cases in by_game.into_values() {
        let mut solve = command(&format!("solve --file - --format json {flags}"));
        solve.args(cases[0]["game"].as_array().unwrap().iter().flat_map(Value::as_str));
        if let Some(lines) = cases[0]["lines"].as_array() {
            let row = |line: &Value| line.to_string().replace(['[', ',', ']'], " ") + "\n";
            fs::write(&lines_file, lines.iter().map(row).collect::<String>()).unwrap();
            solve.arg("--lines").arg(lines_file.path());
        }
        let input: String =
            cases.iter().map(|case| case["position"].as_str().unwrap().to_owned() + "\n").collect();
        let answers = finish(&mut solve, input.as_bytes()).ok().json();
        solved.extend(cases.into_iter().zip(answers));
    }
    assert_eq!(solved.len(), 900);
    solved
}

fn result(of: &Value) -> Value {
    json!({"value": of["value"], "plies": of["plies"]})
}

#[test]
fn every_case_gets_its_recorded_answer() {
    for (case, answer) in solve_cases("--all-moves --pv") {
        let name = |entry: &Value| entry["move"].as_str().unwrap().to_owned();
        let moves = answer["moves"].as_array().unwrap().iter().map(|m| (name(m), result(m)));
        assert_eq!(Value::Object(moves.collect()), case["moves"], "{case}");
        assert_eq!(result(&answer), result(&case), "{case}");
        assert_eq!(case["moves"][answer["best"].as_str().unwrap()], result(&case), "{case}");
        if let Some(plies) = case["plies"].as_u64() {
            assert_eq!(answer["pv"].as_array().unwrap().len() as u64, plies, "{case}");
        }
    }
}

#[test]
fn every_case_gets_its_value_from_a_weak_solve() {
    for (case, answer) in solve_cases("--weak --threads 1") {
        assert_eq!(result(&answer), json!({"value": case["value"], "plies": null}), "{case}");
        let best = &case["moves"][answer["best"].as_str().unwrap()];
        assert_eq!(best["value"], case["value"], "{case}");
    }
}

#[test]
fn every_uci_row_gets_its_class() {
    let Some(text) = public("uci-tic-tac-toe.csv") else { return };
    let classes: Vec<bool> = text.lines().skip(1).map(|row| row.ends_with("true")).collect();
    assert_eq!(classes.len(), 958);
    let x_won = |command: &str, test: fn(&Value) -> bool| {
        let ran = run(&format!("{command} tictactoe --from uci --format json --file -"), &text);
        ran.ok().json().iter().map(test).collect::<Vec<bool>>()
    };
    assert_eq!(x_won("check", |a| a["wins"][0]["player"] == "X"), classes);
    assert_eq!(x_won("solve", |a| a["to_move"] == "O" && a["value"] == "loss"), classes);
}

#[test]
fn pons_positions_get_his_scores() {
    for (set, sample, full) in [
        ("end-easy", 1000, 1000),
        ("middle-easy", 1000, 1000),
        ("middle-medium", 50, 1000),
        ("begin-easy", 100, 1000),
        ("begin-medium", 5, 1000),
        ("begin-hard", 0, 50),
    ] {
        let Some(text) = public(&format!("pons/{set}.txt")) else { return };
        let lines: Vec<&str> =
            text.lines().take(if is_full_run() { full } else { sample }).collect();
        let ran = run("solve connect4 --from pons --format pons --file -", lines.join("\n")).ok();
        assert_eq!(ran.out.lines().collect::<Vec<_>>(), lines, "{set}");
    }
}
