//! The report for scripts. A program's output is kept as it was, in JSON's own escapes.

use serde_json::{Value, json};

use super::{CHILDREN_LEFT, Problem, Report, Test, visible::MAX_LINE};

pub fn render(report: &Report) -> Value {
    let (id, title) = CHILDREN_LEFT;
    let warnings = report.left_children.then(|| json!({ "cause": id, "title": title }));
    json!({
        "exercise": report.exercise,
        "seed": report.seed,
        "score": report.score(),
        "max_score": report.max_score(),
        "tests": report.tests.iter().map(test).collect::<Value>(),
        "problems": report.problems.iter().map(problem).collect::<Value>(),
        "warnings": warnings.as_slice(),
    })
}

fn test(test: &Test) -> Value {
    json!({
        "name": test.name,
        "score": test.score(),
        "max_score": test.max_score,
        "status": test.status(),
        "causes": test.causes.iter().map(|cause| cause.id).collect::<Value>(),
        "note": test.note,
    })
}

fn problem(problem: &Problem) -> Value {
    let text = |line: &Option<Vec<u8>>| {
        line.as_ref()
            .map(|line| String::from_utf8_lossy(&line[..line.len().min(MAX_LINE)]).into_owned())
    };
    let difference = problem.finding.difference.as_ref();
    json!({
        "cause": problem.cause.id,
        "title": problem.title(),
        "rule": problem.cause.rule,
        "input": String::from_utf8_lossy(&problem.input),
        "line": difference.map(|difference| difference.line),
        "expected": difference.and_then(|difference| text(&difference.expected)),
        "actual": difference.and_then(|difference| text(&difference.actual)),
        "why": problem.finding.because,
        "ending": problem.ending(),
        "stderr": String::from_utf8_lossy(&problem.stderr),
    })
}
