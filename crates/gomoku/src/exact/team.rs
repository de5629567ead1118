//! What the threads of the exact search share: all that is proved, all that is open, and where each
//! is at work.

use std::{
    io,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, AtomicU16, Ordering::Relaxed},
    },
};

use inarow_machine::memory::lock;

use super::{open::OpenNodes, table::TranspositionTable};
use crate::board::Board;

/// So many tables for each thread past the first keep them from waiting for a lock.
const TABLES_A_HELPER: usize = 7;
const SLOTS: usize = 1 << 12;
/// The open nodes take a quarter of the memory, up to what can be freed in a moment.
const MOST_OPEN_BYTES: usize = 128 << 20;

pub(super) struct Team {
    pub threads: usize,
    /// A position's hash says which has it.
    pub tables: Vec<Mutex<TranspositionTable>>,
    open: Vec<Mutex<OpenNodes>>,
    /// By hash, how many threads are in a position. That affects only the order of moves.
    present: Vec<AtomicU16>,
    is_finished: AtomicBool,
}

/// Which of so many tables has the position with this `hash`. They use its high half themselves.
pub(super) fn place(hash: u64, tables: usize) -> usize {
    (usize::from(hash as u16) * tables) >> u16::BITS
}

impl Team {
    pub fn new(cells: usize, threads: usize, bytes: usize) -> io::Result<Team> {
        let count = 1 + TABLES_A_HELPER * (threads - 1);
        let for_open = (bytes / 4).min(MOST_OPEN_BYTES);
        let open = (0..count).map(|_| Mutex::new(OpenNodes::new(for_open / count))).collect();
        let table = |_| TranspositionTable::new(cells, (bytes - for_open) / count).map(Mutex::new);
        let tables = (0..count).map(table).collect::<io::Result<_>>()?;
        let present = (0..SLOTS).map(|_| AtomicU16::new(0)).collect();
        Ok(Team { threads, tables, open, present, is_finished: AtomicBool::new(false) })
    }

    #[inline]
    pub fn table(&self, board: &Board) -> MutexGuard<'_, TranspositionTable> {
        lock(&self.tables[place(board.hash(), self.tables.len())])
    }

    #[inline]
    pub fn open(&self, board: &Board) -> MutexGuard<'_, OpenNodes> {
        lock(&self.open[place(board.hash(), self.open.len())])
    }

    pub fn is_taken(&self, hash: u64) -> bool {
        self.present[hash as usize % SLOTS].load(Relaxed) > 0
    }

    pub fn take(&self, hash: u64) -> u64 {
        self.present[hash as usize % SLOTS].fetch_add(1, Relaxed);
        hash
    }

    pub fn leave(&self, hash: u64) {
        self.present[hash as usize % SLOTS].fetch_sub(1, Relaxed);
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished.load(Relaxed)
    }

    /// The first thread to end its turn stops the others.
    pub fn set_finished(&self, is_finished: bool) {
        self.is_finished.store(is_finished, Relaxed);
    }
}
