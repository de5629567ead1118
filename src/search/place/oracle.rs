//! Answers questions about one game, on all threads, sharing time between ways to settle them.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use super::{
    dfpn::Searcher,
    lines::Lines,
    node::Answer,
    state::{Side, State, Style},
    table::Table,
};
use crate::{
    rules::Game,
    search::{SolveError, control::Control, engine::Resources},
};

/// The nodes of a question's first turn. Turns double up to [`LONGEST_TURN`].
const FIRST_TURN: u64 = 256;
const LONGEST_TURN: u64 = 1 << 19;
/// Shorter turns are not worth starting threads for.
const SHARED_TURN: u64 = 4096;
/// Where more cells than this are free, only threats are likely to settle a position.
const OPEN_BOARD: usize = 64;

/// A question, with the searches that may still settle it, most promising first.
pub(crate) struct Inquiry<const W: usize> {
    /// Each with the only winner that carries over to the question, if the other does not.
    attempts: Vec<(State<W>, Option<Side>)>,
    turn: u64,
    pub answer: Option<Answer<W>>,
    /// The state that `answer` was found for.
    pub settled_by: Option<State<W>>,
}

impl<const W: usize> Inquiry<W> {
    pub fn new(state: State<W>) -> Self {
        let styled = |style| (State { style, ..state.clone() }, Some(Side::Attacker));
        let mut attempts = Vec::new();
        if state.is_unrestricted() {
            attempts.push(styled(Style::Threes));
            if state.free.len() > OPEN_BOARD {
                attempts.push(styled(Style::Twos));
            }
            if !state.needs(Side::Defender).is_empty() {
                attempts.push((state.disarmed(), Some(Side::Defender)));
            }
        }
        attempts.push((state, None));
        Inquiry { attempts, turn: FIRST_TURN, answer: None, settled_by: None }
    }
}

/// The search for one game, with what it has learnt.
pub(crate) struct Oracle<const W: usize> {
    pub lines: Lines<W>,
    pub(super) table: Table<W>,
    threads: usize,
}

impl<const W: usize> Oracle<W> {
    pub fn new(game: &Game, resources: Resources) -> Result<Self, SolveError> {
        let lines = Lines::new(game);
        Ok(Oracle { lines, table: Table::new(resources.memory), threads: resources.threads })
    }

    /// Works on `state` until it is answered or `control` says to stop.
    pub fn settle(&self, state: State<W>, control: &Control) -> Result<Inquiry<W>, SolveError> {
        let mut inquiry = Inquiry::new(state);
        while inquiry.answer.is_none() && !control.should_stop() {
            self.advance(&mut inquiry, control)?;
        }
        Ok(inquiry)
    }

    /// Gives an unanswered inquiry one turn. Its first attempt gets most of that.
    pub fn advance(&self, inquiry: &mut Inquiry<W>, control: &Control) -> Result<(), SolveError> {
        let mut index = 0;
        while let Some((state, carries)) = inquiry.attempts.get(index) {
            let nodes = if index == 0 { inquiry.turn } else { inquiry.turn / 16 };
            match self.search(state, nodes, control) {
                None => index += 1,
                Some(answer) => {
                    let settles = carries.is_none_or(|side| side == answer.winner);
                    let (state, _) = inquiry.attempts.remove(index);
                    if settles {
                        (inquiry.answer, inquiry.settled_by) = (Some(answer), Some(state));
                        break;
                    }
                }
            }
        }
        inquiry.turn = (inquiry.turn * 2).min(LONGEST_TURN);
        Ok(())
    }

    /// Every thread starts at `state`; they share nodes, and spread out over their children.
    fn search(&self, state: &State<W>, nodes: u64, control: &Control) -> Option<Answer<W>> {
        let halt = AtomicBool::new(false);
        let work = || {
            let mut searcher = Searcher::new(&self.lines, &self.table, control, &halt);
            let answer = searcher.solve(state.clone(), nodes);
            halt.store(true, Relaxed);
            answer
        };
        if self.threads == 1 || nodes < SHARED_TURN {
            return work();
        }
        thread::scope(|scope| {
            // A thread that the system refuses is only a helper fewer.
            let spawn =
                |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..self.threads).filter_map(spawn).collect();
            let join = |helper: thread::ScopedJoinHandle<_>| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            helpers.into_iter().map(join).fold(work(), Option::or)
        })
    }
}
