//! What the search remembers, within a fixed amount of memory, shared between threads.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hash, Hasher},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    cells::Cells,
    node::{Answer, Node},
    state::Key,
};

/// A node that several threads may work on.
pub(super) type Shared<const W: usize> = Arc<Mutex<Node<W>>>;

/// A thread that panics ends the search anyway, so a poisoned lock needs no handling of its own.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A solved state. It holds the whole key, so a hit is never false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry<const W: usize> {
    pub key: Key<W>,
    pub answer: Answer<W>,
    /// The bit length of the number of nodes that it took; 0 marks an empty slot.
    pub cost: u8,
}

pub(super) enum Found<const W: usize> {
    Answer(Answer<W>),
    Node(Shared<W>),
    Nothing,
}

const SHARDS: usize = 64;
const BUCKET: usize = 4;

/// Shards grow separately as they fill, so a small search takes little memory, and growing never
/// needs much more. When they are full, the cheapest results make room.
pub(super) struct Table<const W: usize> {
    shards: Vec<Mutex<Shard<W>>>,
    most_buckets: usize,
    most_node_bytes: usize,
}

#[derive(Default)]
struct Shard<const W: usize> {
    buckets: Vec<[Entry<W>; BUCKET]>,
    filled: usize,
    nodes: HashMap<Key<W>, Shared<W>, BuildHasherDefault<Prehashed>>,
    node_bytes: usize,
}

impl<const W: usize> Table<W> {
    pub fn new(bytes: usize) -> Self {
        // The rest is left for what the allocator keeps of outgrown shards.
        let (for_answers, for_nodes) = (bytes / SHARDS / 8 * 5, bytes / SHARDS / 6);
        Table {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            most_buckets: (for_answers / size_of::<[Entry<W>; BUCKET]>()).clamp(1, 1 << 31),
            most_node_bytes: for_nodes,
        }
    }

    fn shard(&self, key: &Key<W>) -> MutexGuard<'_, Shard<W>> {
        lock(&self.shards[(digest(key) >> 24) as usize % SHARDS])
    }

    pub fn find(&self, key: &Key<W>) -> Found<W> {
        let shard = self.shard(key);
        let bucket = shard.buckets.get(shard.index(key)).into_iter().flatten();
        match bucket.take_while(|entry| entry.cost > 0).find(|entry| entry.key == *key) {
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
        let buckets = shard.buckets.len();
        if buckets < self.most_buckets && shard.filled * 2 >= buckets * BUCKET {
            let mut sizes = (0..16).rev().map(|quarterings| self.most_buckets >> (2 * quarterings));
            shard.grow(sizes.find(|&size| size > buckets).unwrap_or(self.most_buckets));
        }
        if !shard.buckets.is_empty() {
            shard.insert(entry);
        }
    }

    /// Calls `visit` with each answer.
    pub fn each<E>(&self, mut visit: impl FnMut(&Entry<W>) -> Result<(), E>) -> Result<(), E> {
        self.shards.iter().try_for_each(|shard| {
            lock(shard).buckets.iter().flatten().filter(|e| e.cost > 0).try_for_each(&mut visit)
        })
    }
}

impl<const W: usize> Shard<W> {
    fn index(&self, key: &Key<W>) -> usize {
        (((digest(key) >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    fn insert(&mut self, entry: Entry<W>) {
        let index = self.index(&entry.key);
        let worth = |slot: &&mut Entry<W>| (slot.key != entry.key, slot.cost);
        if let Some(slot) = self.buckets[index].iter_mut().min_by_key(worth) {
            self.filled += usize::from(slot.cost == 0);
            *slot = entry;
        }
    }

    /// Stays as it is if the system has no more memory to give.
    fn grow(&mut self, buckets: usize) {
        let key = Key { cells: [Cells::NONE; 2], tag: u16::MAX };
        let empty = Entry { key, answer: Answer::held(Cells::NONE), cost: 0 };
        let mut larger = Vec::new();
        if larger.try_reserve_exact(buckets).is_ok() {
            larger.resize(buckets, [empty; BUCKET]);
            self.filled = 0;
            let old = std::mem::replace(&mut self.buckets, larger);
            old.into_iter().flatten().filter(|e| e.cost > 0).for_each(|entry| self.insert(entry));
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

/// Passes on a key's digest, which is well mixed already.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, digest: u64) {
        self.0 = digest;
    }
}
