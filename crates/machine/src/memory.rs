//! Memory for tables: zeroed, taken from the system only as it is touched, and freed in one step.

use std::{
    io, slice,
    sync::{Mutex, MutexGuard, PoisonError, atomic::AtomicU64},
};

/// The part of its stack that a search thread touches.
pub const THREAD_RESERVE: usize = 256 << 10;

/// What a process needs beside a search on so many `threads`: its code, and the input and output in hand.
pub fn reserve(threads: usize) -> usize {
    (7 << 20) + threads * THREAD_RESERVE
}

/// Words that start as zero.
pub struct Words(Memory);

#[cfg(not(site))]
type Memory = memmap2::MmapRaw;
/// WebAssembly has no maps.
#[cfg(site)]
type Memory = Box<[AtomicU64]>;

impl Words {
    #[cfg(not(site))]
    pub fn zeroed(count: usize) -> io::Result<Words> {
        let memory = memmap2::MmapMut::map_anon(count.saturating_mul(8))?;
        // Huge pages spare a page-table walk on most probes. The front is left out, so that a small
        // search does not wait for one to be zeroed. Tables work without them.
        #[cfg(target_os = "linux")]
        if let Some(rest) = memory.len().checked_sub(2 << 20) {
            let _ = memory.advise_range(memmap2::Advice::HugePage, 2 << 20, rest);
        }
        Ok(Words(memory.into()))
    }

    #[cfg(site)]
    pub fn zeroed(count: usize) -> io::Result<Words> {
        let memory = bytemuck::try_zeroed_slice_box(count);
        memory.map(Words).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }

    /// The words, for threads to share.
    #[inline(always)]
    pub fn shared(&self) -> &[AtomicU64] {
        // SAFETY: the memory is aligned for words and lives as long as `self`. Any bits are a valid
        // word, and while `self` is shared they are changed only through these atomics.
        unsafe { slice::from_raw_parts(self.start(), self.len()) }
    }

    /// The words, for their only user.
    #[inline(always)]
    pub fn owned(&mut self) -> &mut [u64] {
        // SAFETY: as above, and nothing else borrows `self`.
        unsafe { slice::from_raw_parts_mut(self.start().cast(), self.len()) }
    }

    #[inline(always)]
    fn start(&self) -> *mut AtomicU64 {
        self.0.as_ptr().cast_mut().cast()
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.0.len() / if cfg!(site) { 1 } else { 8 }
    }
}

/// How many `T`s a hash table holds in so many `bytes`. While it grows, it takes 3.5 times their size.
pub fn room_for<T>(bytes: usize) -> usize {
    bytes / 7 * 2 / (size_of::<T>() + 1)
}

/// A thread that panics ends the search anyway, so a poisoned lock needs no handling of its own.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
