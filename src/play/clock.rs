//! The time left for one request.

use std::time::{Duration, Instant};

use crate::search::{Monitor, Query};

/// A deadline, and a way to be stopped before it.
#[derive(Clone, Debug)]
pub(super) struct Clock {
    started: Instant,
    limit: Duration,
    monitor: Monitor,
}

impl Clock {
    /// Starts counting down from `limit`.
    pub fn start(limit: Duration, monitor: &Monitor) -> Clock {
        Clock { started: Instant::now(), limit, monitor: monitor.clone() }
    }

    /// A clock that runs out after `limit`, or with this one if that is sooner.
    pub fn part(&self, limit: Duration) -> Clock {
        Clock::start(limit.min(self.left()), &self.monitor)
    }

    pub fn left(&self) -> Duration {
        match self.monitor.is_cancelled() {
            true => Duration::ZERO,
            false => self.limit.saturating_sub(self.started.elapsed()),
        }
    }

    pub fn is_out(&self) -> bool {
        self.left().is_zero()
    }

    /// A query that stops when this clock does.
    pub fn query(&self) -> Query {
        Query::new().time_limit(self.left()).monitor(self.monitor.clone())
    }
}
