//! The Gomocup protocol.

use std::{
    fs,
    io::{Read, Write},
    process::Stdio,
    thread,
    time::Duration,
};

use super::{command, finish, run};

/// The answers to `commands`, which semicolons separate, after a start on 15x15.
fn answers(commands: &str) -> Vec<String> {
    let input = format!("START 15;INFO timeout_turn 60;{commands};").replace(';', "\r\n");
    let lines: Vec<String> = run("gomocup", input).ok().out.lines().map(String::from).collect();
    assert_eq!(lines[0], "OK");
    lines[1..].to_vec()
}

fn points(answer: &str) -> Vec<[usize; 2]> {
    let point = |text: &str| text.split_once(',').map(|(x, y)| [x, y].map(|n| n.parse().unwrap()));
    answer.split(' ').map(|text| point(text).unwrap()).collect()
}

#[test]
fn a_board_is_taken_in_any_order() {
    let stones = ["0,0,1", "1,0,1", "2,0,1", "3,0,1", "0,5,2", "1,5,2", "2,5,2", "3,5,2"];
    for order in [stones.join(";"), stones.into_iter().rev().collect::<Vec<_>>().join(";")] {
        assert_eq!(answers(&format!("BOARD;{order};DONE")), ["4,0"]);
    }
}

#[test]
fn black_follows_the_book_however_short_the_time() {
    for (y, reply) in (0..7).map(|y| (y, format!("h{}", 15 - y))) {
        let solved = run(&format!("solve gomoku h8,{reply} --weak --format json"), "").ok().json();
        let played = answers(&format!("INFO timeout_turn 1;BOARD;7,7,1;7,{y},2;DONE"));
        let [x, y] = points(&played[0])[0];
        assert_eq!(solved[0]["best"], format!("{}{}", char::from(b'a' + x as u8), 15 - y));
    }
}

#[test]
fn the_rule_decides_whether_six_wins() {
    let board = "BOARD;0,0,1;1,0,1;2,0,1;4,0,1;5,0,1;0,5,2;1,5,2;2,5,2;3,5,2;9,9,2;DONE";
    assert_eq!(answers(board), ["3,0"]);
    assert_eq!(answers(&format!("INFO rule 1;{board}")), ["4,5"]);
}

#[test]
fn a_forbidden_block_is_not_played() {
    let stones = "7,7,1;6,9,2;5,9,1;6,10,2;5,8,1;6,11,2;7,8,1;6,12,2;6,13,1;0,14,2";
    assert_eq!(answers(&format!("BOARD;{stones};DONE")), ["6,8"]);
    let played = answers(&format!("INFO rule 4;BOARD;{stones};DONE")).remove(0);
    assert!(points(&played) != [[6, 8]] && !stones.contains(&format!("{played},")), "{played}");
}

#[test]
fn a_move_can_be_taken_back_on_any_board() {
    let lines = answers("RECTSTART 20,5;PLAY 19,4;TURN 19,4;TAKEBACK 19,4;TURN 19,4;TURN 4,19");
    assert_eq!([&lines[0], &lines[1], &lines[3]], ["OK", "19,4", "OK"]);
    assert!(lines[2].contains("taken") && lines[5].contains("off the board"), "{lines:?}");
    assert!(matches!(points(&lines[4])[..], [[..20, ..5]]));
}

#[test]
fn swap2_is_opened_and_answered() {
    assert_eq!(points(&answers("SWAP2BOARD;DONE")[0]).len(), 3);
    // Black's two stones in the middle are far the better side, and in two corners far the worse.
    assert_eq!(answers("SWAP2BOARD;7,7;0,0;8,7;DONE"), ["SWAP"]);
    assert_eq!(points(&answers("SWAP2BOARD;0,0;7,7;14,14;8,7;0,14;DONE")[0]).len(), 1);
}

#[test]
fn a_bad_command_gets_one_answer_and_changes_nothing() {
    let bad = "DANCE;TURN x;START 3;START 99;BOARD;1,1,7;2,2,1;DONE;TAKEBACK 1,1;INFO rule x;BEGIN";
    let lines = answers(&format!("{bad};INFO other x;turn 2,2"));
    let words: Vec<&str> = lines.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(words[..7], [&["UNKNOWN"][..], &["ERROR"; 6]].concat(), "{lines:?}");
    assert_eq!((lines.len(), points(&lines[7]).len()), (8, 1));
}

#[test]
fn end_is_read_during_a_search_that_has_no_limit() {
    let asked = "START 15\nINFO timeout_turn 2000000000\nINFO rule 1\nTURN 7,7\n";
    // A script still gets its move.
    let script = run("gomocup", format!("{asked}END\nABOUT\n")).ok().out;
    assert_eq!(points(script.strip_prefix("OK\n").unwrap().trim_end()).len(), 1);

    let mut brain = command("gomocup").spawn().unwrap();
    let (mut input, mut started) = (brain.stdin.take().unwrap(), [0; 3]);
    input.write_all(asked.as_bytes()).unwrap();
    brain.stdout.as_mut().unwrap().read_exact(&mut started).unwrap();
    thread::sleep(Duration::from_secs(1));
    input.write_all(b"END\n").unwrap();
    let rest = brain.wait_with_output().unwrap();
    assert_eq!((&started, rest.status.code(), rest.stdout), (b"OK\n", Some(0), vec![]));
}

#[test]
fn yixin_boards_conversation_is_answered() {
    // As that program sent it under renju: `putpos`, `block k9`, `putpos` and `searchdefend`.
    let sent = "info show_detail 1;yxshowinfo;START 15 15;INFO timeout_turn 2000000;\
        INFO timeout_match 100000000;INFO max_node 1000000000;INFO max_depth 4;\
        INFO time_increment 0;INFO caution_factor 1;INFO thread_num 1;INFO hash_size 524288;\
        INFO rule 2;start 15 15;yxboard;done;yxshowforbid;yxquerydatabaseall;done;\
        start 15 15;yxboard;5,7,1;0,0,2;6,7,1;0,2,2;7,8,1;0,4,2;7,9,1;0,6,2;done;yxshowforbid;\
        yxblock;6,10;done;yxquerydatabaseall;6,5;6,7;7,6;14,0;8,7;done;\
        start 15 15;yxboard;6,5,2;6,7,1;7,6,2;14,0,1;8,7,2;done;yxsearchdefend;yxshowforbid";
    let lines = answers(sent);
    let (messages, said): (Vec<&str>, Vec<&str>) = (lines.iter().map(String::as_str))
        .filter(|&line| line != "OK")
        .partition(|line| line.starts_with("MESSAGE"));
    let ["FORBID .", refusal, "FORBID 0707.", "9,8" | "5,4", "FORBID ."] = said[..] else {
        panic!("{said:?}")
    };
    assert!(refusal.starts_with("ERROR inarow has no database"));
    for part in ["REALTIME LOSE 0,0", "REALTIME BEST ", " 2 moves, best first", "% | i6", "% | e10"]
    {
        assert!(messages.iter().any(|line| line.contains(part)), "{part} in {messages:?}");
    }
}

/// The last answer to `commands`, with no limit but on the depth.
fn at_depth(depth: u32, commands: &str) -> String {
    let limits = format!("INFO timeout_turn 2000000000;INFO max_depth {depth}");
    answers(&format!("{limits};{commands}")).pop().unwrap()
}

#[test]
fn a_blocked_point_is_not_played_until_it_is_freed() {
    let (block, board) = (
        "yxblock;4,0;done",
        "start 15 15;board;0,0,1;0,5,2;1,0,1;1,5,2;2,0,1;2,5,2;3,0,1;3,5,2;done",
    );
    assert_eq!(at_depth(2, &format!("{block};{board}")), "4,5");
    for freed in ["yxblockreset", "yxblockundo;4,0;done"] {
        assert_eq!(at_depth(2, &format!("{block};{freed};{board}")), "4,0");
    }
}

#[test]
fn a_search_is_ended_by_stop_or_by_its_nodes() {
    for (limit, stop) in [("INFO max_node 2000", ""), ("", "yxstop")] {
        let played = at_depth(225, &format!("INFO rule 1;{limit};TURN 7,7;{stop}"));
        assert!(matches!(points(&played)[..], [[4..=10, 4..=10]]), "{played}");
    }
}

#[test]
fn a_balancing_move_is_not_the_best() {
    let board = "yxboard;7,7,1;0,0,2;7,8,1;0,14,2;done";
    let is_near = |answer: &str| points(answer)[0].iter().all(|n| (5..=10).contains(n));
    assert!(is_near(&at_depth(2, &format!("{board};yxnbest 1"))));
    assert!(!is_near(&at_depth(2, &format!("{board};yxbalanceone 0"))));
    assert_eq!(points(&at_depth(2, &format!("{board};yxbalancetwo 0"))).len(), 2);
}

#[test]
fn a_file_named_pbrain_speaks_it_unasked() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join(format!("pbrain-inarow{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(env!("CARGO_BIN_EXE_inarow"), &path).unwrap();
    let mut command = std::process::Command::new(path);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    assert!(finish(&mut command, b"ABOUT\n").ok().out.starts_with("name=\"inarow\""));
}

#[test]
fn yixin_boards_opening_steps_are_answered() {
    let said = |commands: &str| answers(commands).join(";").replace("MESSAGE ", "");
    let shape =
        |commands: &str| said(commands).replace(|c: char| c.is_ascii_digit(), "").replace("  ", "");
    assert_eq!(shape("INFO rule 1;yxswap2step1"), "SWAP MOVE;SWAP MOVE;SWAP MOVE");
    assert_eq!(said("yxboard;7,7,2;0,0,1;7,8,2;done;yxswap2step2"), "SWAP2 SWAP1 YES");
    assert_eq!(
        said("yxboard;0,0,2;7,7,1;14,14,2;7,8,1;0,14,2;done;yxswap2step3"),
        "SWAP2 SWAP2 NO"
    );

    let three = "7,7;6,7;6,8";
    assert!(said("INFO rule 2;yxsoosorvstep1").starts_with("SOOSORV MOVE1 7 7;SOOSORV MOVE2 "));
    assert_eq!(said(&format!("INFO rule 2;yxsoosorvstep2;{three};done")), "SOOSORV SWAP1 YES");
    assert_eq!(shape(&format!("INFO rule 2;yxsoosorvstep3;{three};done")).trim(), "SOOSORV MOVE");
    assert_eq!(
        said(&format!("INFO rule 2;yxsoosorvstep4 2;{three};14,0;done")),
        "SOOSORV SWAP2 NO"
    );
    let offers = shape(&format!("INFO rule 2;yxsoosorvstep5 2;{three};8,6;done"));
    assert_eq!(offers, "SOOSORV MOVE REFRESH;SOOSORV MOVE;SOOSORV MOVE;SOOSORV MOVE DONE");
    assert_eq!(
        said(&format!("INFO rule 2;yxsoosorvstep6;{three};8,6;5,9;0,0;done")),
        "SOOSORV MOVE5C 0 0"
    );
    assert!(said("yxsoosorvstep2;0,0;1,1;2,2;done").starts_with("ERROR"));
}

#[test]
fn a_forced_move_takes_none_of_the_match() {
    // If it thought, this would take hours.
    let clock = "INFO timeout_turn 2000000000;INFO timeout_match 2000000000";
    let board = "BOARD;0,5,2;1,5,2;2,5,2;3,5,2;9,9,1;12,3,1;3,12,1;DONE";
    assert_eq!(answers(&format!("{clock};{board}")), ["4,5"]);
}
