//! The report for people. The other formats quote its explanations.

use super::{CHILDREN_LEFT, Problem, Report, Test, visible};
use crate::grade::finding::lines;

const INPUT_LINES: usize = 20;

pub fn render(report: &Report) -> String {
    let width = report.tests.iter().map(|test| test.name.len()).max().unwrap_or(0);
    let rows = report.tests.iter().map(|test| {
        let (word, marks) = match test.max_score {
            0 => ("note", String::new()),
            max => (if test.passed() { "pass" } else { "FAIL" }, format!("{}/{max}", test.score())),
        };
        let numbers = report.problems_of(test).map(|(number, _)| format!("problem {number}"));
        let remarks = numbers.chain(test.note.clone()).collect::<Vec<_>>().join(", ");
        format!("{word} {marks:>5}  {:width$}  {remarks}", test.name).trim_end().to_owned() + "\n"
    });
    format!("{}\n{}", rows.collect::<String>(), summary(report))
}

/// Each problem once, and the score.
pub fn summary(report: &Report) -> String {
    let numbered = (1..).zip(&report.problems);
    let mut parts: Vec<_> = numbered.map(|(n, problem)| explain(report, n, problem)).collect();
    if !parts.is_empty() {
        parts.push(visible::LEGEND.into());
    }
    if report.left_children {
        parts.push(format!("Warning: {}", CHILDREN_LEFT.1));
    }
    let (score, max) = (report.score(), report.max_score());
    parts.push(format!("Score: {score}/{max} for {}, with seed {}", report.exercise, report.seed));
    parts.join("\n\n")
}

/// The names of a test's problems, and its note.
pub fn remarks(report: &Report, test: &Test) -> Vec<String> {
    let problems = report.problems_of(test).map(|(number, problem)| heading(number, problem));
    problems.chain(test.note.iter().map(|note| format!("Note: {note}"))).collect()
}

pub fn heading(number: usize, problem: &Problem) -> String {
    format!("Problem {number}: {}", problem.title())
}

pub fn explain(report: &Report, number: usize, problem: &Problem) -> String {
    let cases = report.tests_of(problem).count();
    let plural = if cases == 1 { "" } else { "s" };
    let mut text = format!("{} ({cases} case{plural})", heading(number, problem));
    let mut field = |label: &str, rows: Vec<String>| {
        for (index, row) in rows.iter().enumerate() {
            text += &format!("\n  {:10}{row}", if index == 0 { label } else { "" });
        }
    };
    field("Rule:", vec![problem.cause.rule.into()]);
    field("Input:", input_rows(&problem.input));
    if let Some(difference) = &problem.finding.difference {
        let show = |line: &Option<Vec<u8>>| {
            vec![line.as_deref().map_or("(the end of the output)".into(), visible::exact)]
        };
        field("Output:", vec![format!("differs at line {}", difference.line)]);
        field("Expected:", show(&difference.expected));
        field("Got:", show(&difference.actual));
    }
    field("Why:", problem.finding.because.iter().cloned().collect());
    if problem.concerns_the_ending() {
        field("Ending:", vec![format!("the program {}", problem.ending())]);
        field("Stderr:", visible::last_lines(&problem.stderr));
    }
    text
}

fn input_rows(input: &[u8]) -> Vec<String> {
    let lines = lines(input);
    let mut rows: Vec<_> =
        lines.iter().take(INPUT_LINES).map(|line| visible::exact(line)).collect();
    match lines.len() {
        0 => rows.push("(none is needed)".into()),
        count if count > INPUT_LINES => {
            rows.push(format!("… and {} more lines", count - INPUT_LINES))
        }
        _ => {}
    }
    rows
}
