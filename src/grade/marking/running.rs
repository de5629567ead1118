//! Runs the cases in parallel, without spending long on a program that hangs.

use std::{
    sync::atomic::{AtomicU64, AtomicUsize, Ordering},
    time::Duration,
};

use rayon::prelude::*;

use crate::{
    cli::common::{Progress, usage},
    grade::{
        exercise::{Case, Exercise},
        report::visible,
        run::{Run, Runner},
    },
};

/// A case is abandoned after one run out of time, or this many that pass any other limit.
const STRIKES: usize = 20;
/// A run that carries no marks may take this many times as long as the first runs, and a bit more.
const PATIENCE_FACTOR: u32 = 10;
const PATIENCE_EXTRA: Duration = Duration::from_millis(250);

pub struct Trial<'a, I> {
    /// The index of its case.
    pub case: usize,
    pub input: &'a I,
    pub run: Run,
}

/// The runs, in the order of the cases, and how long to wait for a run that carries no marks.
pub fn run_cases<'a, E: Exercise>(
    exercise: &E,
    cases: &'a [Case<E::Input>],
    runner: &Runner,
) -> anyhow::Result<(Vec<Trial<'a, E::Input>>, Duration)> {
    let inputs = cases.iter().enumerate();
    let inputs: Vec<_> =
        inputs.flat_map(|(i, case)| case.inputs.iter().map(move |x| (i, x))).collect();
    let (progress, done) = (Progress::start(|| "Grading".into()), AtomicU64::new(0));
    let try_input = |&(case, input): &(usize, &'a E::Input), patience| {
        let run = runner.run(&exercise.feed(input), patience)?;
        progress.set_steps(done.fetch_add(1, Ordering::Relaxed) + 1, inputs.len() as u64);
        anyhow::Ok(Trial { case, input, run })
    };

    let (first, rest) = inputs.split_at(cases[0].inputs.len());
    let first = first.par_iter().map(|input| try_input(input, Duration::MAX));
    let mut trials = first.collect::<anyhow::Result<Vec<_>>>()?;
    if trials.iter().all(|trial| did_not_start(&trial.run)) {
        let Run { end, stderr, .. } = &trials[0].run;
        let reason = visible::last_lines(stderr).join(" ");
        return Err(usage(format!("cannot start the command: it {end}. {reason}").trim_end()));
    }
    let finished = trials.iter().filter(|trial| !trial.run.end.is_timeout());
    let Some(slowest) = finished.map(|trial| trial.run.took).max() else {
        return Ok((trials, PATIENCE_EXTRA));
    };
    let patience = slowest * PATIENCE_FACTOR + PATIENCE_EXTRA;

    let strikes: Vec<_> = cases.iter().map(|_| AtomicUsize::new(0)).collect();
    let rest = rest.par_iter().with_max_len(1);
    let rest =
        rest.filter(|(case, _)| strikes[*case].load(Ordering::Relaxed) < STRIKES).map(|input| {
            let trial =
                try_input(input, if cases[input.0].weight > 0 { Duration::MAX } else { patience })?;
            let end = trial.run.end;
            let count = if end.is_timeout() { STRIKES } else { usize::from(end.hit_a_limit()) };
            strikes[trial.case].fetch_add(count, Ordering::Relaxed);
            Ok(trial)
        });
    trials.extend(rest.collect::<anyhow::Result<Vec<_>>>()?);
    Ok((trials, patience))
}

/// Shells, `env` and the dynamic loader exit with 126 or 127 when they cannot run a program.
fn did_not_start(run: &Run) -> bool {
    matches!(run.end.code(), Some(126 | 127)) && run.never_read && run.stdout.is_empty()
}
