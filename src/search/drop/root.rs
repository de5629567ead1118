//! Finds a position's score with a series of null-window searches, on as many threads and as large
//! a table as the work turns out to need.

use std::{io, sync::Arc};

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
/// The nodes of a first attempt, which is too short to start other threads for.
const ALONE: u64 = 4_000;
/// After an attempt that runs out, this part of its budget goes to looking for short wins.
const LOOK_SHARE: u64 = 16;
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
        lanes: L,
        order: O,
        Resources { threads, memory }: Resources,
    ) -> Result<Self, SolveError> {
        let threads = threads.min(memory / (2 * THREAD_BYTES)).max(1);
        let refused = |source| SolveError::Memory { bytes: memory, source };
        let mut table = Table::new::<S::Bits>(memory - threads * THREAD_BYTES, shape.bits())
            .map_err(refused)?;
        table.set_size::<S::Bits>(STAGES[0].0);
        let workspaces = (0..threads)
            .map(|_| Workspace::new(&shape, lanes, NEAR_BYTES).map_err(refused))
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
        let mut known =
            (Bounds { low: -win_in(4, empty), high: win_in(3, empty) }, node.moves.lowest());
        let enough =
            control.enough().map(|plies| win_in(plies.min(empty as usize) as u32, empty).max(1));
        let mut budget = ALONE;
        while let Some(target) = inner_target(known.0, enough)
            && !control.should_stop()
        {
            if self.test(node, target, budget, control, &mut known) {
                continue;
            }
            // That search may wander for ever past a short win, so a share of the work goes to
            // looking for one. The table lets both resume about where they stopped.
            let until = control.nodes().saturating_add(budget / LOOK_SHARE);
            while let Some(target) = outer_target(known.0)
                && self.test(
                    node,
                    target,
                    until.saturating_sub(control.nodes()),
                    control,
                    &mut known,
                )
            {}
            budget = budget.saturating_mul(4);
        }
        known
    }

    /// Adds one null-window search to what is `known`, unless it takes more than `budget` nodes.
    fn test(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        budget: u64,
        control: &Control,
        known: &mut (Bounds, S::Bits),
    ) -> bool {
        while self.stage < STAGES.len() && self.searched >= STAGES[self.stage].1 {
            self.stage += 1;
            self.table.reset::<S::Bits>(STAGES.get(self.stage).map_or(usize::MAX, |stage| stage.0));
        }
        let stage_left = STAGES.get(self.stage).map_or(u64::MAX, |stage| stage.1 - self.searched);
        let before = control.nodes();
        let context = Context {
            shape: self.shape,
            order: &self.order,
            table: &self.table,
            book: self.book.as_deref(),
            control,
            until: before.saturating_add(budget.min(stage_left)),
        };
        let result = match &mut self.workspaces[..] {
            [mine, others @ ..] if budget > ALONE && !others.is_empty() => {
                context.search_together(node, target, mine, others)
            }
            all => context.search(node, target, &mut all[0], None),
        };
        self.searched += control.nodes() - before;
        if let Some((score, bit)) = result {
            *known = (
                known.0.and(Bounds::from_search(score, target)),
                if score >= target { bit } else { known.1 },
            );
        }
        result.is_some()
    }
}

impl<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>> Engine for Root<S, L, O> {
    fn solve(&mut self, position: &Position, control: &Control) -> Result<Verdict, SolveError> {
        if let Some(path) = control.checkpoint() {
            let source = io::Error::new(
                io::ErrorKind::Unsupported,
                "Connect Four searches keep none; `inarow book` saves its work as it goes",
            );
            return Err(SolveError::Checkpoint { path: path.into(), source });
        }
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
///
/// Any loss, and a win of this score, may be `enough`.
fn inner_target(Bounds { low, high }: Bounds, enough: Option<Score>) -> Option<Score> {
    let known = low == high || enough.is_some_and(|enough| low >= enough || high < 0);
    (!known).then(|| enough.unwrap_or(1).clamp(low + 1, high))
}

/// The test for the shortest win, by either player, that is not yet ruled out.
fn outer_target(Bounds { low, high }: Bounds) -> Option<Score> {
    (low < high).then_some(if high >= -low { high } else { low + 1 })
}
