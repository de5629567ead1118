//! Runs an exercise's cases, and turns what they find into a report.

mod running;
mod shrinking;

use std::time::Instant;

use rayon::prelude::*;

use self::{running::Trial, shrinking::Example};
use super::{
    exercise::Exercise,
    finding::{Cause, ENDLESS_LOOP, Finding},
    report::{Problem, Report, Test},
    run::Runner,
};

/// The runs that show one cause.
struct Group<I> {
    cause: Cause,
    /// `None` among them means that nothing particular is needed.
    triggers: Vec<Option<&'static str>>,
    shortest: Example<I>,
}

pub fn mark<E: Exercise>(
    mut exercise: E,
    seed: u64,
    exhaustive: bool,
    runner: &Runner,
) -> anyhow::Result<Report> {
    let began = Instant::now();
    let cases = exercise.cases(seed, exhaustive);
    let (trials, patience) = running::run_cases(&exercise, &cases, runner)?;
    exercise.survey(trials.iter().map(|trial| (trial.input, &trial.run)));

    let mut tests: Vec<Test> =
        cases.iter().map(|case| Test::new(&case.name, case.weight)).collect();
    let mut groups = Vec::new();
    for (trial, finding) in findings(&exercise, &trials, |case| cases[case].weight > 0) {
        tests[trial.case].fail(finding.cause);
        add_to_group(&mut groups, &exercise, trial, finding);
    }
    let mut tried = vec![false; tests.len()];
    for trial in &trials {
        let test = &mut tests[trial.case];
        tried[trial.case] = true;
        test.took += trial.run.took;
        test.note = test.note.take().or_else(|| exercise.note(trial.input, &trial.run));
    }
    for (test, _) in tests.iter_mut().zip(tried).filter(|(_, tried)| !tried) {
        test.note = Some("not run, since every run of the first case ran out of time".into());
        if test.max_score > 0 {
            test.fail(groups.last().map_or(ENDLESS_LOOP, |group| group.cause));
        }
    }

    let problems = groups.into_par_iter().map(|Group { cause, triggers, shortest }| {
        let example = shrinking::shrink(&exercise, shortest, runner, patience)?;
        let triggers = triggers.into_iter().collect::<Option<_>>().unwrap_or_default();
        let input = exercise.feed(&example.input).bytes;
        Ok(Problem::new(cause, triggers, input, example.finding, &example.run))
    });
    Ok(Report {
        exercise: E::NAME,
        seed,
        problems: problems.collect::<anyhow::Result<_>>()?,
        tests,
        left_children: trials.iter().any(|trial| trial.run.left_children),
        took: began.elapsed(),
    })
}

/// What is wrong in the cases that `count`. A finding yields to a better-attested explanation.
fn findings<'a, E: Exercise>(
    exercise: &E,
    trials: &'a [Trial<'a, E::Input>],
    count: impl Fn(usize) -> bool,
) -> Vec<(&'a Trial<'a, E::Input>, Finding)> {
    let mut all = Vec::new();
    for trial in trials.iter().filter(|trial| count(trial.case)) {
        all.extend(exercise.judge(trial.input, &trial.run).into_iter().map(|found| (trial, found)));
    }
    let mut attested = Vec::new();
    for (_, Finding { cause, trigger, .. }) in &all {
        if !attested.contains(&(*cause, *trigger)) {
            attested.push((*cause, *trigger));
        }
    }
    for (_, finding) in &mut all {
        if let Some(other) = finding.unless.filter(|other| attested.contains(other)) {
            (finding.cause, finding.trigger) = other;
        }
    }
    all
}

fn add_to_group<E: Exercise>(
    groups: &mut Vec<Group<E::Input>>,
    exercise: &E,
    trial: &Trial<E::Input>,
    finding: Finding,
) {
    let (cause, trigger) = (finding.cause, finding.trigger);
    let example = Example { input: trial.input.clone(), run: trial.run.clone(), finding };
    let size = |example: &Example<_>| exercise.feed(&example.input).bytes.len();
    match groups.iter_mut().find(|group| group.cause == cause) {
        None => groups.push(Group { cause, triggers: vec![trigger], shortest: example }),
        Some(group) => {
            if !group.triggers.contains(&trigger) {
                group.triggers.push(trigger);
            }
            if size(&example) < size(&group.shortest) {
                group.shortest = example;
            }
        }
    }
}
