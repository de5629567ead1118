//! Follows a run's output through its script.
//!
//! A mistake that leaves the game intact, such as a trailing space, is recorded and passed over, so
//! that it hides no other. The first one that does not ends the comparison, and goes to `diagnosis`.

use inarow::{
    Board, Position,
    exercises::tictactoe::{render, start},
};

use super::{
    causes::*,
    diagnosis::{self, Due},
    output::{BOARD_LINES, INVALID, Output, Said, prompt, result},
    rules::{Requirement, Rules},
    script::{Aim, PLAIN, Script, Turn},
};
use crate::grade::{
    finding::{self, Cause, ENDINGS, ENDLESS_LOOP, EXTRA_OUTPUT, Finding, LINE_ENDING, blemishes},
    run::Run,
};

/// The most stray lines, such as a banner, that are passed over at one place.
const MAX_STRAY_LINES: usize = 12;

pub struct Verdict {
    pub findings: Vec<Finding>,
    /// Whether the final board was printed, if the game got that far.
    pub final_board: Option<bool>,
    /// Every expected line was there, if perhaps with blemishes.
    pub is_complete: bool,
}

struct Judge<'a> {
    script: &'a Script,
    run: &'a Run,
    rules: &'a Rules,
    turns: &'a [Turn],
    /// How many turns the program has been given so far.
    read: usize,
    output: Output<'a>,
    verdict: Verdict,
}

/// The output and the script have parted, and the reason is recorded.
struct Lost;

pub fn judge(script: &Script, run: &Run, rules: &Rules) -> Verdict {
    let verdict = Verdict { findings: Vec::new(), final_board: None, is_complete: false };
    let (turns, output) = (&script.turns(), Output::new(&run.stdout, start()));
    let mut judge = Judge { script, run, rules, turns, read: 0, output, verdict };
    if judge.follow().is_ok() {
        judge.verdict.is_complete = true;
        judge.check_ending();
    }
    judge.verdict
}

/// Whether the output got past its first line before it went wrong.
pub fn shows_progress(finding: &Finding) -> bool {
    finding.difference.as_ref().is_some_and(|difference| difference.line > 1)
}

impl Judge<'_> {
    fn follow(&mut self) -> Result<(), Lost> {
        self.position(&start())?;
        for turn in self.turns {
            self.read += 1;
            match &turn.played {
                Some((_, after)) => self.position(after)?,
                None => self.refusal(&turn.before)?,
            }
        }
        Ok(())
    }

    fn position(&mut self, position: &Position) -> Result<(), Lost> {
        if !position.is_over() {
            self.board(position.board())?;
            return self.expect(&prompt(position.to_move()), Due::Prompt);
        }
        let (drawing, result) = (render(position.board()), result(position.winner()));
        let border = drawing.lines().next().unwrap_or_default();
        self.pass_stray_lines(
            |output, ahead| output.is(ahead, border) || output.is(ahead, &result),
            &result,
        );
        let printed = self.output.is(0, border);
        if self.script.aim == Aim::FinalBoard {
            match self.rules.side(Requirement::NoFinalBoard) {
                Some(true) if printed => self.record(FINAL_BOARD_PRINTED, Some(&result)),
                Some(false) if self.output.is(0, &result) => {
                    self.record(FINAL_BOARD_MISSING, Some(border))
                }
                _ => {}
            }
        }
        if printed {
            self.board(position.board())?;
        }
        self.expect(&result, Due::Result)?;
        self.verdict.final_board = Some(printed);
        Ok(())
    }

    fn board(&mut self, board: &Board) -> Result<(), Lost> {
        let drawing = render(board);
        let mut lines = drawing.lines();
        let border = lines.next().unwrap_or_default();
        self.pass_stray_lines(|output, ahead| output.is(ahead, border), border);
        let shown = self.output.said(0);
        self.expect(border, Due::Board)?;
        for line in lines {
            if !self.output.is(0, line) {
                return self.lose(line, Due::RestOfBoard(shown));
            }
            self.take(line);
        }
        Ok(())
    }

    /// The reply to an invalid line. Repeats may stand before the message, or after it.
    fn refusal(&mut self, position: &Position) -> Result<(), Lost> {
        let repeats = self.repeats(position);
        let before_message = repeats.iter().map(|(_, lines)| lines).sum();
        if self.output.is(before_message, INVALID) {
            self.pass_repeats(repeats, Some(INVALID));
        }
        self.expect(INVALID, Due::Refusal)?;
        let next = self.turns.get(self.read).map(|turn| match &turn.played {
            None => INVALID.into(),
            Some((_, after)) if after.is_over() => result(after.winner()),
            Some((_, after)) => render(after.board()).lines().take(1).collect(),
        });
        self.pass_repeats(self.repeats(position), next.as_deref());
        Ok(())
    }

    /// The board of `position` and a prompt, if they come next, each with its length in lines.
    fn repeats(&self, position: &Position) -> Vec<(Cause, usize)> {
        let board = self.output.said(0) == Said::Board(position.board().clone());
        let asks = matches!(self.output.said(if board { BOARD_LINES } else { 0 }), Said::Prompt(_));
        let repeats = [(board, (BOARD_REPEATED, BOARD_LINES)), (asks, (PROMPT_REPEATED, 1))];
        repeats.into_iter().filter_map(|(found, repeat)| found.then_some(repeat)).collect()
    }

    /// A board that is repeated with its prompt is one mistake.
    fn pass_repeats(&mut self, repeats: Vec<(Cause, usize)>, expected: Option<&str>) {
        if let Some(&(cause, _)) = repeats.first() {
            self.record(cause, expected);
        }
        self.output.skip(repeats.iter().map(|(_, lines)| lines).sum());
    }

    /// Passes over lines that are no part of the game, if what `is_due` follows them.
    fn pass_stray_lines(&mut self, is_due: impl Fn(&Output, usize) -> bool, expected: &str) {
        let output = &self.output;
        let is_stray = |ahead| output.said(ahead) == Said::Other && !output.is_drawing(ahead);
        let count = (0..MAX_STRAY_LINES).take_while(|&n| !is_due(output, n) && is_stray(n)).count();
        if count > 0 && is_due(output, count) {
            self.record(EXTRA_OUTPUT, Some(expected));
            self.output.skip(count);
        }
    }

    fn expect(&mut self, line: &str, due: Due) -> Result<(), Lost> {
        self.pass_stray_lines(|output, ahead| output.is(ahead, line), line);
        if !self.output.is(0, line) {
            return self.lose(line, due);
        }
        self.take(line);
        Ok(())
    }

    /// Moves past a line that resembles `expected`.
    fn take(&mut self, expected: &str) {
        // A program that was stopped in mid-line never had the chance to end it.
        let was_cut = self.run.end.hit_a_limit() && self.output.line(1).is_none();
        for cause in self.output.line(0).into_iter().flat_map(|line| blemishes(line, expected)) {
            if !(was_cut && cause == LINE_ENDING) {
                self.record(cause, Some(expected));
            }
        }
        self.output.skip(1);
    }

    fn record(&mut self, cause: Cause, expected: Option<&str>) {
        if self.verdict.findings.iter().all(|finding| finding.cause != cause) {
            let difference = Some(self.output.difference(expected));
            self.verdict.findings.push(Finding::new(cause, difference, self.read));
        }
    }

    fn lose(&mut self, expected: &str, due: Due) -> Result<(), Lost> {
        let scene = diagnosis::Scene { turns: self.turns, read: self.read, output: &self.output };
        let mut finding = scene.diagnose(&due, expected, self.run);
        if self.script.aim == Aim::Flush && finding.cause == ENDLESS_LOOP {
            finding.cause = NO_FLUSH;
        } else if ENDINGS.contains(&finding.cause) {
            finding.trigger = self.suspect();
        }
        // A wrong move may lead a program to loop at the end of its input. Wrong wording does not.
        let is_wording = [BOARD_FORMAT, PROMPT, RESULT].contains(&finding.cause);
        self.verdict.findings.push(finding);
        if is_wording && self.run.end.hit_a_limit() && self.script.end().is_over() {
            self.verdict.findings.push(Finding::new(
                finding::cause_of_stop(self.run),
                None,
                self.turns.len(),
            ));
        }
        Err(Lost)
    }

    /// The kind of line that may have made the program stop. Output still in its buffer was lost
    /// with it, so that line need not be the one at which the output ends.
    fn suspect(&self) -> Option<&'static str> {
        let (earlier, later) = self.turns.split_at(self.read.saturating_sub(1));
        let mut forms = later.iter().chain(earlier).map(|turn| turn.form);
        forms.find(|&form| form != PLAIN).map(|form| form.name)
    }

    fn check_ending(&mut self) {
        let (run, more) = (self.run, self.output.line(0).is_some());
        let cause = if self.script.end().is_over() {
            finding::cause_after_output(run, more)
        } else {
            let as_ours =
                !more && run.end.code() == Some(1) && finding::lines(&run.stderr).len() == 1;
            (self.script.aim == Aim::EndOfInput && !as_ours).then_some(END_OF_INPUT)
        };
        let difference = more.then(|| self.output.difference(None));
        self.verdict.findings.extend(cause.map(|cause| Finding::new(cause, difference, self.read)));
    }
}
