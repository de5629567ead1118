//! Fills a book, costliest positions first, in a file that survives being killed.

use std::{
    collections::BinaryHeap,
    fs::{File, OpenOptions},
    io::Write,
    mem,
    ops::ControlFlow,
    path::PathBuf,
};

use inarow_connect4::book::{Book, BookError, Key};
use inarow_engine::{Monitor, Query};
use inarow_rules::{Game, Position};

use crate::Solver;

/// How many positions have their moves solved together, which gives every thread work.
const BATCH: usize = 8;
/// How many positions of the fixed depth are walked, and then solved together.
const STRETCH: usize = 2048;
/// The bytes of a position: in the book, the solver's copy, the frontier and a file being saved;
/// and in the set of those walked, while that grows.
const BYTES_IN_BOOK: usize = 320;
const BYTES_IN_HAND: usize = 120;

/// Builds an opening book in a file, or goes on with the one that is there.
///
/// It first solves every position up to a [`depth`](BookBuilder::depth). Then it repeatedly takes
/// the position that cost most to solve and adds those one move on, where costly ones are likeliest.
/// Each is written as soon as it is solved, so the file is a usable book at every moment.
#[derive(Clone, Debug)]
pub struct BookBuilder {
    game: Game,
    path: PathBuf,
    depth: usize,
    min_nodes: u64,
    max_positions: usize,
    keep: usize,
    monitor: Monitor,
}

/// How far a [`BookBuilder`] has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BookProgress {
    /// The positions in the book.
    pub positions: usize,
    /// The positions still to solve in the batch now in hand.
    pub pending: usize,
    /// Once the fixed depth is done, about how many nodes the positions now being extended took.
    pub frontier_nodes: Option<u64>,
}

impl BookBuilder {
    /// Unless told otherwise, positions that took fewer nodes are not extended.
    pub const DEFAULT_MIN_NODES: u64 = 500_000;

    /// A builder of the book for `game` at `path`.
    pub fn new(game: Game, path: impl Into<PathBuf>) -> BookBuilder {
        let (min_nodes, max_positions) = (BookBuilder::DEFAULT_MIN_NODES, usize::MAX);
        BookBuilder {
            game,
            path: path.into(),
            depth: 0,
            min_nodes,
            max_positions,
            keep: usize::MAX,
            monitor: Monitor::new(),
        }
    }

    /// Solves every position of up to this many plies, the deepest first.
    #[must_use]
    pub fn depth(self, depth: usize) -> BookBuilder {
        BookBuilder { depth, ..self }
    }

    /// Ends when every position that took this many nodes has been extended.
    #[must_use]
    pub fn min_nodes(self, min_nodes: u64) -> BookBuilder {
        BookBuilder { min_nodes, ..self }
    }

    /// Ends when the book has this many positions.
    #[must_use]
    pub fn max_positions(self, max_positions: usize) -> BookBuilder {
        BookBuilder { max_positions, ..self }
    }

    /// Once the book is finished, keeps only this many positions: the costliest and earliest.
    #[must_use]
    pub fn keep(self, keep: usize) -> BookBuilder {
        BookBuilder { keep, ..self }
    }

    /// Lets another thread watch the work, or end it early with the book as it stands.
    #[must_use]
    pub fn monitor(self, monitor: Monitor) -> BookBuilder {
        BookBuilder { monitor, ..self }
    }

    /// Builds the book with `solver` and within its memory, calling `progress` after each position.
    pub fn run(
        &self,
        solver: Solver,
        progress: impl FnMut(BookProgress),
    ) -> Result<Book, BookError> {
        let book = Book::resume(&self.path, &self.game)?;
        book.save(&self.path)?;
        let file = OpenOptions::new().append(true).open(&self.path)?;
        let memory = solver.resources().memory;
        let mut job = Job {
            builder: self,
            solver,
            book,
            file,
            progress,
            frontier: BinaryHeap::new(),
            memory,
            reserved: 0,
        };
        job.frontier.extend(job.book.entries().map(|(key, entry)| (entry.cost, key)));
        for plies in (0..=self.depth.min(self.game.cells() - 1)).rev() {
            job.solve_ply(plies)?;
        }
        job.solver.set_book(job.book.clone().into());
        job.extend()?;
        // Windows replaces no file that is open.
        drop(job.file);
        // An unfinished book stays whole, so that the work can go on.
        let book =
            job.book.trimmed(if self.monitor.is_cancelled() { usize::MAX } else { self.keep });
        book.save(&self.path)?;
        Ok(book)
    }
}

struct Job<'a, P> {
    builder: &'a BookBuilder,
    solver: Solver,
    book: Book,
    file: File,
    progress: P,
    /// The cost and key of each position that this run has not extended.
    frontier: BinaryHeap<(u8, Key)>,
    /// The bytes for the solver and the book together, and those that the solver has given up.
    memory: usize,
    reserved: usize,
}

impl<P: FnMut(BookProgress)> Job<'_, P> {
    fn is_done(&self) -> bool {
        self.builder.monitor.is_cancelled() || self.book.len() >= self.builder.max_positions
    }

    /// Takes from the solver what the book needs, with so many more positions `in_hand`.
    fn make_room(&mut self, in_hand: usize) -> Result<(), BookError> {
        let needed = self.book.len() * BYTES_IN_BOOK + in_hand * BYTES_IN_HAND;
        if needed > self.reserved {
            let most = self.memory - Solver::MIN_MEMORY;
            if needed > most {
                return Err(BookError::OutOfMemory { positions: self.book.len() });
            }
            // Each change costs the solver its table, so there are few.
            self.reserved = (2 * needed).max(self.memory / 16).min(most);
            self.solver = mem::take(&mut self.solver).with_memory(self.memory - self.reserved);
        }
        Ok(())
    }

    /// Adds the positions after exactly `plies` moves, as they are found.
    fn solve_ply(&mut self, plies: usize) -> Result<(), BookError> {
        self.solver.set_book(self.book.clone().into());
        let (mut walk, mut walked) = (self.book.walk(&self.builder.game, plies).peekable(), 0);
        while walk.peek().is_some() && !self.is_done() {
            walked += STRETCH;
            self.make_room(walked)?;
            self.solve(walk.by_ref().take(STRETCH).filter(|p| p.ply() == plies).collect(), None)?;
        }
        Ok(())
    }

    fn extend(&mut self) -> Result<(), BookError> {
        let nodes = |cost: u8| (f64::from(cost) / 4.0).exp2() as u64;
        let is_costly = |&(cost, _): &(u8, Key)| nodes(cost) >= self.builder.min_nodes;
        while let Some(&(cost, _)) =
            self.frontier.peek().filter(|top| is_costly(top) && !self.is_done())
        {
            self.make_room(0)?;
            let keys: Vec<_> =
                (0..BATCH).map_while(|_| self.frontier.pop()).filter(is_costly).collect();
            let parents: Vec<_> =
                keys.into_iter().filter_map(|(_, key)| self.book.position_of(key)).collect();
            self.solve(self.book.successors(&parents).collect(), Some(nodes(cost)))?;
        }
        Ok(())
    }

    /// Adds those of `positions` that the book lacks.
    fn solve(
        &mut self,
        mut positions: Vec<Position>,
        frontier_nodes: Option<u64>,
    ) -> Result<(), BookError> {
        positions.retain(|position| !self.book.contains(position));
        positions.truncate(if self.is_done() {
            0
        } else {
            self.builder.max_positions - self.book.len()
        });
        let (monitor, mut result) = (&self.builder.monitor, Ok(()));
        self.solver.solve_each(
            &positions,
            &Query::new().monitor(monitor.clone()),
            |index, solution| {
                if monitor.is_cancelled() {
                    return ControlFlow::Break(());
                }
                result = solution.map_err(BookError::from).and_then(|solution| {
                    let (key, entry) = self.book.entry_for(&positions[index], &solution)?;
                    self.file.write_all(&self.book.appendix(key, entry))?;
                    self.book.insert(key, entry);
                    self.frontier.push((entry.cost, key));
                    let pending = positions.len() - index - 1;
                    (self.progress)(BookProgress {
                        positions: self.book.len(),
                        pending,
                        frontier_nodes,
                    });
                    Ok(())
                });
                if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        result
    }
}
