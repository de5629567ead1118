//! Writes a win under the rules in which a stone can hurt its owner. The solver gives each move.

use std::collections::{BTreeMap, HashMap};

use inarow_check::{
    format::{Play, Record},
    replay::Replay,
};
use inarow_engine::{Control, Verdict};
use inarow_machine::memory::room_for;
use inarow_rules::{Cell, Outcome, Player, Position};

use super::{
    ProveError,
    output::{Job, Output},
};
use crate::Solver;

/// An answer to one reply is tried on others only if playing it out takes at most so many moves.
const CHEAP: usize = 64;

pub(super) fn prove(job: Job, solver: &mut Solver, out: &mut Output) -> Result<(), ProveError> {
    let Job { position, control, memory } = job;
    let outcome = solver.verdict(position, control)?.outcome;
    let prover = match outcome {
        Outcome::Win(_) => position.to_move(),
        Outcome::Loss(_) => position.to_move().other(),
        Outcome::Draw => return Err(ProveError::Rule(position.game().rule())),
        Outcome::Unknown => return Err(ProveError::Stopped),
    };
    out.claim(position, outcome)?;
    let mut writer = Writer {
        solver,
        control: &control.clone().unsaved(),
        out,
        replay: Replay::new(position, prover, Default::default()).literal(),
        written: HashMap::new(),
        won: HashMap::new(),
        limit: room_for::<[u8; 512]>(memory),
    };
    let last = match position.to_move() == prover {
        true => writer.my_turn(position)?,
        false => writer.their_turn(position, None)?,
    };
    // It comes last even if it repeats an earlier play.
    out.play(last.0, control)?;
    out.write(&Record::End)
}

/// A play's number, and the moves that it takes to play it out against every reply.
#[derive(Clone, Copy)]
struct Answer {
    number: usize,
    work: usize,
}

struct Writer<'a, 'o> {
    solver: &'a mut Solver,
    control: &'a Control,
    out: &'a mut Output<'o>,
    /// It has the position in hand, and the plays so far.
    replay: Replay,
    /// The number of each play.
    written: HashMap<Play, usize>,
    /// By the stones, the answer in each position that the solver was asked about.
    won: HashMap<Vec<Option<Player>>, Answer>,
    limit: usize,
}

impl Writer<'_, '_> {
    fn after<T>(
        &mut self,
        position: &Position,
        cell: Cell,
        look: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        self.replay.set(cell, Some(position.to_move()));
        let seen = look(self, &position.after(cell).expect("the cell is free"));
        self.replay.set(cell, None);
        seen
    }

    /// The play for the solver's move, and its work.
    fn my_turn(&mut self, position: &Position) -> Result<(Play, usize), ProveError> {
        let cell = match self.solver.verdict(position, self.control)? {
            Verdict { outcome: Outcome::Win(_), best: Some(cell) } => cell,
            Verdict { outcome: Outcome::Unknown, .. } => return Err(ProveError::Stopped),
            _ => return Err(ProveError::Contradiction),
        };
        self.after(position, cell, |writer, next| match next.is_over() {
            true => Ok((Play { cell: Some(cell), ..Play::default() }, 1)),
            false => writer.their_turn(next, Some(cell)),
        })
    }

    /// The play that has just moved on `cell`, and its work.
    fn their_turn(
        &mut self,
        position: &Position,
        cell: Option<Cell>,
    ) -> Result<(Play, usize), ProveError> {
        let (mut groups, mut cheap, mut work) = (BTreeMap::<_, Vec<Cell>>::new(), Vec::new(), 1);
        for reply in self.replay.replies().ok_or(ProveError::Contradiction)? {
            let answer =
                self.after(position, reply, |writer, next| writer.answer(next, &mut cheap))?;
            if let Some(answer) = answer {
                groups.entry(answer.number).or_default().push(reply);
                work = answer.work.saturating_add(work);
            }
        }
        let rest =
            groups.iter().max_by_key(|(_, replies)| replies.len()).map(|(&number, _)| number);
        groups.retain(|&number, _| Some(number) != rest);
        let cases = groups.into_iter().map(|(number, replies)| (replies, (number, 0))).collect();
        Ok((Play { cell, cases, rest: rest.map(|number| (number, 0)), ..Play::default() }, work))
    }

    /// The prover's answer, or none if it wins at once. One that is `cheap` mostly serves again.
    fn answer(
        &mut self,
        position: &Position,
        cheap: &mut Vec<Answer>,
    ) -> Result<Option<Answer>, ProveError> {
        for answer in [None].into_iter().chain(cheap.iter().copied().map(Some)) {
            self.replay.meter.begin_step();
            if self.replay.my_turn(answer.map(|answer| answer.number)) == Ok(true) {
                return Ok(answer);
            }
        }
        let stones = position.board().cells();
        let answer = match self.won.get(stones) {
            Some(&answer) => answer,
            None => {
                let (play, work) = self.my_turn(position)?;
                Answer { number: self.write(play)?, work }
            }
        };
        if answer.work <= CHEAP {
            cheap.push(answer);
        } else {
            self.won.insert(stones.to_vec(), answer);
        }
        Ok(Some(answer))
    }

    fn write(&mut self, play: Play) -> Result<usize, ProveError> {
        if let Some(&number) = self.written.get(&play) {
            return Ok(number);
        }
        let full = || ProveError::OutOfMemory { limit: self.out.steps };
        if self.written.len() + self.won.len() >= self.limit {
            return Err(full());
        }
        let number = self.replay.add(play.clone()).map_err(|_| full())?;
        self.out.play(play.clone(), self.control)?;
        self.written.insert(play, number);
        Ok(number)
    }
}
