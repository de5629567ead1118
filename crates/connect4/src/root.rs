//! Finds a position's score with a series of null-window searches, on as many threads and as large
//! a table as the work turns out to need.

use std::sync::{Arc, Mutex};

use inarow_engine::{Control, Engine, Resources, SolveError, Verdict, checkpoint::WORTH_SAVING};
use inarow_machine::memory::lock;
use inarow_rules::{Game, Outcome, Position};

use crate::{
    bits::{Bits, Lanes},
    book::Book,
    children::Children,
    ledger::Ledger,
    node::Node,
    order::Order,
    patterns::playable,
    score::{self, Score, win_in},
    search::{Context, Workspace},
    shape::Shape,
    strategy::{self, Stacks, Strategy},
    table::{Bounds, Table},
};

/// The table's size in bytes until so many nodes have been searched; after the last stage it takes
/// all the memory. Touching fresh memory costs more than a small search does.
const STAGES: [(usize, u64); 3] =
    [(64 << 10, 10_000), (2 << 20, 1_000_000), (32 << 20, 30_000_000)];
/// The nodes of a first attempt, which is too short to start other threads for.
const ALONE: u64 = 4_000;
/// After an attempt that runs out, this part of its budget goes to looking for short wins.
const LOOK_SHARE: u64 = 16;
/// Of a budget up to this, a quarter does.
const EARLY: u64 = 64_000;
/// With fewer empty cells than this, no search wanders far enough for such looks to pay.
const LOOK_CELLS: u32 = 28;
/// Each thread's own table, sized to stay in its cache, and its stack and levels.
const NEAR_BYTES: usize = 512 << 10;
const THREAD_BYTES: usize = NEAR_BYTES + (128 << 10);

/// A ledger takes this part of the memory, up to what is saved in a moment.
const LEDGER_SHARE: usize = 16;
const LEDGER_BYTES: usize = 64 << 20;

/// The Connect Four engine for one shape, one kind of lanes and one move order.
pub struct Root<S: Shape, L, O> {
    game: Game,
    shape: S,
    order: O,
    table: Table,
    book: Option<Arc<Book>>,
    /// One for each thread.
    workspaces: Vec<Workspace<L>>,
    /// The bytes that the table may take.
    memory: usize,
    /// Made for the first search that has a checkpoint.
    ledger: Option<Mutex<Ledger<S::Bits>>>,
    /// For [`Strategy`].
    children: Children<L>,
    stage: usize,
    /// The nodes searched since the engine was made.
    searched: u64,
}

impl<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>> Root<S, L, O> {
    pub fn new(
        game: &Game,
        shape: S,
        lanes: L,
        order: O,
        Resources { threads, memory }: Resources,
    ) -> Result<Self, SolveError> {
        let threads = threads.min(memory / (2 * THREAD_BYTES)).max(1);
        let refused = |source| SolveError::Memory { bytes: memory, source };
        let for_table = memory - threads * THREAD_BYTES;
        let mut table = Table::new::<S::Bits>(for_table, shape.bits()).map_err(refused)?;
        table.set_size::<S::Bits>(STAGES[0].0);
        let workspaces = (0..threads)
            .map(|_| Workspace::new(&shape, lanes, NEAR_BYTES).map_err(refused))
            .collect::<Result<_, _>>()?;
        Ok(Root {
            game: game.clone(),
            shape,
            order,
            table,
            book: None,
            workspaces,
            memory: for_table,
            ledger: None,
            children: Children::new(lanes),
            stage: 0,
            searched: 0,
        })
    }

    /// Loads the query's checkpoint if it is new, and otherwise saves it `now` or when that is due.
    fn keep_checkpoint(&mut self, control: &Control, now: bool) -> Result<(), SolveError> {
        if control.checkpoint().is_none() {
            return Ok(());
        }
        let ledger = self.ledger.get_or_insert_with(|| {
            let bytes = (self.memory / LEDGER_SHARE).min(LEDGER_BYTES);
            self.memory -= bytes;
            self.table.reset::<S::Bits>(stage_bytes(self.stage).min(self.memory));
            Mutex::new(Ledger::new(&self.game, bytes))
        });
        let mut ledger = lock(ledger);
        ledger.keep(control, now)?;
        if std::mem::take(&mut ledger.is_loaded) {
            let needed = ledger.table_bytes();
            drop(ledger);
            self.grow(STAGES.partition_point(|stage| stage.0 < needed).max(self.stage), control);
        }
        Ok(())
    }

    /// Gives the table the size of a `stage`, and all that the ledger has.
    fn grow(&mut self, stage: usize, control: &Control) {
        self.stage = stage;
        self.table.grow::<S::Bits>(stage_bytes(stage).min(self.memory), control);
        if let Some(ledger) = &self.ledger {
            lock(ledger).fill(&self.table, &control.whole());
        }
    }

    /// Bounds on the score, and a move that keeps the lower. As far as `control` allows, they decide
    /// the `wanted` target or, with none, meet.
    fn narrow(
        &mut self,
        node: &Node<S::Bits>,
        wanted: Option<Score>,
        control: &Control,
    ) -> Result<(Bounds, S::Bits), SolveError> {
        self.keep_checkpoint(control, false)?;
        let (empty, playable) = (node.empty(&self.shape), playable(&self.shape, node.stones));
        let exactly =
            |score, moves: S::Bits| Ok((Bounds { low: score, high: score }, moves.lowest()));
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
        let next = |bounds: Bounds| match wanted {
            Some(target) => bounds.decide(target).is_none().then_some(target),
            None => inner_target(bounds, enough),
        };
        let mut budget = ALONE;
        while let Some(target) = next(known.0)
            && !control.should_stop()
        {
            if self.attempt(node, target, budget, control, &mut known) {
                continue;
            }
            self.keep_checkpoint(control, false)?;
            if empty < LOOK_CELLS {
                budget = budget.saturating_mul(64);
                continue;
            }
            // That search may wander for ever past a short win, so a share of the work goes to
            // looking for one. The table lets both resume about where they stopped.
            let until =
                control.nodes().saturating_add((budget / LOOK_SHARE).max(budget.min(EARLY) / 4));
            while let Some(target) = outer_target(known.0)
                && self.attempt(
                    node,
                    target,
                    until.saturating_sub(control.nodes()),
                    control,
                    &mut known,
                )
            {}
            budget = budget.saturating_mul(4);
        }
        Ok(known)
    }

    /// [`narrow`](Self::narrow) for a position, with the checkpoint saved at the end.
    fn answer(
        &mut self,
        position: &Position,
        wanted: Option<Score>,
        control: &Control,
    ) -> Result<(Bounds, S::Bits), SolveError> {
        let before = control.nodes();
        control.count(1);
        let known = self.narrow(&Node::of(&self.shape, position), wanted, control)?;
        self.keep_checkpoint(control, control.nodes() - before >= WORTH_SAVING)?;
        Ok(known)
    }

    /// Adds one null-window search to what is `known`, unless it takes more than `budget` nodes.
    fn attempt(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        budget: u64,
        control: &Control,
        known: &mut (Bounds, S::Bits),
    ) -> bool {
        while self.stage < STAGES.len() && self.searched >= STAGES[self.stage].1 {
            self.grow(self.stage + 1, control);
        }
        let stage_left = STAGES.get(self.stage).map_or(u64::MAX, |stage| stage.1 - self.searched);
        let before = control.nodes();
        let context = Context {
            shape: self.shape,
            order: &self.order,
            table: &self.table,
            book: self.book.as_deref(),
            ledger: self.ledger.as_ref().filter(|_| control.checkpoint().is_some()),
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
        let (Bounds { low, high }, best) = self.answer(position, None, control)?;
        let outcome = score::outcome(position, low, high);
        Ok(Verdict {
            outcome,
            best: (outcome != Outcome::Unknown).then(|| self.shape.cell_of(best)),
        })
    }

    fn test(
        &mut self,
        position: &Position,
        is_enough: &dyn Fn(Outcome) -> bool,
        control: &Control,
    ) -> Result<Option<[Outcome; 2]>, SolveError> {
        let target = score::least(position, is_enough);
        let (bounds, _) = self.answer(position, Some(target), control)?;
        Ok(Some([bounds.low, bounds.high].map(|score| score::outcome(position, score, score))))
    }
}

impl<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>> crate::Connect4 for Root<S, L, O> {
    fn use_book(&mut self, book: Option<Arc<Book>>) {
        self.book = book;
    }
}

impl<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>> Strategy for Root<S, L, O> {
    fn column(
        &mut self,
        stacks: Stacks,
        must_win: bool,
        control: &Control,
    ) -> Result<Option<usize>, SolveError> {
        let Some(node) = stacks.node(&self.shape, 0) else { return Ok(None) };
        // A book's moves are the fastest, which makes the proof of 7x6 nearly twice as large.
        let (target, book) = (Score::from(must_win), self.book.take());
        let found = match strategy::by_rule(&self.shape, &node, target, &mut self.children) {
            Some(bit) => Ok((Bounds::from_search(target, target), bit)),
            None => self.narrow(&node, Some(target), control),
        };
        self.book = book;
        let (bounds, bit) = found?;
        Ok((bounds.low >= target).then(|| self.shape.column(bit.first()) as usize))
    }

    fn rule(&self, stacks: Stacks, must_win: bool) -> Option<(u128, Vec<u128>)> {
        strategy::rule(&self.shape, stacks, Score::from(must_win))
    }
}

fn stage_bytes(stage: usize) -> usize {
    STAGES.get(stage).map_or(usize::MAX, |stage| stage.0)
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
