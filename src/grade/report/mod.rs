//! The result of marking, and its formats.

mod gradescope;
mod json;
mod junit;
mod text;
pub mod visible;

use std::{io, time::Duration};

use super::{
    finding::{Cause, ENDINGS, Finding},
    run::{End, Run},
};

/// The id and text of the one warning, which costs no marks.
const CHILDREN_LEFT: (&str, &str) = (
    "children-left",
    "Leaves child processes running when it exits. They were killed; this costs no marks.",
);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One object, with `score`, `max_score`, `tests` and `problems`
    Json,
    /// JUnit XML, for CI servers
    Junit,
    /// Gradescope's results.json
    Gradescope,
}

pub struct Report {
    pub exercise: &'static str,
    pub seed: u64,
    pub tests: Vec<Test>,
    pub problems: Vec<Problem>,
    pub left_children: bool,
    pub took: Duration,
}

/// The result of one case.
pub struct Test {
    pub name: String,
    pub max_score: u32,
    /// Empty if it passed. Each is the cause of one of the report's problems.
    pub causes: Vec<Cause>,
    pub note: Option<String>,
    pub took: Duration,
}

/// A cause, with the shortest example found.
pub struct Problem {
    cause: Cause,
    triggers: Vec<&'static str>,
    input: Vec<u8>,
    finding: Finding,
    end: End,
    never_read: bool,
    stderr: Vec<u8>,
}

impl Report {
    pub fn write(&self, format: Format, out: &mut impl io::Write) -> io::Result<()> {
        let text = match format {
            Format::Text => text::render(self),
            Format::Json => json::render(self).to_string(),
            Format::Junit => junit::render(self).map_err(io::Error::other)?,
            Format::Gradescope => gradescope::render(self).to_string(),
        };
        writeln!(out, "{}", text.trim_end())?;
        out.flush()
    }

    pub fn passed(&self) -> bool {
        self.tests.iter().all(Test::passed)
    }

    fn score(&self) -> u32 {
        self.tests.iter().map(Test::score).sum()
    }

    fn max_score(&self) -> u32 {
        self.tests.iter().map(|test| test.max_score).sum()
    }

    /// The problems that `test` met, each with its number in the report.
    fn problems_of(&self, test: &Test) -> impl Iterator<Item = (usize, &Problem)> {
        (1..).zip(&self.problems).filter(|(_, problem)| test.causes.contains(&problem.cause))
    }

    /// The tests that met `problem`.
    fn tests_of(&self, problem: &Problem) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.causes.contains(&problem.cause))
    }
}

impl Test {
    pub fn new(name: &str, max_score: u32) -> Test {
        Test { name: name.into(), max_score, causes: Vec::new(), note: None, took: Duration::ZERO }
    }

    pub fn fail(&mut self, cause: Cause) {
        if !self.causes.contains(&cause) {
            self.causes.push(cause);
        }
    }

    fn passed(&self) -> bool {
        self.causes.is_empty()
    }

    fn score(&self) -> u32 {
        if self.passed() { self.max_score } else { 0 }
    }

    fn status(&self) -> &'static str {
        if self.passed() { "passed" } else { "failed" }
    }
}

impl Problem {
    pub fn new(
        cause: Cause,
        triggers: Vec<&'static str>,
        input: Vec<u8>,
        finding: Finding,
        run: &Run,
    ) -> Problem {
        let Run { end, never_read, .. } = *run;
        Problem { cause, triggers, input, finding, end, never_read, stderr: run.stderr.clone() }
    }

    fn title(&self) -> String {
        let title = self.cause.title;
        match &self.triggers[..] {
            [] => title.into(),
            [only] => format!("{title} on {only}"),
            [others @ .., last] => format!("{title} on {} or {last}", others.join(", ")),
        }
    }

    /// A shortened input may end in mid-game, and what the program does then would only distract.
    fn concerns_the_ending(&self) -> bool {
        ENDINGS.contains(&self.cause) || self.finding.difference.is_none()
    }

    /// How the example's run ended, to follow "The program".
    fn ending(&self) -> String {
        format!("{}{}", self.end, if self.never_read { ", and never read its input" } else { "" })
    }
}
