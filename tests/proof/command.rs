use std::{fs, path::Path};

use assert_cmd::{assert::Assert, cargo::cargo_bin_cmd};
use serde_json::{Value, json};

fn run(folder: &Path, args: &str) -> Assert {
    cargo_bin_cmd!("inarow").current_dir(folder).args(args.split(' ')).assert()
}

fn answer(run: &Assert) -> Value {
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

fn complaint(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stderr).unwrap()
}

#[test]
fn verify_reports_what_prove_wrote() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "prove tictactoe X../X.O/.O. --first X -o a.proof").success();
    let game = json!({"kind": "tictactoe", "width": 3, "height": 3, "k": 3, "first": "X", "maker_breaker": false});
    assert_eq!(
        answer(&run(folder.path(), "verify a.proof --format json").success()),
        json!({"valid": true, "game": game, "position": "X../X.O/.O.", "to_move": "X", "value": "win", "steps": 1})
    );
}

#[test]
fn what_is_no_proof_exits_with_1() {
    let folder = tempfile::tempdir().unwrap();
    let whole = include_bytes!("data/skip-15-v1.proof");
    for bytes in [&whole[..whole.len() - 1], b"", b"plain text"] {
        fs::write(folder.path().join("a.proof"), bytes).unwrap();
        let verify = run(folder.path(), "verify a.proof --format json").code(1);
        assert_eq!(answer(&verify)["valid"], false);
        assert!(complaint(&verify).contains("a.proof is not a valid proof"));
    }
    assert!(
        complaint(&run(folder.path(), "verify missing").code(1)).contains("cannot read missing")
    );
}

#[test]
fn a_failure_names_its_remedy_and_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), "precious").unwrap();
    for (args, code, remedy) in [
        ("prove connect4 --size 5x4 --max-steps 5 -o old", 2, "--max-steps"),
        ("prove gomoku --size 9x9 --time-limit 0.05 -o old", 1, "--time-limit"),
        ("prove tictactoe -o missing/new", 1, "cannot write missing/new"),
    ] {
        assert!(complaint(&run(folder.path(), args).code(code)).contains(remedy), "{args}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read(folder.path().join("old")).unwrap(), b"precious");
}

#[test]
fn a_proof_never_replaces_its_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("l.txt"), "0 1\n1 2\n").unwrap();
    for args in ["prove custom --lines l.txt -o ./l.txt", "prove tictactoe --checkpoint c -o c"] {
        assert!(complaint(&run(folder.path(), args).code(2)).contains("also the file of --"));
    }
    assert_eq!(fs::read(folder.path().join("l.txt")).unwrap(), b"0 1\n1 2\n");
}

#[test]
fn a_hyphen_is_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let proof = run(folder.path(), "prove tictactoe -o -").success();
    assert!(inarow::proof::verify(&proof.get_output().stdout[..]).is_ok());
    assert!(complaint(&proof).contains("a draw"));
    let book = run(folder.path(), "book connect4 --size 4x4 --depth 1 -o -").success();
    assert_eq!(inarow::search::Book::from_bytes(&book.get_output().stdout).unwrap().len(), 3);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_killed_proof_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = cargo_bin_cmd!("inarow");
    command.current_dir(&folder).args("prove gomoku --size 9x9 --threads 1 -o p".split(' '));
    command.timeout(std::time::Duration::from_millis(500)).assert().failure();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_check_that_runs_out_of_time_does_not_call_the_proof_invalid() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p"), include_bytes!("data/skip-15-v1.proof")).unwrap();
    assert!(
        complaint(&run(folder.path(), "verify p --time-limit 0").code(1)).contains("not wholly")
    );
}
