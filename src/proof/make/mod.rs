//! Writes proofs, by asking the solver for a strategy. Nothing here needs to be trusted.

mod gravity;
mod placement;

use std::io::{self, BufWriter, Write};

use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use thiserror::Error;

use super::{
    Theorem, check,
    format::{Header, MOST_STEPS},
};
use crate::{
    rules::{Position, Rule},
    search::{Outcome, Query, SolveError, Solver, Value, control::Control},
};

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

    /// Writes a proof of the value of `position`. After an error, what was written is no proof.
    ///
    /// Of `query`, the time limit, the monitor and the checkpoint apply.
    pub fn prove(
        &mut self,
        position: &Position,
        query: &Query,
        proof: impl Write,
    ) -> Result<Theorem, ProveError> {
        Solver::supports(position.game())?;
        if !check::is_sound_for(position.game()) {
            return Err(ProveError::Rule(position.game().rule()));
        }
        let mut text = BufWriter::new(GzEncoder::new(proof, Compression::new(4)));
        let mut out = Output { text: &mut text, steps: 0, max_steps: self.max_steps };
        // The fastest wins make the smallest Connect Four strategies.
        let control = Control::new(&query.clone().weak(!position.game().has_gravity()));
        let job = Job { position, control: &control, memory: self.memory };
        let resources = self.solver.resources();
        let value = match Outcome::of_ended(position) {
            Some(outcome) => out.claim(position, outcome)?,
            None if position.game().has_gravity() => {
                gravity::prove(job, &mut self.solver, &mut out)?
            }
            None => placement::prove(job, resources, &mut out)?,
        };
        let steps = out.steps;
        text.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?.flush()?;
        Ok(Theorem { position: position.clone(), value, steps })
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
