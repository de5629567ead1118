//! Shows on a terminal that long work is running.

use std::{
    io::{self, IsTerminal},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use inarow::search::Monitor;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::ticker::Ticker;

/// Work that ends sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(700);
const INTERVAL: Duration = Duration::from_millis(120);

/// A display on standard error, if that is a terminal. It appears once the work has lasted a
/// moment, and is wiped when its last clone is dropped.
///
/// The default shows nothing.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Running>>);

struct Running {
    // Dropped first, so that nothing is drawn after the wipe.
    _ticker: Ticker,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    /// When the work began, unless it is paused.
    since: Option<Instant>,
    /// The steps done, and the steps in all.
    steps: Option<(u64, u64)>,
}

impl Progress {
    /// For a search that uses `monitor`. It names `--time-limit`.
    pub fn search(monitor: &Monitor) -> Progress {
        let monitor = monitor.clone();
        Progress::start(move || {
            let nodes = HumanCount(monitor.nodes());
            let share = |share| format!(", about {:.1}% of this test", 100.0 * share);
            let done = monitor.share_done().map(share).unwrap_or_default();
            format!("Searching (--time-limit bounds it): {nodes} positions{done}")
        })
    }

    /// For any work, which `message` describes each time that it is drawn.
    pub fn start(message: impl Fn() -> String + Send + 'static) -> Progress {
        Progress(io::stderr().is_terminal().then(|| {
            let state =
                Arc::new(Mutex::new(State { since: Some(Instant::now()), ..State::default() }));
            let shared = Arc::clone(&state);
            let _ticker = Ticker::start(DELAY, INTERVAL, move || lock(&shared).draw(message()));
            Arc::new(Running { _ticker, state })
        }))
    }

    /// Adds a bar, with `done` of `total` steps filled.
    pub fn set_steps(&self, done: u64, total: u64) {
        if let Some(mut state) = self.state() {
            state.steps = Some((done, total));
        }
    }

    /// Runs `write` with the display out of its way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        let state = self.state();
        match state.as_ref().and_then(|state| state.bar.as_ref()) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Runs `wait`, which is not work, with the display wiped. Its clock then starts again.
    pub fn paused<T>(&self, wait: impl FnOnce() -> T) -> T {
        if let Some(mut state) = self.state() {
            state.wipe();
        }
        let result = wait();
        if let Some(mut state) = self.state() {
            state.since = Some(Instant::now());
        }
        result
    }

    fn state(&self) -> Option<MutexGuard<'_, State>> {
        self.0.as_ref().map(|running| lock(&running.state))
    }
}

impl State {
    fn draw(&mut self, message: String) {
        let Some(elapsed) = self.since.map(|since| since.elapsed()).filter(|&e| e >= DELAY) else {
            return;
        };
        let bar = self.bar.get_or_insert_with(|| ProgressBar::no_length().with_elapsed(elapsed));
        let template = match self.steps {
            Some((done, total)) => {
                bar.update(|state| {
                    state.set_len(total);
                    state.set_pos(done);
                });
                "{spinner} {elapsed} [{bar:12}] {percent}% {wide_msg}"
            }
            None => "{spinner} {elapsed} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        bar.set_style(style.progress_chars("=> "));
        bar.set_message(message);
        bar.tick();
    }

    fn wipe(&mut self) {
        self.since = None;
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        lock(&self.state).wipe();
    }
}

/// Locks `mutex`, whatever became of its last holder.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
