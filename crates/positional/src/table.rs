//! What the search remembers, within a fixed amount of memory, shared between threads.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
    slice::ChunksExact,
    sync::{Arc, Mutex, MutexGuard},
};

use inarow_machine::memory::{Words, lock};
use rustc_hash::FxHashMap;

use crate::{
    entry::{Entry, LEAST_COST},
    node::{Answer, Node},
    state::Key,
};

/// A node that several threads may work on.
pub type Shared<const W: usize> = Arc<Mutex<Node<W>>>;

pub enum Found<const W: usize> {
    Answer(Answer<W>),
    Node(Shared<W>),
    Nothing,
}

const SHARDS: usize = 64;
/// The entries in a bucket.
const BUCKET: usize = 4;
/// A shard starts with at least this many buckets, if it may have so many.
const FEWEST_BUCKETS: usize = 16;

/// Shards grow separately as they fill, so a small search takes little memory, and growing never
/// needs much more. When they are full, the cheapest results make room.
pub struct Table<const W: usize> {
    shards: Vec<Mutex<Shard<W>>>,
    most_buckets: usize,
    most_node_bytes: usize,
}

#[derive(Default)]
struct Shard<const W: usize> {
    /// Buckets of entries, mapped so that an outgrown shard goes back to the system.
    memory: Option<Words>,
    buckets: usize,
    filled: usize,
    nodes: FxHashMap<Key<W>, Shared<W>>,
    node_bytes: usize,
}

impl<const W: usize> Table<W> {
    pub fn new(bytes: usize) -> Self {
        let (for_answers, for_nodes) = (bytes / SHARDS / 4 * 3, bytes / SHARDS / 6);
        Table {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            most_buckets: (for_answers / (8 * Shard::<W>::BUCKET_WORDS)).clamp(1, 1 << 31),
            most_node_bytes: for_nodes,
        }
    }

    fn shard(&self, key: &Key<W>) -> MutexGuard<'_, Shard<W>> {
        lock(&self.shards[(digest(key) >> 24) as usize % SHARDS])
    }

    pub fn find(&self, key: &Key<W>) -> Found<W> {
        let mut shard = self.shard(key);
        let mut entries = shard.entries_for(key).take_while(|words| words[0] != 0);
        match entries.find(|words| Entry::has_key(words, key)).map(Entry::read) {
            Some(entry) => Found::Answer(entry.answer),
            None => shard.nodes.get(key).cloned().map_or(Found::Nothing, Found::Node),
        }
    }

    /// Shares a new node, or returns the one that another thread has just shared.
    pub fn open(&self, key: Key<W>, node: Node<W>) -> Shared<W> {
        let shard = &mut *self.shard(&key);
        if shard.node_bytes > self.most_node_bytes {
            shard.drop_cheap_nodes();
        }
        let share = || {
            shard.node_bytes += node.bytes();
            Arc::new(Mutex::new(node))
        };
        shard.nodes.entry(key).or_insert_with(share).clone()
    }

    /// Keeps an answer in place of its node.
    pub fn settle(&self, entry: Entry<W>) {
        let mut shard = self.shard(&entry.key);
        if let Some(node) = shard.nodes.remove(&entry.key) {
            shard.node_bytes -= lock(&node).bytes();
        }
        let buckets = shard.buckets;
        let is_crowded = shard.filled * 2 >= buckets * BUCKET || shard.would_lose_work(&entry.key);
        if buckets < self.most_buckets && is_crowded {
            let mut sizes = (0..16).rev().map(|quarterings| self.most_buckets >> (2 * quarterings));
            shard.grow(
                sizes.find(|&size| size > buckets.max(FEWEST_BUCKETS)).unwrap_or(self.most_buckets),
            );
        }
        shard.insert(entry);
    }

    /// Calls `visit` with the words of each entry of at least this `cost`, which is above 0.
    pub fn each<E>(
        &self,
        cost: u8,
        mut visit: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.shards.iter().try_for_each(|shard| {
            let mut shard = lock(shard);
            let entries = shard.words().chunks_exact(Entry::<W>::WORDS);
            entries.filter(|words| Entry::<W>::cost(words) >= cost).try_for_each(&mut visit)
        })
    }
}

impl<const W: usize> Shard<W> {
    const BUCKET_WORDS: usize = BUCKET * Entry::<W>::WORDS;

    fn words(&mut self) -> &[u64] {
        self.memory.as_mut().map_or(&[], |memory| memory.owned())
    }

    fn bucket(&self, key: &Key<W>) -> Range<usize> {
        let index = (((digest(key) >> 32) * self.buckets as u64) >> 32) as usize;
        index * Self::BUCKET_WORDS..(index + 1) * Self::BUCKET_WORDS
    }

    fn entries_for(&mut self, key: &Key<W>) -> ChunksExact<'_, u64> {
        let bucket = self.bucket(key);
        self.words().get(bucket).unwrap_or_default().chunks_exact(Entry::<W>::WORDS)
    }

    /// Whether an entry for `key` would displace one that a checkpoint keeps. After a resume the
    /// table holds only those, so growing by the count alone would lose some.
    fn would_lose_work(&mut self, key: &Key<W>) -> bool {
        let mut entries = self.entries_for(key);
        entries.all(|words| Entry::<W>::cost(words) >= LEAST_COST && !Entry::has_key(words, key))
    }

    fn insert(&mut self, entry: Entry<W>) {
        let bucket = self.bucket(&entry.key);
        let Some(memory) = &mut self.memory else { return };
        let slots = memory.owned()[bucket].chunks_exact_mut(Entry::<W>::WORDS);
        let worth =
            |words: &&mut [u64]| (!Entry::has_key(words, &entry.key), Entry::<W>::cost(words));
        if let Some(slot) = slots.min_by_key(worth) {
            self.filled += usize::from(slot[0] == 0);
            entry.write(slot);
        }
    }

    /// Stays as it is if the system has no more memory to give.
    fn grow(&mut self, buckets: usize) {
        let Ok(larger) = Words::zeroed(buckets * Self::BUCKET_WORDS) else { return };
        (self.buckets, self.filled) = (buckets, 0);
        if let Some(mut old) = self.memory.replace(larger) {
            let entries = old.owned().chunks_exact(Entry::<W>::WORDS);
            entries.filter(|words| words[0] != 0).for_each(|words| self.insert(Entry::read(words)));
        }
    }

    /// Drops the cheaper half of the nodes, apart from those that a thread is in.
    fn drop_cheap_nodes(&mut self) {
        let mut works: Vec<u64> = self.nodes.values().map(|node| lock(node).work).collect();
        let middle = (works.len() - 1) / 2;
        let median = *works.select_nth_unstable(middle).1;
        self.nodes.retain(|_, node| Arc::strong_count(node) > 1 || lock(node).work > median);
        self.node_bytes = self.nodes.values().map(|node| lock(node).bytes()).sum();
    }
}

#[inline]
fn digest<const W: usize>(key: &Key<W>) -> u64 {
    key.cells.iter().flat_map(|cells| cells.0).fold(u64::from(key.tag) << 48 | 1, |hash, word| {
        let product = u128::from(hash.rotate_left(23) ^ word) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    })
}

impl<const W: usize> Hash for Key<W> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(digest(self));
    }
}
