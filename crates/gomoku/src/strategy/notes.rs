//! What is known of the positions that are still open: the moves in hand, and who is at work there.
//!
//! With these, every thread and every resumed search goes on with the same moves.

use std::{collections::HashMap, sync::Mutex};

use inarow_machine::memory::lock;
use inarow_rules::Cell;

use super::windows::{Label, Windows};
use crate::alphabeta::Score;

/// A move that the engine has proposed.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cell: Cell,
    /// The engine's score or, once a try has failed, that of the position where it did.
    pub score: Score,
    pub has_failed: bool,
    /// How many of its tries have run out of their budget.
    pub overruns: u8,
}

#[derive(Default)]
pub(super) struct Notes {
    /// By the key of a position's label, with the moves on the image that has that hash.
    pub candidates: Mutex<HashMap<u64, Vec<Candidate>>>,
    /// A key for each thread at each position that it has taken up.
    taken: Mutex<Vec<u64>>,
}

impl Notes {
    /// The bytes that a position takes, with its share of the table.
    const BYTES: usize = 200;

    pub fn bytes(&self) -> usize {
        lock(&self.candidates).len() * Notes::BYTES
    }

    pub fn read(&self, windows: &Windows, label: Label) -> Vec<Candidate> {
        let mut candidates = lock(&self.candidates).get(&label.key).cloned().unwrap_or_default();
        for candidate in &mut candidates {
            candidate.cell = windows.image(windows.inverse(label.symmetry()), candidate.cell);
        }
        candidates
    }

    /// Notes a failure. A new move is noted only if no other is waiting for its first try.
    pub fn write(&self, windows: &Windows, label: Label, candidate: Candidate) {
        let cell = windows.image(label.symmetry(), candidate.cell);
        let mut all = lock(&self.candidates);
        let candidates = all.entry(label.key).or_default();
        if candidate.has_failed || candidates.iter().all(|other| other.has_failed) {
            candidates.retain(|other| other.cell != cell);
            candidates.push(Candidate { cell, ..candidate });
        }
    }

    pub fn is_taken(&self, label: Label) -> bool {
        lock(&self.taken).contains(&label.key)
    }

    pub fn take(&self, label: Label) {
        lock(&self.taken).push(label.key);
    }

    pub fn leave(&self, label: Label) {
        let mut taken = lock(&self.taken);
        if let Some(index) = taken.iter().position(|&key| key == label.key) {
            taken.swap_remove(index);
        }
    }
}
