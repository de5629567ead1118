//! Rule sets, records and set-ups.

use std::fs;

use inarow::{
    Kind,
    notation::{Records, Setup},
};
use serde_json::{Value, json};

use super::{answer, command, finish, run};

/// X's only block, g7, makes two threes.
const RENJU: &str = "h8g6f6g5f7g4h7g3g2a1";
/// X makes six with d1, and O has a four.
const SIX: &str = "a1,a3,b1,b3,c1,c3,e1,d3,f1,h8,d1";
const SGF: &str = "(;SZ[6]PB[a\\]b]PW[c]RE[B+R];B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db]C[kept];B[ff];W[eb])";

#[test]
fn check_names_the_winner() {
    for (args, winner) in [
        ("tictactoe XXX/OO./...", json!("X")),
        ("tictactoe XXX/OOO/...", Value::Null),
        ("skip XOX --maker-breaker", json!("O")),
        ("gomoku --rule caro k3k4a1k5c1k6e1k7k9k8", Value::Null),
        (&format!("gomoku {SIX}"), json!("X")),
        (&format!("gomoku {SIX} --rule Standard"), Value::Null),
        (&format!("gomoku {SIX} --rule renju --all"), json!("O")),
    ] {
        assert_eq!(answer(&format!("check {args}"))["winner"], winner, "{args}");
    }
}

#[test]
fn forbidden_points_are_drawn_and_a_foul_is_explained() {
    let before = answer(&format!("check gomoku --rule renju {RENJU}"));
    assert_eq!((&before["forbidden"], before.get("foul")), (&json!(["g7"]), None));
    let text = run(&format!("check gomoku --rule renju {RENJU}"), "").ok().out;
    assert!(text.contains(" X  !  X ") && text.contains("g7 makes two threes"), "{text}");

    let after = answer(&format!("check gomoku --rule renju {RENJU}g7"));
    assert_eq!((&after["foul"], &after["winner"]), (&json!("g7"), &json!("O")));
    let text = run(&format!("check gomoku --rule renju {RENJU}g7"), "").ok().out;
    assert!(text.ends_with("O has won by X's foul: g7 makes two threes.\n"), "{text}");

    // A diagram shows an overline, but not which stone came last.
    let drawn = answer("check gomoku --rule renju XXXXXX./OO.OO.O");
    assert_eq!((&drawn["winner"], drawn.get("foul")), (&json!("O"), None));
    assert_eq!(answer(&format!("check gomoku {RENJU}")).get("forbidden"), None);
}

#[test]
fn a_freestyle_answer_that_turns_on_six_says_so() {
    let before_six = SIX.strip_suffix(",d1").unwrap();
    for args in [
        format!("check gomoku {SIX}"),
        format!("solve gomoku {before_six}"),
        format!("review gomoku {SIX} --time-limit 0.001"),
    ] {
        assert!(answer(&args)["note"].as_str().unwrap().contains("--rule"), "{args}");
        assert!(run(&args, "").ok().out.contains("six in a row"), "{args}");
    }
    assert_eq!(answer("check gomoku a1,a3,b1,b3,c1,c3,d1,d3,e1").get("note"), None);
    assert_eq!(answer("check tictactoe XXXXXX/OO.OO. -k 5").get("note"), None);
}

#[test]
fn answers_count_columns_as_the_question_did() {
    let found = answer("solve connect4 010101 --columns-from 0 --size 4x4 --all-moves --pv");
    assert_eq!([&found["best"], &found["pv"][0], &found["moves"][3]["move"]], ["0", "0", "3"]);
    let text = run("solve connect4 010101 --columns-from 0", "").ok().out;
    assert!(text.contains("  0  1  2  3  4  5  6\n") && text.contains("column 0"), "{text}");
    let review = answer("review connect4 0101012 --columns-from 0 --size 4x4 --time-limit 60");
    assert_eq!(review["mistakes"].as_array().unwrap().last().unwrap()["better"], "0");
}

#[test]
fn a_set_up_is_solved_for_the_side_given() {
    let found = answer("solve tictactoe XX./O../... --to-move X");
    assert_eq!((&found["to_move"], &found["best"]), (&json!("X"), &json!("c3")));
    let review = answer("review tictactoe c3 --start XX./O../... --to-move X");
    assert_eq!(review["position"], "XX./O../..., X to move: c3");
}

#[test]
fn each_game_of_a_file_is_answered_under_its_own_rule() {
    let moves = SIX.replace(',', " ");
    let file =
        format!("[Black \"a\"]\n[GameType \"61,15\"]\n{moves} e3 0-1\n1. h8 h8 *\n{moves} *\n");
    let ran = run("check gomoku --file - --format json", &file);
    let [first, second, third] = ran.json().try_into().unwrap();
    assert_eq!(
        (&first["position"], &first["winner"]),
        (&json!(format!("{moves} e3")), &json!("O"))
    );
    let about = &first["record"];
    assert_eq!([&about["game"]["rule"], &about["black"], &about["result"]], ["standard", "a", "O"]);
    assert!(second["error"].as_str().unwrap().starts_with("game 2, line 4: move 2"));
    assert_eq!(
        (&third["winner"], &third["record"]["number"], ran.code),
        (&json!("X"), &json!(3), 1)
    );
    assert!(run("check gomoku --file -", &file).out.starts_with("Game 1, a (X) against ? (O): "));

    // An answer is itself a position, under the same rule.
    let again = run("check gomoku --file - --format json", first.to_string()).ok().json();
    assert_eq!(again[0]["winner"], "O");
}

#[test]
fn a_record_is_known_by_its_extension_and_a_name_is_not_moves() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.SGF", "games"] {
        fs::write(folder.path().join(name), format!("A title\n{SGF}")).unwrap();
    }
    let run = |args: &str| finish(command(args).current_dir(&folder), b"");
    for args in ["--file a.SGF", "--file games --from sgf"] {
        assert_eq!(run(&format!("solve gomoku {args} --format json")).ok().json()[0]["plies"], 0);
    }
    for args in ["review gomoku a.SGF", "review gomoku games", "review gomoku absent.psq"] {
        let ran = run(args);
        assert!(ran.code == 1 && ran.err.contains("--file"), "{ran:?}");
    }
    assert_eq!(run("check connect4 --file a.SGF").code, 2);
}

#[test]
fn a_review_blames_no_move_of_a_set_opening() {
    // White leaves a four open with move 8, and Black misses the five with move 9.
    let faults = |ms: u32| {
        let opening = ["1,1", "1,6", "2,1", "2,6", "3,1", "6,5", "4,1", "6,3"];
        let opening = opening.map(|point| format!("{point},{ms}\n")).concat();
        let psq = format!("Piskvorky 6x6, 11:11, 0\n{opening}3,4,900\n5,1,800\n");
        let review = run("review gomoku --file - --format json", &psq).ok().json().remove(0);
        let mistakes = review["mistakes"].as_array().unwrap().iter();
        let numbers = mistakes.map(|mistake| mistake["number"].as_u64().unwrap());
        (review["preset"].as_u64().unwrap(), numbers.filter(|&n| n >= 8).collect::<Vec<_>>())
    };
    assert_eq!(faults(500), (0, vec![8, 9]));
    assert_eq!(faults(0), (8, vec![9]));
}

#[test]
fn a_review_is_written_as_sgf() {
    let written = run("review gomoku --file - --format sgf --time-limit 0.2", SGF).ok().out;
    let setup = Setup::new(Kind::Gomoku);
    let [game] = Records::new(&setup, None, None, written.as_bytes())
        .unwrap()
        .collect::<Vec<_>>()
        .try_into()
        .unwrap();
    assert_eq!(game.unwrap().main_line(), &setup.record(SGF).unwrap());
    for part in [
        "PB[a\\]b]",
        "C[kept",
        ";B[ff]C[Black threw away the win with f1",
        "(;B[ea]C[Better: Black wins in 1 ply.])",
    ] {
        assert!(written.contains(part), "{part} in {written}");
    }
    assert_eq!(run("review connect4 44 --format sgf", "").code, 2);
}

#[test]
fn review_takes_a_file_of_move_lists() {
    let ran = run(
        "review tictactoe --file - --format json --time-limit 60",
        "b2 b3\nX../.../...\nb2 a1\n",
    );
    let [lost, refused, sound] = ran.json().try_into().unwrap();
    assert_eq!((&lost["mistakes"][0]["move"], &sound["mistakes"]), (&json!("b3"), &json!([])));
    assert!(refused["error"].is_string() && ran.err.contains("line 2: a diagram"), "{ran:?}");
}

#[test]
fn text_that_does_not_decode_is_reported_and_never_written() {
    let file = include_bytes!("../notation/data/no-charset.sgf");
    let ran = run("check gomoku --file - --format json", file);
    assert!(ran.code == 0 && ran.err.contains("not UTF-8; --encoding"), "{ran:?}");
    assert_eq!(ran.json()[0]["position"], "h8");
    let review = "review gomoku --file - --format sgf --time-limit 0";
    let ran = run(review, file);
    assert!(ran.code == 1 && ran.out.is_empty() && ran.err.contains("--encoding"), "{ran:?}");
    assert!(run(&format!("{review} --encoding latin1"), file).ok().out.contains("PB[Weiß]"));
}

#[test]
fn every_form_of_answer_says_which_rule_is_assumed() {
    for args in [
        "check",
        "solve --time-limit 0",
        "review --time-limit 0 --format sgf",
        "check --format json",
    ] {
        let ask = |more| run(&format!("{args} gomoku (;GM[5]EV[kept];B[hh]){more}"), "").ok().out;
        assert!(
            ask("").contains("renju is assumed") && !ask(" --rule renju").contains("assumed"),
            "{args}"
        );
        assert!(ask("").contains("EV[kept]") || !args.ends_with("sgf"));
    }
}

#[test]
fn the_orders_of_independent_fours_are_not_searched_apart() {
    for position in [
        "--rule renju N9H9H8J9I8I7L8K7N6G6J5K6L5L6N5L4J4G2",
        "c8e10j9e9g11m14i11h11n13b5i7k14m3b7i4g13l8b6n6m4k5h12g4e2k12j4e11c5f5n4h7f9",
    ] {
        let found = answer(&format!("solve gomoku --by fours {position}"));
        assert!(found["value"] == "win" && found["nodes"].as_u64() < Some(20_000), "{found}");
    }
}
