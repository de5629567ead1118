//! Proofs of false claims, each of which only one check stands in the way of.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use inarow::proof::{Theorem, VerifyError, verify};

pub fn check(text: &str) -> Result<Theorem, VerifyError> {
    let mut file = GzEncoder::new(Vec::new(), Compression::fast());
    file.write_all(text.as_bytes()).unwrap();
    verify(file.finish().unwrap().as_slice())
}

/// A proof about a custom game, with `records` separated by spaces.
fn custom(lines: &str, maker_breaker: bool, position: &str, value: &str, records: &str) -> String {
    let width = position.len();
    let game = format!(
        r#"{{"kind":"custom","width":{width},"height":1,"k":2,"first":"X","maker_breaker":{maker_breaker},"lines":{lines}}}"#
    );
    let header = format!(
        r#"{{"format":"inarow-proof","version":1,"game":{game},"position":"{position}","value":"{value}"}}"#
    );
    [header.as_str()].into_iter().chain(records.split_whitespace()).collect::<Vec<_>>().join("\n")
}

/// X takes cell 1, and then whichever of 0 and 2 is left. The manual shows this proof.
const FORK: &str = r#"
    {"step":{"board":"0P0","rule":{"cases":{"cases":[]}}}}
    {"step":{"board":"000","rule":{"move":[1,{"step":0}]}}}
    {"root":{"step":1}}"#;
const LINES: &str = "[[0,1],[1,2]]";

#[test]
fn a_proof_written_by_hand_verifies() {
    let text = custom(LINES, false, "...", "win", FORK);
    assert_eq!(check(&text).unwrap().steps, 2);
    assert_eq!(check(&(text.replace('\n', "\r\n") + "\r\n")).unwrap().steps, 2);
}

#[test]
fn each_forgery_is_refused_for_its_own_reason() {
    let fork_anywhere = FORK.replace("0P0", "0P0.").replace("000", "000.");
    let pass = r#"{"step":{"board":"---","rule":{"cases":{"cases":[]}}}} {"root":{"step":0}}"#;
    let potential = r#"{"step":{"board":"000","rule":"potential"}} {"root":{"step":0}}"#;
    let circle = r#"{"step":{"board":"000","rule":{"move":[1,{"step":0}]}}} {"root":{"step":0}}"#;
    for (text, reason) in [
        (
            custom(LINES, true, "...", "loss", r#"{"root":{"pairs":[[0,1],[1,2]]}}"#),
            "two free cells",
        ),
        (custom(LINES, true, "...", "loss", r#"{"root":{"pairs":[[1,1]]}}"#), "two free cells"),
        (custom(LINES, true, "...", "loss", r#"{"root":{"pairs":[[0,1]]}}"#), "not decided"),
        (custom(LINES, true, "...", "loss", potential), "too high"),
        (
            custom("[[0,1]]", false, "...", "win", r#"{"root":{"pairs":[[0,1]]}}"#),
            "cannot prove a win",
        ),
        (custom("[[0,1,2]]", false, "X..", "loss", potential), "cannot prove a win"),
        (custom("[[0,1]]", false, "...", "win", FORK), "nothing answers"),
        (custom("[[0,1]]", false, "X..", "loss", pass), "nothing answers a pass"),
        (custom("[[0,1]]", false, "...", "win", circle), "no earlier step"),
        (custom(LINES, false, "...", "loss", FORK), "wrong player's turn"),
        (custom(LINES, false, "...X", "loss", &fork_anywhere), "wrong player's turn"),
        (custom(LINES, false, "O..X", "loss", &fork_anywhere), "wrong player's turn"),
        (custom(LINES, false, ".O.X", "win", &fork_anywhere), "easier board"),
        (custom("[]", true, "...", "draw", r#"{"root":{}} {"root":{}}"#), "no draw"),
        (custom("[[0,1]]", false, "XXO", "win", ""), "another result"),
        (custom(LINES, false, "X..", "draw", r#"{"root":{"pairs":[[1,2]]}}"#), "not decided"),
        (custom("[]", false, "...", "draw", r#"{"root":{}}"#), "ends too soon"),
    ] {
        let error = check(&text).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}, for {text}");
    }
}

#[test]
fn a_later_version_is_named() {
    let error = check(r#"{"format":"inarow-proof","version":6,"anything":"else"}"#).unwrap_err();
    assert!(matches!(error, VerifyError::Version { found: 6 }));
}

#[test]
fn an_unknown_field_is_refused_wherever_it_stands() {
    let text = custom(LINES, false, "...", "win", FORK);
    let places: Vec<usize> = text.match_indices('{').map(|(at, _)| at + 1).collect();
    assert_eq!(places.len(), 12);
    for at in places {
        let forged = format!(r#"{}"exact":true,{}"#, &text[..at], &text[at..]);
        assert!(check(&forged).is_err(), "{forged}");
    }
}

#[test]
fn a_claim_under_another_rule_is_not_checked_as_freestyle() {
    let claim = |version, rule| {
        let game = format!(
            r#"{{"kind":"gomoku","width":6,"height":1,"k":5,"first":"X","maker_breaker":false,"rule":"{rule}"}}"#
        );
        check(&format!(
            r#"{{"format":"inarow-proof","version":{version},"game":{game},"position":"XXXX.X","to_move":"X","value":"win"}}
            {{"step":{{"board":"PPPP0P","rule":{{"move":[4,{{}}]}}}}}}
            {{"root":{{"step":0}}}}"#
        ))
    };
    assert_eq!(claim(2, "freestyle").unwrap().steps, 1);
    assert!(claim(1, "freestyle").unwrap_err().to_string().contains("a later version"));
    assert!(claim(2, "standard").unwrap_err().to_string().contains("sound"));
}

#[test]
fn a_step_that_asks_for_much_work_is_refused_without_it() {
    let game = r#"{"kind":"skip","width":512,"height":1,"k":3,"first":"X","maker_breaker":true}"#;
    let (empty, core) = (".".repeat(512), "0".repeat(512));
    let header = format!(
        r#"{{"format":"inarow-proof","version":1,"game":{game},"position":"{empty}","value":"loss"}}"#
    );
    let cases = vec![r#"[0,{}]"#; 2000].join(",");
    for (rule, reason) in [
        (r#""potential""#.into(), "the potential is too high"),
        (format!(r#"{{"cases":{{"cases":[{cases}]}}}}"#), "repeats moves"),
    ] {
        let text = format!("{header}\n{{\"step\":{{\"board\":\"{core}\",\"rule\":{rule}}}}}");
        assert!(check(&text).unwrap_err().to_string().contains(reason), "{reason}");
    }
}

/// A claim that X wins a row of gomoku, with X to move. `plays` are separated by spaces.
fn row(rule: &str, position: &str, plays: &str) -> Result<Theorem, VerifyError> {
    let (width, height) =
        (position.find('/').unwrap_or(position.len()), position.split('/').count());
    let game = format!(
        r#"{{"kind":"gomoku","width":{width},"height":{height},"k":5,"first":"X","maker_breaker":false,"rule":"{rule}"}}"#
    );
    let plays: String =
        plays.split_whitespace().map(|play| format!("{{\"play\":{play}}}\n")).collect();
    check(&format!(
        r#"{{"format":"inarow-proof","version":4,"game":{game},"position":"{position}","to_move":"X","value":"win"}}
        {plays}"end""#
    ))
}

/// X makes an open four on cell 4. The manual shows this proof.
const OPEN_FOUR: &str = r#"
    {"cell":0,"own":[1,2,3,4],"uses":2}
    {"cell":4,"cases":[[[0],[0,1]]],"rest":[0,0]}"#;

#[test]
fn plays_under_freestyle_must_allow_for_every_reply() {
    assert_eq!(row("freestyle", ".XXX..", OPEN_FOUR).unwrap().steps, 2);
    assert!(row("freestyle", ".XXX../OOO...", OPEN_FOUR).is_ok());
    for (position, from, to, reason) in [
        (".XXX.O", "", "", "does not meet the terms"),
        ("..XX..", "", "", "does not meet the terms"),
        (".XXX../OOOO..", "", "", "does not meet the terms"),
        (".XXX.O", r#""cases":[[[0],[0,1]]],"#, "", "needs that cell"),
        (".XXX.O", r#""cases":[[[0],[0,1]]],"#, r#""own":[0],"#, "does not meet the terms"),
        (".XXX.O", r#""cases":[[[0],[0,1]]],"#, r#""theirs":[0],"#, "does not meet the terms"),
        (".XXX.O", "[0,1]", "[0,0]", "needs that cell"),
        ("..XX..", "[1,2,3,4]", "[2,3,4]", "must make five"),
        (".XXX..", "[0,1]", "[0,4]", "no such symmetry"),
        (".XXX..", "[0,1]", "[1,0]", "cites no play with a move"),
        (".XXX..", "[[0],", "[[6],", "off the board"),
        (".XXXX.", r#""cell":4,"#, "", "wrong player's turn"),
    ] {
        let error = row("freestyle", position, &OPEN_FOUR.replacen(from, to, 1)).unwrap_err();
        assert!(error.to_string().contains(reason), "{position} {to}: {error}");
    }
}

#[test]
fn plays_under_other_rules_are_judged_by_those_rules() {
    for (position, cell, [wins, fails]) in [
        // Six in a row.
        ("XXXX.X", 4, ["caro6", "standard"]),
        // A stone on one end of the four blocks the five on its other end.
        (".XXX..O", 4, ["standard", "caro"]),
        // Two fours on a line.
        ("X.X.X.X", 3, ["standard", "renju"]),
    ] {
        let play = format!(r#"{{"cell":{cell}}}"#);
        assert!(row(wins, position, &play).is_ok(), "{position}");
        assert!(row(fails, position, &play).unwrap_err().to_string().contains("falls short"));
    }
}

#[test]
fn a_foul_must_be_one() {
    let claim = |position: &str, foul: usize| {
        let game = r#"{"kind":"gomoku","width":7,"height":7,"k":5,"first":"X","maker_breaker":false,"rule":"renju"}"#;
        let rest = format!(r#""position":"{position}","to_move":"O","foul":{foul},"value":"win""#);
        check(&format!(r#"{{"format":"inarow-proof","version":5,"game":{game},{rest}}}"#))
    };
    let two_threes = "O....../...X.../...X.../.XXX.../......./......./.....OO";
    assert!(claim(two_threes, 24).unwrap().position.foul().is_some());
    for (foul, reason) in
        [(23, "no foul"), (0, "no stone of X"), (1, "no stone of X"), (99, "no stone")]
    {
        assert!(claim(two_threes, foul).unwrap_err().to_string().contains(reason), "{foul}");
    }
}
