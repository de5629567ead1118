use assert_cmd::cargo::cargo_bin_cmd;

use super::tictactoe::{O_WINS, SAMPLE_INPUT, SAMPLE_OUTPUT};

#[test]
fn input_that_ends_early_gives_one_line_of_error() {
    let run = cargo_bin_cmd!("inarow").arg("tictactoe").write_stdin(SAMPLE_INPUT).assert();
    run.code(1)
        .stdout(SAMPLE_OUTPUT)
        .stderr("inarow: the input ended before the game did, with O to move\n");
}

#[test]
fn a_finished_game_exits_with_0() {
    for (args, lines) in [(&["tictactoe"][..], 41), (&["tictactoe", "--final-board"], 48)] {
        let run = cargo_bin_cmd!("inarow").args(args).write_stdin(O_WINS).assert();
        let run = run.success().stderr("");
        let output = str::from_utf8(&run.get_output().stdout).unwrap();
        assert_eq!((output.lines().count(), output.lines().last()), (lines, Some("O WINS")));
    }
}

#[test]
fn a_closed_pipe_ends_the_game_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_inarow"));
    // Another test's child may hold the reader for a moment, so the game must be one that ends.
    let (input, mut typed) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut typed, O_WINS.as_bytes()).unwrap();
    let output = command.arg("tictactoe").stdin(input).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
