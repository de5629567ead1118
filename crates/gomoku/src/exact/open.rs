//! The positions that the exact search has begun and not settled, within a fixed amount of memory.
//!
//! Threats transpose in every order, so these form a graph and not a tree: a node is found by its
//! position and question. Dropping one loses only work.

use std::sync::{Arc, Mutex};

use inarow_machine::memory::lock;
use inarow_rules::{Cell, Player};
use rustc_hash::FxHashMap;

use super::question::Question;
use crate::board::{Board, Points};

/// The proof number and the disproof number: the estimated work to show that the attacker wins, and
/// that it does not.
pub(super) type ProofNumbers = [f32; 2];

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub cell: u16,
    /// As they were when it was last visited from here.
    pub numbers: ProofNumbers,
}

pub(super) struct Node {
    /// The moves that are not settled.
    pub children: Vec<Child>,
    /// If the defender is to move: what the wins after the moves that are gone have in common.
    pub zone: Points,
    pub plies: u16,
    pub longest: Option<Cell>,
    /// Where the defender faces no threat yet, the work after which to look for one again.
    pub next_pass: Option<u64>,
    pub work: u64,
}

impl Node {
    /// Drops the replies outside the `zone` of a win, which answers them.
    pub fn keep_within(&mut self, zone: &Points) {
        self.children.retain(|child| zone.has(child.cell.into()));
    }
}

/// A node, with all the stones of its position, so that a match is never false.
pub(super) struct Shared {
    stones: [Points; 2],
    pub node: Mutex<Node>,
}

struct Entry {
    shared: Arc<Shared>,
    bytes: u32,
    /// How often room has been made since its last use.
    age: u32,
}

impl Entry {
    /// What it would cost to lose. One that a thread is in is never dropped.
    fn worth(&self) -> u64 {
        match Arc::strong_count(&self.shared) {
            1 => lock(&self.shared.node).work >> self.age.min(63),
            _ => u64::MAX,
        }
    }
}

pub(super) struct OpenNodes {
    entries: FxHashMap<(u64, Player, Question), Entry>,
    bytes: usize,
    most_bytes: usize,
}

fn key(board: &Board, question: Question) -> (u64, Player, Question) {
    (board.hash(), board.mover(), question)
}

impl OpenNodes {
    pub fn new(most_bytes: usize) -> OpenNodes {
        OpenNodes { entries: FxHashMap::default(), bytes: 0, most_bytes }
    }

    pub fn find(&mut self, board: &Board, question: Question) -> Option<Arc<Shared>> {
        let entry = self.entries.get_mut(&key(board, question))?;
        entry.age = 0;
        (entry.shared.stones == *board.stones()).then(|| Arc::clone(&entry.shared))
    }

    pub fn add(&mut self, board: &Board, question: Question, node: Node) -> Arc<Shared> {
        /// The map's slots while it grows, and the allocator's own records.
        const OVERHEAD: usize = 160;
        if self.bytes > self.most_bytes {
            self.drop_cheaper_half();
        }
        let bytes = size_of::<Shared>() + node.children.capacity() * size_of::<Child>() + OVERHEAD;
        let shared = Arc::new(Shared { stones: *board.stones(), node: Mutex::new(node) });
        let entry = Entry { shared: Arc::clone(&shared), bytes: bytes as u32, age: 0 };
        let old = self.entries.insert(key(board, question), entry);
        self.bytes = self.bytes + bytes - old.map_or(0, |old| old.bytes as usize);
        shared
    }

    pub fn remove(&mut self, board: &Board, question: Question) {
        let old = self.entries.remove(&key(board, question));
        self.bytes -= old.map_or(0, |old| old.bytes as usize);
    }

    fn drop_cheaper_half(&mut self) {
        let mut worths: Vec<u64> = self.entries.values().map(Entry::worth).collect();
        let middle = worths.len() / 2;
        let median = (*worths.select_nth_unstable(middle).1).min(u64::MAX - 1);
        self.entries.retain(|_, entry| entry.worth() > median);
        self.entries.values_mut().for_each(|entry| entry.age += 1);
        self.bytes = self.entries.values().map(|entry| entry.bytes as usize).sum();
    }
}
