//! A cap on how many calls run at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// A clone counts the same calls, and may have a `max` of its own.
#[derive(Clone)]
pub(crate) struct ConcurrencyLimit {
    pub max: usize,
    running: Arc<AtomicUsize>,
}

/// One running call. Dropping it makes room for another.
pub(super) struct Slot(Arc<AtomicUsize>);

impl ConcurrencyLimit {
    pub(crate) fn new(max: usize) -> Self {
        Self { max, running: Arc::default() }
    }

    pub(super) fn try_acquire(&self) -> Option<Slot> {
        let one_more = |running| (running < self.max).then_some(running + 1);
        self.running.fetch_update(SeqCst, SeqCst, one_more).ok()?;
        Some(Slot(self.running.clone()))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_held_until_it_is_dropped() {
        let limit = ConcurrencyLimit::new(1);
        let slot = limit.try_acquire().unwrap();
        assert!(limit.clone().try_acquire().is_none());
        drop(slot);
        assert!(limit.try_acquire().is_some());
    }
}
