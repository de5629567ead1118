//! Shortens a failing input for as long as it fails for the same cause.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use crate::grade::{
    exercise::Exercise,
    finding::{ENDLESS_LOOP, Finding},
    run::{Run, Runner},
};

/// What one cause may spend. The time matters only for a program that is slow to start.
const MAX_RUNS: usize = 400;
const MAX_TIME: Duration = Duration::from_secs(10);
const MAX_TIMEOUTS: usize = 4;

pub struct Example<I> {
    pub input: I,
    pub run: Run,
    pub finding: Finding,
}

pub fn shrink<E: Exercise>(
    exercise: &E,
    mut best: Example<E::Input>,
    runner: &Runner,
    patience: Duration,
) -> anyhow::Result<Example<E::Input>> {
    // A run with less patience than the limit is no evidence of running out of time.
    if best.finding.cause == ENDLESS_LOOP {
        return Ok(best);
    }
    let (began, cause) = (Instant::now(), best.finding.cause);
    let (mut tried, mut timeouts) = (HashSet::new(), 0);
    let mut candidates = exercise.simpler(&best.input, &best.finding).into_iter();
    while let Some(input) = candidates.next() {
        if tried.len() == MAX_RUNS || timeouts == MAX_TIMEOUTS || began.elapsed() > MAX_TIME {
            break;
        }
        let feed = exercise.feed(&input);
        if !tried.insert(feed.bytes.clone()) {
            continue;
        }
        let run = runner.run(&feed, patience)?;
        timeouts += usize::from(run.end.is_timeout());
        if let Some(finding) = exercise.judge(&input, &run).into_iter().find(|f| f.cause == cause) {
            candidates = exercise.simpler(&input, &finding).into_iter();
            best = Example { input, run, finding };
        }
    }
    Ok(best)
}
