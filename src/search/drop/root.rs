//! Finds a position's score with a series of null-window searches, on as many threads and as large
//! a table as the work turns out to need.

use std::{sync::Arc, thread};

use super::{
    bits::{Bits, Lanes},
    book::Book,
    node::Node,
    order::Order,
    patterns::playable,
    score::{self, Score, win_in},
    search::{Context, Workspace},
    shape::Shape,
    table::{Bounds, Table},
    team::Team,
};
use crate::{
    rules::Position,
    search::{
        Outcome, SolveError,
        control::Control,
        engine::{Engine, Resources, Verdict},
    },
};

/// The table's size in bytes until so many nodes have been searched; after the last stage it takes
/// all the memory. Touching fresh memory costs more than a small search does.
const STAGES: [(usize, u64); 3] =
    [(64 << 10, 10_000), (2 << 20, 1_000_000), (32 << 20, 30_000_000)];
/// The nodes that a search spends alone before other threads are started.
const ALONE: u64 = 2_000;
/// Each thread's own table, sized to stay in its cache, and its stack and levels.
const NEAR_BYTES: usize = 512 << 10;
const THREAD_BYTES: usize = NEAR_BYTES + (128 << 10);

/// The Connect Four engine for one shape, one kind of lanes and one move order.
pub struct Root<S, L, O> {
    shape: S,
    order: O,
    table: Table,
    book: Option<Arc<Book>>,
    /// One for each thread.
    workspaces: Vec<Workspace<L>>,
    stage: usize,
    /// The nodes searched since the engine was made.
    searched: u64,
}

impl<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>> Root<S, L, O> {
    pub fn new(
        shape: S,
        order: O,
        Resources { threads, memory }: Resources,
    ) -> Result<Self, SolveError> {
        let threads = threads.min(memory / (2 * THREAD_BYTES)).max(1);
        let refused = |source| SolveError::Memory { bytes: memory, source };
        let mut table = Table::new::<S::Bits>(memory - threads * THREAD_BYTES, shape.bits())
            .map_err(refused)?;
        table.set_size::<S::Bits>(STAGES[0].0);
        let workspaces = (0..threads)
            .map(|_| Workspace::new(&shape, NEAR_BYTES).map_err(refused))
            .collect::<Result<_, _>>()?;
        Ok(Root { shape, order, table, book: None, workspaces, stage: 0, searched: 0 })
    }

    /// The tightest bounds on the score that `control` allows, and a move that keeps the lower.
    fn narrow(&mut self, node: &Node<S::Bits>, control: &Control) -> (Bounds, S::Bits) {
        let (empty, playable) = (node.empty(&self.shape), playable(&self.shape, node.stones));
        let exactly = |score, moves: S::Bits| (Bounds { low: score, high: score }, moves.lowest());
        if node.wins(&self.shape) != S::Bits::ZERO {
            return exactly(win_in(1, empty), node.wins(&self.shape));
        }
        if node.moves == S::Bits::ZERO {
            return exactly(-win_in(2, empty), playable);
        }
        if let Some(entry) = self.book.as_ref().and_then(|book| book.entry(&self.shape, node)) {
            let from_column = (!S::Bits::ZERO).up(u32::from(entry.column) * self.shape.stride());
            return exactly(entry.score, playable & from_column);
        }
        let mut bounds = Bounds { low: -win_in(4, empty), high: win_in(3, empty) };
        let mut best = node.moves.lowest();
        while let Some(target) = next_target(bounds, control.is_weak()) {
            let Some((score, bit)) = self.test(node, target, control) else { break };
            bounds = bounds.and(Bounds::from_search(score, target));
            best = if score >= target { bit } else { best };
        }
        (bounds, best)
    }

    /// One null-window search. It starts again when the table grows and when other threads join.
    fn test(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        control: &Control,
    ) -> Option<(Score, S::Bits)> {
        let mut alone = self.workspaces.len() > 1;
        while !control.should_stop() {
            let stage_ends = STAGES.get(self.stage).map_or(u64::MAX, |stage| stage.1);
            if self.searched >= stage_ends {
                self.stage += 1;
                self.table
                    .reset::<S::Bits>(STAGES.get(self.stage).map_or(usize::MAX, |stage| stage.0));
                continue;
            }
            let before = control.nodes();
            let budget = (stage_ends - self.searched).min(if alone { ALONE } else { u64::MAX });
            let context = Context {
                shape: self.shape,
                order: &self.order,
                table: &self.table,
                book: self.book.as_deref(),
                control,
                until: before.saturating_add(budget),
            };
            let (mine, others) = self.workspaces.split_first_mut()?;
            let result = if alone || others.is_empty() {
                context.search(node, target, mine, None)
            } else {
                let team = Team::new();
                let work = |workspace| {
                    let result = context.search(node, target, workspace, Some(team.member()));
                    team.finish();
                    result
                };
                thread::scope(|scope| {
                    // A thread that the system refuses is done without.
                    let spawn = |workspace| {
                        thread::Builder::new().spawn_scoped(scope, move || work(workspace)).ok()
                    };
                    let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
                    helpers.into_iter().fold(work(mine), |result, helper| {
                        result.or(helper.join().expect("searches do not panic"))
                    })
                })
            };
            self.searched += control.nodes() - before;
            if result.is_some() {
                return result;
            }
            alone = false;
        }
        None
    }
}

impl<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>> Engine for Root<S, L, O> {
    fn solve(&mut self, position: &Position, control: &Control) -> Result<Verdict, SolveError> {
        control.count(1);
        let (Bounds { low, high }, best) = self.narrow(&Node::of(&self.shape, position), control);
        let outcome = score::outcome(position, low, high);
        Ok(Verdict {
            outcome,
            best: (outcome != Outcome::Unknown).then(|| self.shape.cell_of(best)),
        })
    }

    fn use_book(&mut self, book: Option<Arc<Book>>) {
        self.book = book;
    }
}

/// The next score to test, or none if enough is known. Stepping out from a draw costs no more than
/// bisecting: each test leaves most of the next one's proof in the table, and may overshoot.
fn next_target(Bounds { low, high }: Bounds, weak: bool) -> Option<Score> {
    let known = low == high || (weak && (low > 0 || high < 0));
    (!known).then(|| 1.clamp(low + 1, high))
}
