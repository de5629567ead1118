use std::io::{self, BufReader, Read, Write};

use inarow::{
    Player,
    exercises::tictactoe::{self, Console, Error},
};

pub const SAMPLE_INPUT: &str = "2 2\n12 2\n1 1\n";
pub const SAMPLE_OUTPUT: &str = "\
.---.---.---.
|   |   |   |
.---.---.---.
|   |   |   |
.---.---.---.
|   |   |   |
.---.---.---.
O MOVE
.---.---.---.
|   |   |   |
.---.---.---.
|   | O |   |
.---.---.---.
|   |   |   |
.---.---.---.
X MOVE
INVALID POSITION
.---.---.---.
| X |   |   |
.---.---.---.
|   | O |   |
.---.---.---.
|   |   |   |
.---.---.---.
O MOVE
";
pub const O_WINS: &str = "1 1\n2 1\n1 2\n2 2\n1 3\n";

fn run(input: impl Read) -> (Result<Option<Player>, Error>, String) {
    let mut output = Vec::new();
    let result = tictactoe::play(BufReader::new(input), &mut output);
    (result, String::from_utf8(output).unwrap())
}

fn output(input: impl AsRef<[u8]>) -> String {
    run(input.as_ref()).1
}

#[test]
fn the_sample_run_matches_byte_for_byte() {
    let (result, output) = run(SAMPLE_INPUT.as_bytes());
    assert_eq!(output, SAMPLE_OUTPUT);
    assert!(matches!(result, Err(Error::InputEnded(Player::O))));
}

#[test]
fn a_move_is_row_then_column_with_any_blanks() {
    let expected = output("1 2\n");
    assert_eq!(expected.lines().nth(9), Some("|   | O |   |"));
    for line in ["1    2\n", "1\t2\n", "1 \t 2\n", " 1 2\n", "\t 1 2 \t\r\n", "1 2\r\n", "1 2"] {
        assert_eq!(output(line), expected, "{line:?}");
    }
}

#[test]
fn an_invalid_line_repeats_neither_board_nor_prompt() {
    let examples = ["2", "12 2", "1 2 xy", "abdsaf"];
    let by_rule = ["", " \t", "12", "0 1", "2 0", "4 1", "-1 2", "1,2", "1 2 3", "0x1 2"];
    let others = ["18446744073709551617 2", "+1 2", "01 2", "1\r2", " 1 2 \r x", " 1 2 \r\r"];
    let text = examples.iter().chain(&by_rule).chain(&others).map(|line| line.as_bytes());
    for line in text.chain([&b"\xff\xfe"[..], b"1 2\xff", b"1\x002"]) {
        let expected = output("3 3\n").replacen("O MOVE\n", "O MOVE\nINVALID POSITION\n", 1);
        assert_eq!(output([line, b"\n3 3\n"].concat()), expected, "{}", line.escape_ascii());
    }
}

#[test]
fn only_the_first_line_may_have_a_byte_order_mark() {
    assert_eq!(output("\u{feff} 2 2 \r\n\u{feff}3 3\n1 1\n"), SAMPLE_OUTPUT);
}

#[test]
fn a_taken_cell_is_invalid() {
    assert_eq!(output("2 2\n2 2\n1 1\n"), SAMPLE_OUTPUT);
}

#[test]
fn a_game_ends_with_its_result_and_no_board() {
    for (input, winner, ending) in [
        (O_WINS, Some(Player::O), "O MOVE\nO WINS\n"),
        ("1 1\n1 3\n1 2\n2 2\n3 3\n3 1\n", Some(Player::X), "X MOVE\nX WINS\n"),
        ("1 1\n1 2\n1 3\n2 2\n2 1\n2 3\n3 2\n3 1\n3 3\n", None, "O MOVE\nDRAW\n"),
        ("1 1\n1 2\n1 3\n2 1\n2 3\n2 2\n3 2\n3 1\n3 3\n", Some(Player::O), "O MOVE\nO WINS\n"),
    ] {
        let (result, output) = run(input.as_bytes());
        assert_eq!(result.unwrap(), winner);
        assert!(output.ends_with(ending), "{output}");
        assert_eq!(output.lines().count(), 8 * input.lines().count() + 1);
    }
}

#[test]
fn the_final_board_comes_just_before_the_result() {
    let mut shown = Vec::new();
    Console::new().final_board(true).play(O_WINS.as_bytes(), &mut shown).unwrap();
    let ending = ["", "| O | O | O |\n", "| X | X |   |\n", "|   |   |   |\n", "O WINS\n"];
    let expected = output(O_WINS).replace("O WINS\n", &ending.join(".---.---.---.\n"));
    assert_eq!(String::from_utf8(shown).unwrap(), expected);
}

#[test]
fn input_after_the_game_is_left_unread() {
    let text = format!("{O_WINS}3 3\n");
    let mut input = text.as_bytes();
    tictactoe::play(&mut input, io::sink()).unwrap();
    assert_eq!(input, b"3 3\n");
}

#[test]
fn a_line_may_be_of_any_length() {
    let long = |byte| io::repeat(byte).take(5_000_000);
    assert_eq!(run(b"1".chain(long(b' ')).chain(&b"2\n"[..])).1, output("1 2\n"));
    assert_eq!(run(long(b'1').chain(&b" 2\n1 1\n"[..])).1, output("x\n1 1\n"));
}

#[test]
fn output_is_flushed_before_each_read() {
    #[derive(Default)]
    struct Flushes(usize, Vec<usize>);
    impl Write for Flushes {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.iter().filter(|&&byte| byte == b'\n').count();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            self.1.push(self.0);
            Ok(())
        }
    }
    let mut lines = Flushes::default();
    tictactoe::play(SAMPLE_INPUT.as_bytes(), &mut lines).unwrap_err();
    assert_eq!(lines.1, [8, 16, 17, 25]);
}
