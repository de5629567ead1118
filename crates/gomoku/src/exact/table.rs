//! What the exact search has proved, within a fixed amount of memory.
//!
//! Entries lie one after another, so a small search touches little, and an index finds them by
//! hash. Each holds all the stones of its position, so a match is never false.

use std::{io, sync::Mutex};

use inarow_engine::checkpoint::Results;
use inarow_machine::memory::{Words, lock};
use inarow_rules::Game;

use super::{
    question::{Fact, Question},
    team::place,
};
use crate::board::{Board, Points};

/// Facts of fewer than 16 nodes are not worth their space in a checkpoint.
const LEAST_COST: u8 = 4;

/// An entry's first word. The next is the hash; then come X's stones, O's and, for a win, the zone.
/// Checkpoints store this layout, so it must not change.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    /// The length of a win, or the plies within which there is none.
    plies: u16,
    /// The best move plus 1, or else 0.
    best: u16,
    /// The attacker, and the mover in the next bit.
    players: u8,
    style: u8,
    is_win: u8,
    /// The bit length of the nodes that it took.
    cost: u8,
}

pub(super) struct TranspositionTable {
    entries: Words,
    used: usize,
    /// The words in a set of points.
    width: usize,
    /// Open addressing: the high half of a hash, and the entry's place plus 1.
    index: Vec<[u32; 2]>,
    count: usize,
    most_count: usize,
}

impl TranspositionTable {
    pub fn new(cells: usize, bytes: usize) -> io::Result<TranspositionTable> {
        // The index takes a sixth at most, and half as much again while it grows.
        let (slots, words) =
            (1 << (bytes / 6 / 8).max(64).ilog2(), (bytes / 4 * 3 / 8).clamp(1024, 1 << 31));
        let (entries, width) = (Words::zeroed(words)?, cells.div_ceil(64));
        Ok(TranspositionTable {
            entries,
            used: 0,
            width,
            index: vec![[0; 2]; 64],
            count: 0,
            most_count: slots / 4 * 3,
        })
    }

    fn length(&self, header: Header) -> usize {
        2 + self.width * (2 + usize::from(header.is_win))
    }

    /// The first of the entries about this position and attacker for which `pick` gives something.
    #[inline]
    fn pick<T>(
        &mut self,
        board: &Board,
        question: Question,
        mut pick: impl FnMut(&mut [u64]) -> Option<T>,
    ) -> Option<T> {
        let (tag, width, entries) = ((board.hash() >> 32) as u32, self.width, self.entries.owned());
        let [x, o] = board.stones();
        let mut slot = tag as usize;
        loop {
            let [other, place] = self.index[slot & (self.index.len() - 1)];
            let entry = &mut entries[(place as usize).checked_sub(1)?..];
            if other == tag
                && bytemuck::cast::<_, Header>(entry[0]).players == players(board, question)
                && entry[2..][..width] == x.0[..width]
                && entry[2 + width..][..width] == o.0[..width]
                && let Some(picked) = pick(entry)
            {
                return Some(picked);
            }
            slot += 1;
        }
    }

    /// A fact that answers `question`. A win holds with more freedom, and a defence with less.
    pub fn find(&mut self, board: &Board, question: Question) -> Option<Fact> {
        let width = self.width;
        self.pick(board, question, |entry| {
            let Header { plies, best, style, is_win, .. } = bytemuck::cast(entry[0]);
            let best = best.checked_sub(1).map(usize::from);
            if is_win == 0 {
                let answers = style >= question.style as u8 && plies >= question.plies;
                return answers.then_some(Fact::Holds { best });
            }
            (style <= question.style as u8 && plies <= question.plies).then(|| {
                let mut zone = Points::NONE;
                zone.0[..width].copy_from_slice(&entry[2 + 2 * width..][..width]);
                Fact::Wins { best, plies, zone }
            })
        })
    }

    /// Keeps a `fact` that took so many `nodes`.
    pub fn add(&mut self, board: &Board, question: Question, fact: &Fact, nodes: u64) {
        let (plies, zone) = match fact {
            Fact::Wins { plies, zone, .. } => (*plies, &zone.0[..self.width]),
            Fact::Holds { .. } => (question.plies, &[][..]),
        };
        let header = Header {
            plies,
            best: fact.best().map_or(0, |cell| cell as u16 + 1),
            players: players(board, question),
            style: question.style as u8,
            is_win: u8::from(!zone.is_empty()),
            cost: nodes.max(1).ilog2() as u8,
        };
        let (width, [x, o]) = (self.width, board.stones());
        let write = |entry: &mut [u64]| {
            let words =
                [&[bytemuck::cast(header), board.hash()], &x.0[..width], &o.0[..width], zone];
            entry
                .iter_mut()
                .zip(words.into_iter().flatten())
                .for_each(|(slot, &word)| *slot = word);
        };
        let replace = |entry: &mut [u64]| {
            let old: Header = bytemuck::cast(entry[0]);
            ((old.is_win, old.style) == (header.is_win, header.style)).then(|| write(entry))
        };
        // Another thread may have added a better one meanwhile.
        if self.find(board, question).is_some() || self.pick(board, question, replace).is_some() {
            return;
        }
        write(self.room_for(header));
        self.append(board.hash(), header);
    }

    /// Where the next entry is to be written.
    fn room_for(&mut self, header: Header) -> &mut [u64] {
        if self.count == self.most_count
            || self.used + self.length(header) > self.entries.owned().len()
        {
            self.drop_cheaper_half();
        } else if self.count >= self.index.len() / 4 * 3 {
            let larger = vec![[0; 2]; 2 * self.index.len()];
            let old = std::mem::replace(&mut self.index, larger);
            old.into_iter().filter(|slot| slot[1] != 0).for_each(|slot| self.list(slot));
        }
        &mut self.entries.owned()[self.used..]
    }

    /// Counts and lists the entry that has just been written.
    fn append(&mut self, hash: u64, header: Header) {
        self.list([(hash >> 32) as u32, self.used as u32 + 1]);
        (self.used, self.count) = (self.used + self.length(header), self.count + 1);
    }

    fn list(&mut self, slot: [u32; 2]) {
        let mask = self.index.len() - 1;
        let free = (slot[0] as usize..).find(|at| self.index[at & mask][1] == 0);
        self.index[free.expect("the index is never full") & mask] = slot;
    }

    /// Among equally cheap entries, the older go first.
    fn drop_cheaper_half(&mut self) {
        let (end, mut by_cost, mut at) = (self.used, [0; 65], 0);
        while at < end {
            let header: Header = bytemuck::cast(self.entries.owned()[at]);
            by_cost[usize::from(header.cost)] += 1;
            at += self.length(header);
        }
        let mut to_drop = self.count / 2;
        for count in &mut by_cost {
            *count = to_drop.min(*count);
            to_drop -= *count;
        }
        self.index.fill([0; 2]);
        (self.used, self.count, at) = (0, 0, 0);
        while at < end {
            let (header, hash): (Header, _) =
                (bytemuck::cast(self.entries.owned()[at]), self.entries.owned()[at + 1]);
            let next = at + self.length(header);
            match &mut by_cost[usize::from(header.cost)] {
                0 => {
                    self.entries.owned().copy_within(at..next, self.used);
                    self.append(hash, header);
                }
                left => *left -= 1,
            }
            at = next;
        }
    }
}

pub(super) struct Saved<'a>(pub &'a Game, pub &'a [Mutex<TranspositionTable>]);

impl Results for Saved<'_> {
    const NAME: [u8; 16] = *b"inarow-five-rule";

    fn game(&self) -> &Game {
        self.0
    }

    fn length(&self, first: u64) -> usize {
        lock(&self.1[0]).length(bytemuck::cast(first))
    }

    fn each(&mut self, mut put: impl FnMut(&[u64]) -> io::Result<()>) -> io::Result<()> {
        for table in self.1 {
            let (mut table, mut at) = (lock(table), 0);
            while at < table.used {
                let header: Header = bytemuck::cast(table.entries.owned()[at]);
                let end = at + table.length(header);
                if header.cost >= LEAST_COST {
                    put(&table.entries.owned()[at..end])?;
                }
                at = end;
            }
        }
        Ok(())
    }

    fn restore(&mut self, entry: &[u64]) {
        let header: Header = bytemuck::cast(entry[0]);
        if header.is_win <= 1 && header.cost < 64 && usize::from(header.best) <= self.0.cells() {
            let mut table = lock(&self.1[place(entry[1], self.1.len())]);
            table.room_for(header)[..entry.len()].copy_from_slice(entry);
            table.append(entry[1], header);
        }
    }
}

fn players(board: &Board, question: Question) -> u8 {
    question.attacker as u8 | (board.mover() as u8) << 1
}
