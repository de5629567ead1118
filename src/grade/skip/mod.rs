//! Marks a Skip Counter check: one board a line in, `True` or `False` a line out.

mod cases;
mod causes;
mod theory;

use inarow::exercises::skip::{skip_winner, skip_won};

use self::{causes::*, theory::Theory};
use super::{
    exercise::{Case, Exercise},
    finding::{self, Difference, EXTRA_OUTPUT, Finding, STOPS_EARLY, blemishes, lines, resembles},
    run::{Feed, Run},
};

type Board = Vec<i64>;

#[derive(Default)]
pub struct Skip {
    /// What the program seems to compute.
    theory: Theory,
}

fn word(won: bool) -> &'static str {
    if won { "True" } else { "False" }
}

fn answer(line: &[u8]) -> Option<bool> {
    [true, false].into_iter().find(|&won| resembles(line, word(won)))
}

impl Exercise for Skip {
    /// The boards of one run.
    type Input = Vec<Board>;
    const NAME: &'static str = "skip";

    fn cases(&self, seed: u64, exhaustive: bool) -> Vec<Case<Vec<Board>>> {
        cases::all(seed, exhaustive)
    }

    fn feed(&self, boards: &Vec<Board>) -> Feed {
        let text: String =
            boards.iter().map(|board| format!("{board:?}\n").replace(' ', "")).collect();
        Feed { bytes: text.into_bytes(), await_lines: None }
    }

    fn survey<'a>(&mut self, runs: impl Iterator<Item = (&'a Vec<Board>, &'a Run)>) {
        self.theory = Theory::best_fit(runs.flat_map(|(boards, run)| {
            let answers = lines(&run.stdout).into_iter().filter_map(answer);
            boards.iter().map(Vec::as_slice).zip(answers)
        }));
    }

    fn judge(&self, boards: &Vec<Board>, run: &Run) -> Vec<Finding> {
        let output = lines(&run.stdout);
        let mut findings: Vec<Finding> = Vec::new();
        let mut record = |cause, at: usize, read: usize| {
            if findings.iter().any(|finding| finding.cause == cause) {
                return;
            }
            let board = boards.get(read);
            let expected = board.map(|board| format!("{}\n", word(skip_won(board))).into_bytes());
            let actual = output.get(at).map(|line| line.to_vec());
            let difference = (expected.is_some() || actual.is_some()).then_some(Difference {
                line: at + 1,
                expected,
                actual,
            });
            let mut finding = Finding::new(cause, difference, read + 1);
            let said = output.get(at).and_then(|line| answer(line));
            finding.because =
                board.filter(|board| said == Some(!skip_won(board))).map(|board| reason(board));
            findings.push(finding);
        };
        // Other lines are mere extras if every answer is there too.
        let has_every_answer =
            output.iter().filter_map(|line| answer(line)).count() == boards.len();
        let mut at = 0;
        for (read, board) in boards.iter().enumerate() {
            while has_every_answer && answer(output[at]).is_none() {
                record(EXTRA_OUTPUT, at, read);
                at += 1;
            }
            let line = output.get(at).copied();
            let Some((line, won)) = line.zip(line.and_then(answer)).filter(|_| !run.never_read)
            else {
                let stop = finding::cause_of_stop(run);
                record(
                    if stop == STOPS_EARLY && line.is_some() { ANSWER_FORMAT } else { stop },
                    at,
                    read,
                );
                return findings;
            };
            blemishes(line, word(won)).for_each(|cause| record(cause, at, read));
            if won != skip_won(board) {
                record(self.theory.explain(board, won), at, read);
            }
            at += 1;
        }
        if let Some(cause) = finding::cause_after_output(run, at < output.len()) {
            record(cause, at, boards.len());
        }
        findings
    }

    fn simpler(&self, boards: &Vec<Board>, finding: &Finding) -> Vec<Vec<Board>> {
        let [board] = &boards[..] else {
            // A crash loses buffered answers, so the board at fault may come after the last one seen.
            let read = finding.lines_read.min(boards.len());
            let (front, back) = boards.split_at(boards.len() / 2);
            let parts =
                [&boards[read - 1..read], &boards[read.saturating_sub(2)..read], front, back];
            return parts
                .into_iter()
                .filter(|part| part.len() < boards.len())
                .map(Vec::from)
                .collect();
        };
        let len = board.len();
        let mut simpler: Vec<Board> = Vec::new();
        for size in
            std::iter::successors(Some(len), |size| Some(size / 2)).take_while(|&size| size > 0)
        {
            for from in (0..len).step_by(size) {
                simpler.push([&board[..from], &board[len.min(from + size)..]].concat());
            }
        }
        simpler.extend(
            (1..len).flat_map(|keep| [&board[..keep], &board[len - keep..]]).map(Vec::from),
        );
        // Dropping cells at even intervals narrows a line, and leaves it a line.
        for period in 2..=len / 2 {
            for phase in 0..period {
                simpler.push(
                    (0..len)
                        .filter(|cell| cell % period != phase)
                        .map(|cell| board[cell])
                        .collect(),
                );
            }
        }
        for cell in (0..len).filter(|&cell| board[cell] != 0) {
            simpler.push([&board[..cell], &[0], &board[cell + 1..]].concat());
        }
        simpler.into_iter().filter(|other| other != board).map(|board| vec![board]).collect()
    }
}

/// Why the right answer for `board` is right.
fn reason(board: &[i64]) -> String {
    match skip_winner(board) {
        Some((player, [a, b, c, d])) => {
            format!("player {player} holds cells {a}, {b}, {c} and {d}, counting from 0")
        }
        None => "no player holds four evenly spaced cells".into(),
    }
}
