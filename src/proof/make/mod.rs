//! Writes proofs, by asking the solver for a strategy. Nothing here needs to be trusted.

mod gravity;
mod placement;

use std::io::{self, BufWriter, Read, Seek, Write};

use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use thiserror::Error;

use super::{
    Theorem, VerifyError, check,
    format::{Header, MOST_STEPS},
};
use crate::{
    rules::{Position, Rule},
    search::{Outcome, Query, SolveError, Solver, Value, control::Control},
};

/// The bytes of a proof that wait for the checker in memory.
const IN_MEMORY: usize = 1 << 20;

/// Why no proof was written.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum ProveError {
    #[error(transparent)]
    Solve(#[from] SolveError),
    #[error("proofs are for the rule freestyle only, not for {0}")]
    Rule(Rule),
    #[error("the search was stopped before the proof was complete")]
    Stopped,
    #[error("the proof would pass the limit of {limit} steps")]
    TooManySteps { limit: u64 },
    #[error("the proof would pass {limit} steps, the most that its share of the memory holds")]
    OutOfMemory { limit: u64 },
    #[error("the solver contradicted itself, which is a bug")]
    Contradiction,
    #[error("the checker did not accept the proof: {0}")]
    Refused(VerifyError),
    #[error("cannot write the proof: {0}")]
    Write(#[from] io::Error),
}

/// Solves positions and writes their proofs.
pub struct Prover {
    solver: Solver,
    /// The bytes for remembering which positions are proved already.
    memory: usize,
    max_steps: u64,
}

impl Prover {
    /// The most steps that a proof may have unless told otherwise.
    pub const DEFAULT_MAX_STEPS: u64 = 20_000_000;
    /// The most steps that any proof may have.
    pub const MOST_STEPS: u64 = MOST_STEPS;

    /// A prover with the threads of `solver`. It shares that solver's memory with the search.
    pub fn new(solver: Solver) -> Prover {
        let memory = solver.resources().memory / 2;
        Prover { solver: solver.with_memory(memory), memory, max_steps: Prover::DEFAULT_MAX_STEPS }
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
        Solver::supports(position.game())?;
        if !check::is_sound_for(position.game()) {
            return Err(ProveError::Rule(position.game().rule()));
        }
        let draft = tempfile::spooled_tempfile(IN_MEMORY);
        let mut text = BufWriter::new(GzEncoder::new(draft, Compression::new(4)));
        let mut out = Output { text: &mut text, steps: 0, max_steps: self.max_steps };
        let control = Control::new(&query.clone().weak(true));
        let job = Job { position, control: &control, memory: self.memory };
        let resources = self.solver.resources();
        match Outcome::of_ended(position) {
            Some(outcome) => out.claim(position, outcome)?,
            None if position.game().has_gravity() => {
                gravity::prove(job, &mut self.solver, &mut out)?
            }
            None => placement::prove(job, resources, &mut out)?,
        };
        let mut draft = text.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        draft.rewind()?;
        let checked = check::verify_within(Watched(&mut draft, &control), control.time_left());
        let theorem = checked.map_err(|refusal| match control.should_stop() {
            true => ProveError::Stopped,
            false => ProveError::Refused(refusal),
        })?;
        draft.rewind()?;
        io::copy(&mut draft, &mut proof)?;
        proof.flush()?;
        Ok(theorem)
    }
}

/// A file that ends once the work must stop.
struct Watched<'a, R>(R, &'a Control);

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.should_stop() { Ok(0) } else { self.0.read(buffer) }
    }
}

/// A position that is not over, with the limits on proving it.
#[derive(Clone, Copy)]
struct Job<'a> {
    position: &'a Position,
    control: &'a Control,
    memory: usize,
}

struct Output<'a> {
    text: &'a mut dyn Write,
    steps: u64,
    max_steps: u64,
}

impl Output<'_> {
    fn write(&mut self, record: &impl Serialize) -> Result<(), ProveError> {
        let mut line = serde_json::to_vec(record).map_err(io::Error::from)?;
        line.push(b'\n');
        Ok(self.text.write_all(&line)?)
    }

    /// Writes the header, if the outcome is known.
    fn claim(&mut self, position: &Position, outcome: Outcome) -> Result<Value, ProveError> {
        let value = outcome.value().ok_or(ProveError::Stopped)?;
        self.write(&Header::new(position, value))?;
        Ok(value)
    }

    fn count_step(&mut self, control: &Control) -> Result<(), ProveError> {
        self.steps += 1;
        if self.steps > self.max_steps {
            return Err(ProveError::TooManySteps { limit: self.max_steps });
        }
        if control.should_stop() { Err(ProveError::Stopped) } else { Ok(()) }
    }
}
