//! JUnit XML, valid under the schema of Jenkins's xUnit plugin (`junit-10.xsd`).

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{CHILDREN_LEFT, Report, Test, text, visible};

pub fn render(report: &Report) -> Result<String, SerializeError> {
    let mut suite = TestSuite::new(report.exercise);
    suite.set_time(report.took);
    suite.add_property(("score", report.score().to_string().as_str()));
    suite.add_property(("max_score", report.max_score().to_string().as_str()));
    suite.add_property(("seed", report.seed.to_string().as_str()));
    if report.left_children {
        suite.set_system_err(CHILDREN_LEFT.1);
    }
    for test in &report.tests {
        let mut case = TestCase::new(&test.name, status(report, test));
        case.set_classname(report.exercise).set_time(test.took);
        if let Some(note) = &test.note {
            case.set_system_out(note);
        }
        suite.add_test_case(case);
    }
    let mut document = quick_junit::Report::new("inarow grade");
    document.set_time(report.took).add_test_suite(suite);
    // The schema allows `skipped` on a suite, but not on the root, where it is written first.
    Ok(document.to_string()?.replacen(" skipped=\"0\"", "", 1))
}

/// A problem is explained in the first test that meets it, and only named in the others.
fn status(report: &Report, test: &Test) -> TestCaseStatus {
    let Some((_, first)) = report.problems_of(test).next() else {
        return TestCaseStatus::success();
    };
    let parts = report.problems_of(test).map(|(number, problem)| {
        match report.tests_of(problem).next().filter(|earliest| earliest.name != test.name) {
            Some(earliest) => {
                format!("{} (see \"{}\")", text::heading(number, problem), earliest.name)
            }
            None => format!("{}\n{}", text::explain(report, number, problem), visible::LEGEND),
        }
    });
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(first.cause.id).set_message(first.title());
    status.set_description(parts.collect::<Vec<_>>().join("\n\n"));
    status
}
