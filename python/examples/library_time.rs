//! The Rust library's side of `benchmarks/batch.py`.
//!
//! Each line of standard input is a batch: Connect Four move lists with spaces between. Each line
//! of output has the seconds that a new one-thread solver took to read and solve it, then the scores.

use std::{error::Error, io, ops::ControlFlow, time::Instant};

use inarow::{Kind, Query, Solver, notation::Setup, report::pons_score};

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let line = line?;
        let texts: Vec<&str> = line.split_whitespace().collect();
        let (setup, mut solver) =
            (Setup::new(Kind::Connect4), Solver::new().with_threads(1).without_book());
        let (started, mut scores) = (Instant::now(), Vec::with_capacity(texts.len()));
        let positions: Vec<_> =
            texts.iter().map(|text| setup.position(text)).collect::<Result<_, _>>()?;
        solver.solve_each(&positions, &Query::new(), |index, solution| {
            scores.extend(solution.ok().and_then(|s| pons_score(&positions[index], s.outcome)));
            ControlFlow::Continue(())
        });
        drop(positions);
        let seconds = started.elapsed().as_secs_f64();
        println!("{seconds}{}", scores.iter().map(|score| format!(" {score}")).collect::<String>());
    }
    Ok(())
}
