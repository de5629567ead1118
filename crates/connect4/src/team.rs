//! How threads that search the same tree stay out of each other's way.
//!
//! All start from the root and share the table. Each announces the nodes that it is in, so that
//! the others turn to their siblings first (Weill's ABDADA), and abandons a node as soon as the
//! table shows that another has decided it. Announcements affect only the order of moves.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crate::{
    bits::Bits,
    score::Score,
    table::{self, Table},
};

const SLOT_BITS: u32 = 13;

/// A search that ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// A limit was reached, or another thread has finished the whole search.
    Stop,
    /// Another thread has decided the node that this one is searching at this ply.
    Decided(u32),
}

/// The state that the threads of one search share.
pub struct Team {
    /// By hash of the key, how many threads are in a node.
    present: Box<[AtomicU32]>,
    started: AtomicBool,
    finished: AtomicBool,
}

impl Team {
    pub fn new() -> Team {
        let present = (0..1 << SLOT_BITS).map(|_| AtomicU32::new(0)).collect();
        Team { present, started: AtomicBool::new(false), finished: AtomicBool::new(false) }
    }

    /// Runs one thread's `search`. The first to end stops the others.
    pub fn join<B, T>(&self, search: impl FnOnce(Member<'_, B>) -> T) -> T {
        let result = search(Member {
            team: self,
            is_first: !self.started.swap(true, Relaxed),
            path: Vec::new(),
        });
        self.finished.store(true, Relaxed);
        result
    }

    #[inline(always)]
    fn slot<B: Bits>(&self, key: B) -> &AtomicU32 {
        &self.present[(table::hash(key) >> (64 - SLOT_BITS)) as usize]
    }
}

/// One thread's part in a team.
pub struct Member<'a, B> {
    team: &'a Team,
    is_first: bool,
    /// The key, ply and target of each announced node that the thread is in.
    path: Vec<(B, u32, Score)>,
}

impl<B: Bits> Member<'_, B> {
    pub fn is_first(&self) -> bool {
        self.is_first
    }

    /// How many threads seem to be searching the node with this key.
    #[inline(always)]
    pub fn present(&self, key: B) -> u32 {
        self.team.slot(key).load(Relaxed)
    }

    #[inline(always)]
    pub fn enter(&mut self, key: B, ply: u32, target: Score) {
        self.team.slot(key).fetch_add(1, Relaxed);
        self.path.push((key, ply, target));
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        if let Some((key, ..)) = self.path.pop() {
            self.team.slot(key).fetch_sub(1, Relaxed);
        }
    }

    /// Interrupts work that the other threads have made pointless.
    pub fn check(&self, table: &Table) -> Result<(), Interrupt> {
        if self.team.finished.load(Relaxed) {
            return Err(Interrupt::Stop);
        }
        let decided =
            self.path.iter().find(|&&(key, _, target)| table.get(key).decide(target).is_some());
        decided.map_or(Ok(()), |&(_, ply, _)| Err(Interrupt::Decided(ply)))
    }
}
