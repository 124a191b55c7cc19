//! A cap on how many of something each caller has at once.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use crate::sync::lock;
use crate::work::{Caller, Identity};

/// How many each caller has. One who has none takes no memory.
type Counts = Arc<Mutex<HashMap<Identity, usize>>>;

/// A clone counts the same things, and may have a `max` of its own.
#[derive(Clone, Default)]
pub(crate) struct CallerLimit {
    /// Without one, nothing is counted.
    pub max: Option<usize>,
    counts: Counts,
}

/// One thing that a caller has. Dropping it makes room for another.
pub(crate) struct CallerSlot(Option<(Counts, Identity)>);

impl CallerLimit {
    #[cfg(feature = "http")]
    pub(crate) fn new(max: Option<usize>) -> Self {
        Self { max, counts: Counts::default() }
    }

    /// An `Err` holds the limit that the caller is at.
    pub(crate) fn try_acquire(&self, caller: &Caller) -> Result<CallerSlot, usize> {
        let Some(max) = self.max else { return Ok(CallerSlot(None)) };
        let identity = caller.identity();
        let mut counts = lock(&self.counts);
        let count = counts.get(identity).copied().unwrap_or(0);
        if count >= max {
            return Err(max);
        }
        counts.insert(identity.clone(), count + 1);
        Ok(CallerSlot(Some((self.counts.clone(), identity.clone()))))
    }

    /// A caller's share of `total` things, of which each of its running calls may need `per_call`.
    pub(crate) fn share(&self, total: usize, per_call: usize) -> Option<usize> {
        Some(self.max?.saturating_mul(per_call).max(total / 10))
    }
}

impl Drop for CallerSlot {
    fn drop(&mut self) {
        let Some((counts, identity)) = self.0.take() else { return };
        if let Entry::Occupied(mut count) = lock(&counts).entry(identity) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_caller_has_slots_of_its_own_and_leaves_nothing_behind() {
        let limit = CallerLimit { max: Some(2), ..CallerLimit::default() };
        let slots = ["ada", "ada", "ada", "bob"].map(|id| limit.try_acquire(&Caller::new(id)));
        assert_eq!(slots.each_ref().map(Result::is_ok), [true, true, false, true]);
        drop(slots);
        assert!(lock(&limit.counts).is_empty());
    }
}
