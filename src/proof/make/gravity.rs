//! Writes a Connect Four strategy, in the order in which the checker asks for its moves.

use std::mem;

use super::{Job, Output, ProveError};
use crate::{
    proof::{
        check::gravity::Walk,
        format::{self, Record},
    },
    rules::{Cell, Position},
    search::{Solver, Value, memory::room_for},
};

const COLUMNS_IN_A_RECORD: usize = 4096;

pub(super) fn prove(job: Job, solver: &mut Solver, out: &mut Output) -> Result<Value, ProveError> {
    let game = job.position.game();
    let value = out.claim(job.position, solver.verdict(job.position, job.control)?.outcome)?;
    let room = room_for::<[u128; 2]>(job.memory) as u64;
    for (prover, goal) in format::parts(job.position, value) {
        let (mut columns, mut remembered) = (Vec::new(), 0);
        let mut choose = |walk: &Walk, position: &Position| -> Result<Cell, ProveError> {
            let settles = |&cell: &Cell| position.after(cell).is_ok_and(|p| walk.is_settled(&p));
            let blocks = |&cell: &Cell| position.board().completes_line(prover.other(), cell);
            let settling = position.moves().find(settles);
            let cell = match settling.or_else(|| position.moves().find(blocks)) {
                Some(cell) => cell,
                None => solver.verdict(position, job.control)?.best.ok_or(ProveError::Stopped)?,
            };
            out.count_step(job.control)?;
            remembered += u64::from(settling.is_none());
            if remembered > room {
                return Err(ProveError::OutOfMemory { limit: out.steps });
            }
            columns.push(cell % game.width());
            if columns.len() == COLUMNS_IN_A_RECORD {
                out.write(&Record::Columns(mem::take(&mut columns)))?;
            }
            Ok(cell)
        };
        if !Walk::new(game, prover, goal).holds(job.position, &mut choose)? {
            return Err(ProveError::Contradiction);
        }
        if !columns.is_empty() {
            out.write(&Record::Columns(columns))?;
        }
    }
    Ok(value)
}
