//! `inarow play` on a pseudo-terminal.

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

const ENTER_SCREEN: &str = "\x1b[?1049h";
const LEAVE_SCREEN: &str = "\x1b[?25h\x1b[?7h\x1b[?1049l";
const COLOUR: &str = "\x1b[38;";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

/// Runs the game from a shell that then says how it ended, and whether the terminal's settings are
/// as they were.
const SCRIPT: &str = r#"
stty rows 24 cols 80
before=$(stty -g)
sh -c 'echo "pid $$."; exec "$@"' sh "$@"
echo "exit $?."
[ "$(stty -g)" = "$before" ] && echo "settings restored" || echo "settings changed"
"#;

struct Game {
    terminal: PtySession,
    pid: String,
}

impl Game {
    fn start(args: &str, no_color: &str) -> Game {
        let mut command = Command::new("sh");
        command
            .args(["-c", SCRIPT, "sh", env!("CARGO_BIN_EXE_inarow"), "play"])
            .args(args.split(' '));
        command.env("TERM", "xterm").env("NO_COLOR", no_color);
        let mut terminal = spawn_command(command, Some(120_000)).unwrap();
        terminal.exp_string("pid ").unwrap();
        let pid = terminal.exp_string(".").unwrap();
        terminal.exp_string(ENTER_SCREEN).unwrap();
        Game { terminal, pid }
    }

    /// Types `keys`, waits for `expected`, and gives what came before it.
    fn press(&mut self, keys: &str, expected: &str) -> String {
        self.terminal.send(keys).unwrap();
        self.terminal.flush().unwrap();
        self.terminal.exp_string(expected).unwrap()
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.pid);
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Checks that the terminal is given back, and gives what was left on it.
    fn end(mut self, keys: &str, exit_code: i32) -> String {
        self.press(keys, LEAVE_SCREEN);
        let left = self.press("", &format!("exit {exit_code}."));
        self.press("", "settings restored");
        left
    }
}

#[test]
fn a_game_is_played_with_the_arrow_keys() {
    let mut game = Game::start("tictactoe --computer none", "");
    game.press("\r", "X to move.");
    game.press("\r", "Refused: the cell is already taken.");
    game.press(&format!("{LEFT}{LEFT}"), "Enter plays a2.");
    game.press(&format!(" {UP}{RIGHT}\r{RIGHT}\r"), "Enter plays c3.");
    game.press("u", "Taken back.");
    let screen = game.press(&format!("\r{LEFT}{DOWN}{DOWN}\r"), "O has won, with b3 b2 b1.");
    assert_eq!(screen.matches("*O*").count(), 3);
    game.press("r", "Move 2: X threw away the draw with a2");
    assert!(game.end("q", 0).contains("Moves: b2 a2 b3 c3 b1"));
}

#[test]
fn the_computer_answers_and_gives_hints() {
    let mut game = Game::start("connect4 1212 --time-limit 0.2", "");
    game.press("1", "O plays column 1.");
    game.press("h", "Hint: column ");
    game.press("u", "Taken back.");
    assert!(game.end("q", 0).contains("Moves: 1212\r\n"));
}

#[test]
fn keys_work_while_the_computer_thinks() {
    let mut game = Game::start("gomoku -k 6 --level perfect --time-limit 1000", "");
    game.press("\r", "Thinking");
    game.press("u", "Taken back.");
    game.press("\r", "Thinking");
    game.end("\x03", 0);
}

#[test]
fn signals_give_the_terminal_back() {
    for (signal, number) in [("HUP", 1), ("TERM", 15)] {
        let mut game = Game::start("connect4", "");
        game.press("", "X to move.");
        game.signal(signal);
        game.end("", 128 + number);
    }
}

#[test]
fn no_color_is_honoured() {
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let mut game = Game::start("skip X.O.X.O..... --computer none", no_color);
        assert_eq!(game.press("", "X to move.").contains(COLOUR), is_coloured);
        game.end("q", 0);
    }
}

#[test]
fn a_board_larger_than_the_screen_follows_the_cursor() {
    let mut game = Game::start("gomoku --size 30x30 --computer none", "");
    let screen = game.press("", "Enter plays p15.");
    assert!(screen.contains("  15 ") && !screen.contains("  30 "));
    assert!(game.press(&UP.repeat(20), "Enter plays p30.").contains("  30 "));
    game.end("q", 0);
}
