//! Gradescope's `results.json`, as its "Autograder Specifications" give it.

use serde_json::{Value, json};

use super::{Report, text};

pub fn render(report: &Report) -> Value {
    let tests = report.tests.iter().map(|test| {
        json!({
            "name": test.name,
            "score": test.score(),
            "max_score": test.max_score,
            "status": test.status(),
            "output": text::remarks(report, test).join("\n"),
            "visibility": "visible",
        })
    });
    json!({
        "score": report.score(),
        "execution_time": report.took.as_secs_f64().ceil() as u64,
        "output": text::summary(report),
        // The default here renders HTML, and the summary quotes the student's program.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests.collect::<Value>(),
    })
}
