//! What the manager's `INFO` commands have set.

use std::time::Duration;

use crate::{notation::excerpt, rules::Rule};
use anyhow::bail;

/// The time for a move until the manager gives one.
const TURN: Duration = Duration::from_secs(5);
/// An ordinary move takes about this share of the match's remaining time, and a hard one at most the next.
const USUAL_SHARE: u32 = 16;
const LARGEST_SHARE: u32 = 5;
/// What is kept back from a move's time, for the pipes and for a busy machine. It is at most an eighth.
const MARGIN: Duration = Duration::from_millis(20);
/// A long game may have 200 moves to go when the time is spent, and each takes a few milliseconds.
/// So this much of a match is never planned for, or a quarter of it if that is less.
const RESERVE: Duration = Duration::from_secs(2);
/// What the process gets, however small a table Yixin-Board asks for.
const LEAST_MEMORY: usize = 32 << 20;

#[derive(Default)]
pub struct Info {
    turn: Option<Duration>,
    whole_match: Option<Duration>,
    left: Option<Duration>,
    /// Whether `left` is the manager's, given since the last move.
    is_told: bool,
    rule: i64,
    pub memory: Option<usize>,
    pub threads: Option<usize>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub shows_detail: bool,
    /// A value that could not be read. The protocol has it reported at the next move.
    pub fault: Option<String>,
}

impl Info {
    /// Takes in a key and its value. A key that is not known is ignored.
    pub fn note(&mut self, text: &str) {
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let set: fn(&mut Info, i64) = match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => |info, n| info.turn = time(n),
            "timeout_match" => |info, n| (info.whole_match, info.left) = (time(n), time(n)),
            "time_left" => |info, n| (info.left, info.is_told) = (time(n), true),
            "rule" => |info, n| info.rule = n,
            "max_memory" => |info, n| info.memory = limit(n),
            "hash_size" => {
                |info, kib| info.memory = limit(kib.saturating_mul(1024)).max(Some(LEAST_MEMORY))
            }
            "thread_num" => |info, n| info.threads = limit(n),
            "max_depth" => |info, n| info.depth = limit(n),
            "max_node" => |info, n| info.nodes = limit(n),
            "show_detail" => |info, n| info.shows_detail = n > 0,
            _ => return,
        };
        match value.trim().parse() {
            Ok(number) => set(self, number),
            Err(_) => {
                self.fault = Some(format!("INFO {key} is {:?}, not a whole number", excerpt(value)))
            }
        }
    }

    pub fn rule(&self) -> anyhow::Result<Rule> {
        Ok(match self.rule {
            0 => Rule::Freestyle,
            1 => Rule::Standard,
            // Yixin-Board's is 2.
            2 | 4 | 5 => Rule::Renju,
            8 => Rule::Caro6,
            9 => Rule::Caro,
            other => bail!("rule {other} is not played: the rules are 0, 1, 2, 4, 8 and 9"),
        })
    }

    fn left(&self) -> Duration {
        let reserve = RESERVE.min(self.whole_match.unwrap_or_default() / 4);
        let left = self.left.filter(|_| self.whole_match != Some(Duration::ZERO));
        left.map_or(Duration::MAX, |left| left.saturating_sub(reserve))
    }

    /// The most time for the next move. The match's last moments are kept for the pipes.
    pub fn time(&self) -> Duration {
        let share = (self.left() / LARGEST_SHARE).saturating_sub(2 * MARGIN);
        let time = self.turn.unwrap_or(TURN).min(share);
        time - MARGIN.min(time / 8) - time / 50
    }

    /// The time for an ordinary move, where the match has too little for every move to take its most.
    pub fn pace(&self) -> Option<Duration> {
        Some(self.left() / USUAL_SHARE).filter(|&pace| pace < self.time())
    }

    /// Runs the clock, for a manager that gives the match's time only once.
    pub fn spend(&mut self, time: Duration) {
        (self.left, self.is_told) = (self.left.map(|left| left.saturating_sub(time)), false);
    }

    /// Winds the clock for a new game. Yixin-Board sends `START` before each move, after its time.
    pub fn restart(&mut self) {
        if !self.is_told {
            self.left = self.whole_match;
        }
    }
}

fn time(milliseconds: i64) -> Option<Duration> {
    Some(Duration::from_millis(milliseconds.max(0) as u64))
}

/// Zero and less stand for no limit.
fn limit<T: TryFrom<i64>>(number: i64) -> Option<T> {
    T::try_from(number).ok().filter(|_| number > 0)
}

#[test]
fn a_hard_move_may_take_more_than_the_pace_and_never_the_last_moments() {
    let clock = |settings: &[&str]| {
        let mut info = Info::default();
        settings.iter().for_each(|setting| info.note(setting));
        (info.time().as_millis(), info.pace().map(|pace| pace.as_millis()))
    };
    assert_eq!(clock(&["timeout_turn 1000", "timeout_match 0"]), (960, None));
    assert_eq!(clock(&["timeout_turn 100"]), (85, None));
    assert_eq!(clock(&["timeout_turn 30000", "timeout_match 16000"]), (2684, Some(875)));
    assert_eq!(clock(&["timeout_match 16000", "time_left 2150"]), (0, None));
}
