//! The threads of one search: what they share, and when they stop.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use inarow_engine::{Control, SolveError, checkpoint::Checkpoint};
use inarow_machine::memory::lock;

use super::{checkpoint::Saved, library::Library, notes::Notes};

pub(super) struct Team<'a> {
    pub library: &'a Library,
    pub notes: &'a Notes,
    pub control: &'a Control,
    pub checkpoint: &'a Mutex<Checkpoint>,
    /// The bytes for the notes.
    pub memory: usize,
    pub uses_book: bool,
    /// Set when every thread is to return.
    pub halt: AtomicBool,
    pub error: Mutex<Option<SolveError>>,
}

impl Team<'_> {
    pub fn is_full(&self) -> bool {
        self.library.is_full() || self.notes.bytes() > self.memory
    }

    /// Once this is true it stays so, and a failure means nothing.
    pub fn must_return(&self) -> bool {
        self.halt.load(Relaxed) || self.control.should_stop() || self.is_full()
    }

    /// Opens the checkpoint, or saves it `now` or when that is due.
    pub fn keep(&self, now: bool) {
        // A full library may lack some of what the file has.
        let Some(mut checkpoint) = self.checkpoint.try_lock().ok().filter(|_| !self.is_full())
        else {
            return;
        };
        let saved = &mut Saved::new(self.library, self.notes);
        if let Err(error) = checkpoint.keep(saved, self.control, now) {
            *lock(&self.error) = Some(error);
            self.halt.store(true, Relaxed);
        }
    }
}
