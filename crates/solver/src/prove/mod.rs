//! Writes proofs, by asking the solver for a strategy. Nothing here needs to be trusted.

mod connect4;
mod error;
mod freestyle;
mod output;
mod positional;
#[cfg(test)]
mod tests;
mod threats;

use std::io::{self, BufWriter, Read, Seek, Write};

use flate2::{Compression, write::GzEncoder};
use inarow_check::{Meter, Theorem, VerifyError, format::MOST_STEPS, verify_metered};
use inarow_engine::{Control, Query, SolveError};
use inarow_gomoku::strategy::Strategist;
use inarow_rules::{Game, Outcome, Position};

pub use self::error::ProveError;
use self::output::{Job, Output};
use crate::{
    Solver,
    five::{hand_over, suits_strategist},
};

/// The bytes of a proof that wait for the checker in memory.
const IN_MEMORY: usize = 1 << 20;

/// Solves positions and writes their proofs.
pub struct Prover {
    solver: Solver,
    /// The bytes for remembering which positions are proved already.
    memory: usize,
    max_steps: u64,
    /// What is known of open freestyle boards. While there is one, it has all the memory.
    strategist: Option<Strategist>,
}

impl Prover {
    /// The most steps that a proof may have unless told otherwise.
    pub const DEFAULT_MAX_STEPS: u64 = 20_000_000;
    /// The most steps that any proof may have.
    pub const MOST_STEPS: u64 = MOST_STEPS;

    /// A prover with the threads of `solver`. It shares that solver's memory with the search.
    pub fn new(solver: Solver) -> Prover {
        let memory = solver.resources().memory / 2;
        let (solver, max_steps) = (solver.with_memory(memory), Prover::DEFAULT_MAX_STEPS);
        Prover { solver, memory, max_steps, strategist: None }
    }

    /// Gives up on a proof of more steps than this, or than [`MOST_STEPS`](Prover::MOST_STEPS).
    #[must_use]
    pub fn with_max_steps(self, steps: u64) -> Prover {
        Prover { max_steps: steps.min(MOST_STEPS), ..self }
    }

    /// Writes a proof of the value of `position`, once the checker has accepted it. Until then a large
    /// one waits in a temporary file.
    ///
    /// Of `query`, the time limit, the monitor and the checkpoint apply.
    pub fn prove(
        &mut self,
        position: &Position,
        query: &Query,
        mut proof: impl Write,
    ) -> Result<Theorem, ProveError> {
        supports(position.game())?;
        let draft = tempfile::spooled_tempfile(IN_MEMORY);
        let mut text = BufWriter::new(GzEncoder::new(draft, Compression::new(4)));
        let mut out = Output { text: &mut text, steps: 0, max_steps: self.max_steps };
        let control = Control::new(&query.clone().weak(true));
        self.write(Job { position, control: &control, memory: self.memory }, &mut out)?;
        let mut draft = text.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        draft.rewind()?;
        // The checker gets the memory of the search's tables.
        self.solver.forget();
        let held = self.strategist.as_mut().map_or(Ok(0), Strategist::rest)?;
        let (memory, threads) =
            ((2 * self.memory).saturating_sub(held), self.solver.resources().threads);
        let meter = Meter::new(control.time_left(), memory, threads);
        let checked = verify_metered(&mut Watched(&mut draft, &control), meter);
        let theorem = checked.map_err(|refusal| match refusal {
            _ if control.should_stop() => ProveError::Stopped,
            VerifyError::OutOfMemory { line } => ProveError::OutOfMemory { limit: line },
            refusal => ProveError::Refused(refusal),
        })?;
        draft.rewind()?;
        io::copy(&mut draft, &mut proof)?;
        proof.flush()?;
        Ok(theorem)
    }

    fn write(&mut self, job: Job, out: &mut Output) -> Result<(), ProveError> {
        let (position, game) = (job.position, job.position.game());
        match Outcome::of_ended(position) {
            Some(outcome) => return out.claim(position, outcome).map(drop),
            None if suits_strategist(position, job.control) && self.write_win(job, out)? => {
                return Ok(());
            }
            None if game.is_unbounded() => return Err(ProveError::NoWinFound),
            None => self.strategist = None,
        }
        if game.has_gravity() {
            connect4::prove(job, &mut self.solver, out).map(drop)
        } else if game.is_monotone() {
            let control = &hand_over(job.control);
            positional::prove(Job { control, ..job }, self.solver.resources(), out).map(drop)
        } else {
            threats::prove(job, &mut self.solver, out)
        }
    }
}

/// Refuses a game that is past the prover's limits.
fn supports(game: &Game) -> Result<(), SolveError> {
    match game.is_unbounded() && Strategist::supports(game) {
        true => Ok(()),
        false => Solver::supports(game),
    }
}

/// A file that ends once the work must stop.
struct Watched<'a, R>(R, &'a Control);

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.should_stop() { Ok(0) } else { self.0.read(buffer) }
    }
}
