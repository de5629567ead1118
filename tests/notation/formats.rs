//! The files of other programs: RenLib, RenjuNet, Yixin-Board, Piskvork and Kaggle.

use inarow::{
    Kind, Player,
    notation::{Columns, GameRecord, GameResult, Library, RecordFormat, Records, Setup},
    opening::OpeningRule,
    rules::Rule,
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

const HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

fn games(format: Option<RecordFormat>, file: &[u8]) -> Vec<Result<GameRecord, String>> {
    let games = Records::new(&Setup::new(Kind::Gomoku), format, None, file).unwrap();
    games.map(|game| game.map_err(|error| error.to_string())).collect()
}

fn game(file: &[u8]) -> GameRecord {
    let [game] = games(None, file).try_into().unwrap();
    game.unwrap()
}

fn moves(game: &GameRecord) -> String {
    game.main_line().text(Columns::default())
}

fn library(games: &[&str]) -> Vec<u8> {
    let mut library = Library::default();
    games.iter().for_each(|text| library.add(&game(text.as_bytes())).unwrap());
    library.to_bytes(None).unwrap()
}

#[test]
fn a_library_keeps_its_variations_comments_labels_and_marks() {
    // The root; h8 with a comment; h9 with a label and a sibling; a pass and a15; a marked i9; and a
    // label alone on o1.
    let nodes: &[u8] =
        b"\0\0\x78\x08one\x08two\0\x68\x81\0\x01A\0\0\0\x01\x40\x69\xd0\xef\x43\0\x01bc\0\0";
    let read = game(&[HEADER, nodes].concat());
    let sgf = read.to_sgf().unwrap().replace('\n', " ");
    assert!(
        sgf.trim_end()
            .ends_with(";B[hh]LB[hg:A][oo:bc]C[one two] (;W[hg] ;B[] ;W[aa]) (;W[ig]HO[1]))"),
        "{sgf}"
    );
    assert_eq!(read.main_line().end.game().rule(), Rule::Renju);
    assert_eq!(library(&[&read.to_sgf().unwrap()]), [HEADER, nodes].concat());

    let cut = &games(None, &[HEADER, &nodes[..18]].concat())[0];
    assert!(cut.as_ref().unwrap_err().contains("cut short at byte 38"), "{cut:?}");
}

#[test]
fn games_merge_into_one_library_and_a_set_up_becomes_moves() {
    let merged =
        library(&["(;PB[one]RE[B+];B[hh];W[hg])", "(;;B[hh];W[ig])", "(;AB[aa][bb];W[cc])"]);
    let outline = game(&merged).outline();
    let lines: Vec<String> = outline.ends().map(|end| outline.line(end).join(" ")).collect();
    assert_eq!(lines[..2], ["h8 h9", "h8 i9"]);
    assert!(lines[2].starts_with("b14 pass:X:") && lines[2].ends_with(" a15 c13"), "{lines:?}");
    assert!(game(&merged).to_sgf().unwrap().contains(";W[hg]C[one, B+]"));
    let large = game(b"(;SZ[19];B[aa])");
    assert!(Library::default().add(&large).unwrap_err().to_string().contains("15x15"));
}

#[test]
fn a_library_whose_main_line_goes_on_past_a_five_still_opens() {
    let points = [0x01, 0x11, 0x02, 0x12, 0x03, 0x13, 0x04, 0x14, 0x05].map(|point| [point, 0]);
    let read = game(&[HEADER, points.as_flattened(), &[0x15, 0x40]].concat());
    assert_eq!((read.main_line().moves.len(), read.outline().cut), (9, 1));
}

#[test]
fn renjunets_games_take_their_names_and_rules_from_its_tables() {
    let file = br#"<?xml version="1.0"?>
<database>
<countries><country id="1" name="Nowhere"/></countries>
<rules><rule id="1" name="Soosyrv-8"><info>text</info></rule><rule id="2" name="Gomoku - Swap 2"/><rule id="3" name="Classic"/></rules>
<games>
<game id="7" rule="1" black="1" white="2" bresult="0.5" alt="g7" tournament="4"><move>h8 h9 h6 h10 i9</move></game>
<game id="8" rule="2" black="2" white="9" bresult="0"><move>h8 z9</move></game>
<game id="9" rule="2" black="2" white="9" bresult="0"><move>a1 b2 c3</move><info>a &amp; b</info></game>
<game id="10" rule="3"><move/></game>
</games>
<players><player id="1" name="A" surname="One"/><player id="2" name="B &amp; C" surname="Two"/></players>
<tournaments><tournament id="4" name="Open" start="2020-01-02"/></tournaments>
</database>"#;
    let [Ok(first), Err(bad), Ok(third), Ok(last)] = &games(None, file)[..] else {
        panic!("{:?}", games(None, file))
    };
    assert_eq!(Player::BOTH.map(|side| first.player(side).unwrap()), ["A One", "B & C Two"]);
    assert_eq!(
        (first.result(), first.property("EV")),
        (Some(GameResult::Draw), Some("Open".into()))
    );
    assert!(first.to_sgf().unwrap().contains("[alt:g7]"));
    assert!(bad.starts_with("game 2, line 7: \"z9\""), "{bad}");
    assert_eq!(third.property("GC").unwrap(), "a & b");
    let rules = [first, third, last]
        .map(GameRecord::main_line)
        .map(|line| (line.end.game().rule(), line.opening_rule));
    assert_eq!(
        rules,
        [
            (Rule::Renju, Some(OpeningRule::Soosyrv8)),
            (Rule::Standard, Some(OpeningRule::Swap2)),
            (Rule::Renju, None)
        ]
    );
    let broken = games(None, b"<database>\n<games>\n<game></games>");
    assert!(
        matches!(&broken[..], [Err(cause)] if cause.contains("line 3: it is not RenjuNet's XML")),
        "{broken:?}"
    );
}

#[test]
fn points_as_numbers_count_from_each_formats_own_origin() {
    use RecordFormat::*;
    for (format, file, wanted) in [
        (None, &b"15\r\n15\r\n2\r\n7 7\r\n0 2\r\n"[..], "h8 c15"),
        (Some(Yixin), &[2, 112, 30], "h8 c15"),
        // Piskvork's older records count from 0, unlike its psq.
        (None, b"one\ntwo\n0,0,31\n19,1,15\n0\n", "a20 t19"),
        (None, b"0,0, 1,-2\n", "h8 i10"),
        (Some(Offsets), b"\"1,2\"", "i6"),
        (Some(Xy0), b"1, 1\n(2,3)", "b14 c12"),
        (Some(Xy1), b"1;1\n2;3", "a15 b13"),
    ] {
        assert_eq!(moves(games(format, file)[0].as_ref().unwrap()), wanted);
    }
    for (format, file, cause) in [
        (Yixin, &b"15\n15\n3\n7 7\n"[..], "but has 1"),
        (Yixin, &[1, 225], "\"225\" is not a point"),
        (Xy1, b"1,1\n0,4", "line 2: \"0,4\" is not a point"),
    ] {
        let found = games(Some(format), file).remove(0).unwrap_err();
        assert!(found.contains(cause), "{found}");
    }
}

#[test]
fn a_set_opening_is_known_by_its_times_or_its_comments() {
    for (times, preset) in [
        (&[0, 0, 0, 900, 0, 70, 0][..], 3),
        (&[4, 1, 0, 44, 756], 3),
        (&[800, 0, 0, 900], 0),
        (&[0, 0, 0, 0], 0),
        // Quick players, and one tick of a coarse clock.
        (&[0, 0, 0, 16, 0, 0, 0, 0], 0),
    ] {
        let lines: String = (1..).zip(times).map(|(x, ms)| format!("{x},1,{ms}\n")).collect();
        let read = game(format!("Piskvorky 15x15, 11:11, 0\n{lines}").as_bytes());
        assert_eq!(read.main_line().preset, preset, "{times:?}");
        assert_eq!(game(read.to_sgf().unwrap().as_bytes()).main_line().preset, preset);
    }
    let sgf = b"(;GM[4]SZ[15];B[aa]C[opening move];W[ab]C[opening move];B[hh]C[0ms];W[hi]C[98ms])";
    assert_eq!(game(sgf).main_line().preset, 2);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_read_or_refused(bytes in vec(prop_oneof![any::<u8>(), 0..4u8, b'0'..=b'9', Just(b','), Just(b'\n')], 0..60)) {
        for &format in RecordFormat::ALL {
            let file = if format == RecordFormat::RenLib { [HEADER, &bytes].concat() } else { bytes.clone() };
            let read = games(Some(format), &file);
            prop_assert!((1..=60).contains(&read.len()));
            for game in read.into_iter().flatten().filter(|game| game.undecoded().is_none()) {
                let again = Setup::new(Kind::Gomoku).game_record(&game.to_sgf().unwrap()).unwrap();
                prop_assert!(again.is_ok() || format == RecordFormat::RenLib);
            }
        }
    }
}
