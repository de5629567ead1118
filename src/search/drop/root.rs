//! Finds a position's score with a series of null-window searches, on as many threads and as large
//! a table as the work turns out to need.

use std::{sync::Arc, thread};

use super::{
    bits::{Bits, Lanes},
    book::Book,
    children::Children,
    node::Node,
    order::Order,
    patterns::playable,
    score::{self, Score, win_in},
    search::Search,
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
const STAGES: [(usize, u64); 2] = [(512 << 10, 30_000), (8 << 20, 500_000)];
/// The nodes that a search spends alone before other threads are started.
const ALONE: u64 = 4_000;
/// Kept back from the table for each thread's stack and levels.
const THREAD_MEMORY: usize = 128 << 10;

/// The Connect Four engine for one shape, one kind of lanes and one move order.
pub struct Root<S, L, O> {
    shape: S,
    order: O,
    table: Table,
    book: Option<Arc<Book>>,
    threads: usize,
    levels: Vec<Children<L>>,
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
        let threads = threads.min(memory / (4 * THREAD_MEMORY));
        let bytes = memory - threads * THREAD_MEMORY;
        let mut table = Table::new(bytes, shape.width() * shape.stride())
            .map_err(|source| SolveError::Memory { bytes, source })?;
        table.reset::<S::Bits>(STAGES[0].0);
        Ok(Root {
            shape,
            order,
            table,
            book: None,
            threads,
            levels: levels(&shape),
            stage: 0,
            searched: 0,
        })
    }

    /// The tightest bounds on the score that `control` allows, and a move that keeps the lower.
    fn narrow(&mut self, node: &Node<S::Bits>, control: &Control) -> (Bounds, S::Bits) {
        let empty = node.empty(&self.shape);
        let exactly = |score, moves: S::Bits| (Bounds { low: score, high: score }, moves.lowest());
        if node.wins(&self.shape) != S::Bits::ZERO {
            return exactly(win_in(1, empty), node.wins(&self.shape));
        }
        if node.moves == S::Bits::ZERO {
            return exactly(-win_in(2, empty), playable(&self.shape, node.stones));
        }
        if let Some(entry) = self.book.as_ref().and_then(|book| book.entry(&self.shape, node)) {
            let from_column = !S::Bits::ZERO;
            return exactly(
                entry.score,
                playable(&self.shape, node.stones)
                    & from_column.up(u32::from(entry.column) * self.shape.stride()),
            );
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

    /// One null-window search. It starts again, with what the table holds, when the table grows
    /// and when other threads join.
    fn test(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        control: &Control,
    ) -> Option<(Score, S::Bits)> {
        let mut alone = true;
        while !control.should_stop() {
            let stage_ends = STAGES.get(self.stage).map_or(u64::MAX, |stage| stage.1);
            if self.searched >= stage_ends {
                self.stage += 1;
                self.table
                    .reset::<S::Bits>(STAGES.get(self.stage).map_or(usize::MAX, |stage| stage.0));
                continue;
            }
            let before = control.nodes();
            let budget = (stage_ends - self.searched).min(if alone && self.threads > 1 {
                ALONE
            } else {
                u64::MAX
            });
            let search = || {
                Search::new(self.shape, &self.order, &self.table, control)
                    .with_book(self.book.as_deref())
                    .until(before.saturating_add(budget))
            };
            let result = match alone || self.threads == 1 {
                true => search().run(node, target, &mut self.levels),
                false => {
                    let (team, shape) = (Team::new(), self.shape);
                    let work = || {
                        let result = search().in_team(team.member()).run(
                            node,
                            target,
                            &mut levels::<S, L>(&shape),
                        );
                        team.finish();
                        result
                    };
                    thread::scope(|scope| {
                        // A thread that the system refuses is done without.
                        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
                        let helpers: Vec<_> = (1..self.threads).filter_map(spawn).collect();
                        helpers.into_iter().fold(work(), |result, helper| {
                            result.or(helper.join().expect("searches do not panic"))
                        })
                    })
                }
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

impl<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S> + Send> Engine for Root<S, L, O> {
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

/// Room for the moves of every ply.
pub fn levels<S: Shape, L: Lanes>(shape: &S) -> Vec<Children<L>> {
    (0..shape.cells()).map(|_| Children::default()).collect()
}

/// The next score to test, or none if enough is known.
fn next_target(Bounds { low, high }: Bounds, weak: bool) -> Option<Score> {
    let known = low == high || (weak && (low > 0 || high < 0));
    (!known).then(|| 1.clamp(low + 1, high))
}
