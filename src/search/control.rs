//! Watching and stopping a search.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

use super::Query;

/// A handle on running searches, for use from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Watched>);

#[derive(Debug, Default)]
struct Watched {
    cancelled: AtomicBool,
    nodes: AtomicU64,
}

impl Monitor {
    /// A monitor that has seen no search.
    pub fn new() -> Monitor {
        Monitor::default()
    }

    /// Stops every search that uses this monitor, now and later, as a time limit would.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Monitor::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// How many positions the searches that use this monitor have reported so far.
    pub fn nodes(&self) -> u64 {
        self.0.nodes.load(Relaxed)
    }
}

/// The limits of the work on one query, and its node count. All of an engine's threads share it.
#[derive(Debug)]
pub(crate) struct Control {
    query: Query,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: AtomicU64,
}

impl Control {
    /// Starts the clock for `query`.
    pub fn new(query: &Query) -> Control {
        let deadline = query.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Control { query: query.clone(), deadline, node_limit: u64::MAX, nodes: AtomicU64::new(0) }
    }

    /// Also stops once about this many nodes are counted.
    pub fn with_node_limit(self, node_limit: u64) -> Control {
        Control { node_limit, ..self }
    }

    /// Adds searched positions. Engines do so every few thousand, and before they return.
    pub fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        self.query.monitor.0.nodes.fetch_add(nodes, Relaxed);
    }

    /// The positions counted so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Whether the node limit has been reached.
    pub fn is_out_of_nodes(&self) -> bool {
        self.nodes() >= self.node_limit
    }

    /// Whether the search must return with what it has proved. Once true, it stays true.
    pub fn should_stop(&self) -> bool {
        self.query.monitor.is_cancelled()
            || self.is_out_of_nodes()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the value alone is wanted.
    pub fn is_weak(&self) -> bool {
        self.query.weak
    }

    /// Where to keep a long search's progress.
    pub fn checkpoint(&self) -> Option<&Path> {
        self.query.checkpoint.as_deref()
    }
}
