//! Forced wins, `analyse`, and the reasons that a review and `play` give.

use inarow::{
    Game, Kind, Player, Query, Solver,
    notation::{Columns, Setup},
    proof::Prover,
    rules::Rule,
};
use serde_json::{Value, json};

use super::{answer, run};
use crate::public::public;

fn moves_of(line: &Value) -> Vec<&str> {
    line["pv"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

/// Who has won once the moves of `line` follow `position`.
fn winner_after(setup: &Setup, position: &str, line: &Value) -> Option<Player> {
    let mut record = setup.record(position).unwrap();
    record.play_list(Columns::FromOne, &moves_of(line).join(" ")).unwrap();
    record.end.winner()
}

#[test]
fn each_public_puzzle_is_won_with_a_whole_line_and_a_proof() {
    let Some(puzzles) = public("gomoku/renju/puzzles.tsv") else { return };
    let rows: Vec<Vec<&str>> =
        puzzles.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 11);
    for row in rows {
        let by = if row[0].starts_with("vcf") { "fours" } else { "threats" };
        let player = if row[2] == "Black" { Player::X } else { Player::O };
        let found =
            answer(&format!("solve gomoku {} --rule renju --to-move {player} --by {by}", row[1]));
        assert_eq!(found["value"], "win", "{}", row[0]);
        let setup = Setup::new(Kind::Gomoku).with_rule(Rule::Renju).with_to_move(player);
        assert_eq!(winner_after(&setup, row[1], &found), Some(player), "{}", row[0]);
        let position = setup.position(row[1]).unwrap();
        let theorem = Prover::new(Solver::new()).prove(&position, &Query::new(), std::io::sink());
        assert_eq!(theorem.unwrap().value, inarow::search::Value::Win, "{}", row[0]);
    }
}

#[test]
fn long_wins_by_threats_take_few_nodes() {
    for moves in [
        "J11E11K11F11F10I11H10G10K9F9E8I9F8J9H8L9J8G8G7G6I7H6",
        "H11I10F8I9H8K9J8G8I7G7K7H7H6K6N6H5J4L5K4N5M4I4G3H3J3J2",
        "h10i11h9i9j9g8h8j8i7h7",
    ] {
        let found = answer(&format!("solve gomoku {moves} --weak --pv --threads 1"));
        assert!(found["nodes"].as_u64() < Some(30_000), "{found}");
        assert_eq!(winner_after(&Setup::new(Kind::Gomoku), moves, &found), Some(Player::X));
    }
}

#[test]
fn a_search_by_threats_says_when_there_is_no_such_win() {
    // Two open twos make a double three, but no four.
    let moves = "h8,a1,i8,a15,j9,o1,j10,o15";
    let by_fours = answer(&format!("solve gomoku {moves} --by fours"));
    assert_eq!((&by_fours["value"], &by_fours["exhausted"]), (&json!("unknown"), &json!(true)));
    let by_threats = answer(&format!("solve gomoku {moves} --by Threats"));
    assert_eq!((&by_threats["value"], by_threats.get("exhausted")), (&json!("win"), None));
    assert!(run("solve gomoku h8 --by threats", "").ok().out.contains("has no such win"));
    assert_eq!(answer("solve connect4 4455 --by fours")["plies"], 3);
    assert!(run("solve connect4 --by threats", "").err.contains("only wins by fours"));
}

#[test]
fn the_loser_of_a_line_blocks() {
    let found = answer("solve connect4 4455 --pv");
    assert!(matches!(moves_of(&found)[..], ["3", "2" | "6", _] | ["6", "3" | "7", _]), "{found}");
}

#[test]
fn analyse_gives_proved_moves_with_their_ideas() {
    for (args, idea) in [
        ("connect4 4455", "double_threat"),
        ("gomoku h8,g8,i8,a1,j8,a15,k9,o1,k10,o15", "four_three"),
        ("gomoku h8g6f6g5f7g4h7g3g2a1 --rule renju", "forbidden_block"),
    ] {
        let found = answer(&format!("analyse {args} --top 1 --time-limit 60"));
        let [best] = &found["moves"].as_array().unwrap()[..] else { panic!("{found}") };
        assert_eq!(
            (&best["proved"], &best["idea"]["name"]),
            (&json!(true), &json!(idea)),
            "{best}"
        );
        assert_eq!(best["estimate"], f64::from(best["value"] == "win"));
    }
    assert_eq!(answer("analyse tictactoe XXX/OO./...")["moves"], json!([]));
    assert_eq!(run("analyse tictactoe --top 0", "").code, 2);
}

#[test]
fn where_nothing_is_proved_analyse_gives_estimates_and_no_value() {
    for (args, game) in [
        ("gomoku h13i13j13h12g10i12", Game::gomoku(15, 15, 5)),
        ("connect4 55 --size 9x9", Game::connect4(9, 9, 4)),
    ] {
        let found = answer(&format!("analyse {args} --time-limit 0.1"));
        let (moves, setup) = (found["moves"].as_array().unwrap(), Setup::from(&game.unwrap()));
        let estimates: Vec<f64> = moves.iter().map(|m| m["estimate"].as_f64().unwrap()).collect();
        assert!(moves.len() == 3 && estimates.is_sorted_by(|a, b| a >= b), "{found}");
        assert!(estimates[0] < 1.0 && estimates[2] > 0.0, "{found}");
        for advice in moves {
            assert_eq!((&advice["proved"], &advice["value"]), (&json!(false), &json!("unknown")));
            assert_eq!(advice["move"], advice["pv"][0]);
            winner_after(&setup, found["position"].as_str().unwrap(), advice);
        }
    }
    let text = run("analyse gomoku h8i9 --time-limit 0", "").ok().out;
    assert_eq!(text.matches("an estimate, not proved").count(), 3, "{text}");
}

#[test]
fn a_review_gives_the_punishment_and_the_missed_line() {
    let found = answer("review tictactoe b2 b3 --time-limit 60");
    let (mistake, setup) = (&found["mistakes"][0], Setup::new(Kind::TicTacToe));
    assert_eq!(winner_after(&setup, "b2", &mistake["punishment"]), Some(Player::O));
    assert_eq!(mistake["punishment"]["idea"]["name"], "double_threat");
    assert_eq!(
        (&mistake["missed"]["value"], moves_of(&mistake["missed"]).len()),
        (&json!("draw"), 8)
    );
}

#[test]
fn a_review_charts_the_estimate_and_marks_a_mistake_as_resting_on_it() {
    let args = "review gomoku a1 h8 --rule standard --time-limit 0.02";
    let found = answer(args);
    let mistake = &found["mistakes"][0];
    assert_eq!((&mistake["move"], &mistake["proved"]), (&json!("a1"), &json!(false)));
    for position in found["positions"].as_array().unwrap() {
        assert_eq!(position["estimate"].is_f64(), position["value"] == "unknown", "{found}");
    }
    let text = run(args, "").ok().out;
    assert!(
        text.contains("a bar is Black's estimate") && text.contains("the estimate fell"),
        "{text}"
    );
}

#[test]
fn a_review_says_first_that_the_loser_never_got_over_the_opening() {
    let summary = |moves: &str| {
        let found = answer(&format!("review gomoku {moves} --rule standard --time-limit 0.03"));
        found["summary"].as_str().unwrap().to_owned()
    };
    let beaten = summary("a1 h8 o1 white i9 g7 i8 i7 j8");
    assert!(beaten.starts_with("Black came out of the opening behind (estimate: "), "{beaten}");
    // Here White wastes three moves, and Black then overlooks a four.
    let recovered = summary("a1 h8 o1 white a15 i9 o15 j9 h1 i10 i8 i11 j8 c4 g8 c12 k8");
    assert!(recovered.starts_with("Black lost the game with move "), "{recovered}");
}

#[test]
fn an_opening_that_leaves_a_proved_loss_is_not_called_an_estimate() {
    let moves = "h8 a1 i8 +2 a15 j8 white g8 k8 l8 j9 a3 j7 a5 j10 a7 j11";
    let found = answer(&format!("review gomoku {moves} --rule standard"));
    let summary = found["summary"].as_str().unwrap();
    assert!(summary.starts_with("White came out of the opening with a proved loss, "), "{summary}");
    let choice = found["opening"]["judgements"].as_array().unwrap().last().unwrap();
    let choice = choice["text"].as_str().unwrap();
    assert!(choice.contains("takes White: a mistake (a proved win for Black)."), "{choice}");
}

#[test]
fn the_usual_first_moves_give_up_little_and_their_mirror_images_are_no_better() {
    for rule in ["renju", "standard"] {
        let found = answer(&format!("review gomoku h8 i9 --rule {rule} --time-limit 0.05"));
        let losses = found["losses"].as_array().unwrap();
        assert!(losses.iter().all(|loss| loss.as_f64().unwrap() < 0.2), "{found}");
        for fault in ["mistakes", "lapses"].iter().flat_map(|list| found[list].as_array().unwrap())
        {
            assert!(["g7", "g9", "i7"].iter().all(|image| fault["better"] != *image), "{found}");
        }
    }
}

#[test]
fn a_player_who_was_lost_from_the_start_is_shown_the_missed_block() {
    let found = answer("review connect4 4147424 --time-limit 60");
    let mistake = &found["mistakes"][0];
    assert_eq!([&found["decisive"], &mistake["number"]], [6, 6]);
    assert_eq!([&mistake["fault"], &mistake["better"]], ["missed_block", "4"]);
    assert!(
        found["summary"].as_str().unwrap().starts_with("Yellow was lost from the start"),
        "{found}"
    );
    assert!(mistake["why"][0].as_str().unwrap().starts_with("Red threatened to win with column 4"));
}

#[test]
fn play_says_why() {
    let text =
        run("play tictactoe --computer none --time-limit 60", "b2\nb3\nwhy\nquit\n").ok().out;
    for part in
        ["X threw away the draw with b3", "Then O wins by", "Best now for O", "double threat"]
    {
        assert!(text.contains(part), "{part} in {text}");
    }
}
