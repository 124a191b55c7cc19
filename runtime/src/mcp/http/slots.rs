//! A cap on sessions, or on connections, under which an idle one gives way to a new one.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::sync::lock;
use crate::work::Identity;

pub(super) struct Slots {
    max: usize,
    /// How long a slot must have been idle to give way.
    min_idle: Duration,
    taken: Mutex<Vec<Weak<Slot>>>,
}

/// The place of one session or connection. It is free again once it has ended, or been dropped.
pub(super) struct Slot {
    owner: Option<Identity>,
    activity: Mutex<Activity>,
    pub ended: CancellationToken,
}

struct Activity {
    /// How many [`Busy`] guards there are.
    users: usize,
    last_used: Instant,
}

/// Which slots are all in use.
pub(super) enum Full {
    Share,
    All,
}

/// Keeps a slot from being idle.
pub(super) struct Busy(Arc<Slot>);

impl Slots {
    pub(super) fn new(max: usize, min_idle: Duration) -> Self {
        Self { max, min_idle, taken: Mutex::default() }
    }

    /// A free slot, or else the place of the one that has been idle the longest.
    pub(super) fn take(&self) -> Option<Arc<Slot>> {
        self.take_from(&mut lock(&self.taken), None)
    }

    /// Like [`take`](Self::take). Once `owner` has its `share`, only a slot of its own gives way.
    pub(super) fn take_for(&self, owner: &Identity, share: usize) -> Result<Arc<Slot>, Full> {
        let mut taken = lock(&self.taken);
        let is_own = |slot: &Slot| slot.owner.as_ref() == Some(owner);
        drop_ended(&mut taken);
        let own = taken.iter().filter_map(Weak::upgrade).filter(|slot| is_own(slot)).count();
        if own >= share {
            self.end_longest_idle(&mut taken, is_own).ok_or(Full::Share)?;
        }
        self.take_from(&mut taken, Some(owner.clone())).ok_or(Full::All)
    }

    fn take_from(&self, taken: &mut Vec<Weak<Slot>>, owner: Option<Identity>) -> Option<Arc<Slot>> {
        // Also before the list grows, as a high cap would never have it cleared.
        if taken.len() >= self.max.min(taken.capacity()) {
            drop_ended(taken);
        }
        if taken.len() >= self.max {
            self.end_longest_idle(taken, |_| true)?;
        }
        let activity = Activity { users: 0, last_used: Instant::now() }.into();
        let slot = Arc::new(Slot { owner, activity, ended: CancellationToken::new() });
        taken.push(Arc::downgrade(&slot));
        Some(slot)
    }

    /// Frees one of the slots that `may_go`. `None` if none has been idle for long enough.
    fn end_longest_idle(
        &self,
        taken: &mut Vec<Weak<Slot>>,
        may_go: impl Fn(&Slot) -> bool,
    ) -> Option<()> {
        loop {
            let slots = taken.iter().enumerate();
            let idle = slots.filter_map(|(index, slot)| match slot.upgrade() {
                Some(slot) => Some((slot.idle_time().filter(|_| may_go(&slot))?, index)),
                None => Some((Duration::MAX, index)),
            });
            let (_, index) = idle.max().filter(|(time, _)| *time >= self.min_idle)?;
            // It may have been put to use in the meantime.
            if taken[index].upgrade().is_none_or(|slot| slot.end_if_idle_for(self.min_idle)) {
                taken.swap_remove(index);
                return Some(());
            }
        }
    }
}

fn drop_ended(taken: &mut Vec<Weak<Slot>>) {
    taken.retain(|slot| slot.upgrade().is_some_and(|slot| !slot.ended.is_cancelled()));
}

impl Slot {
    /// `None` if the slot has ended.
    pub(super) fn hold(self: &Arc<Self>) -> Option<Busy> {
        let mut activity = lock(&self.activity);
        if self.ended.is_cancelled() {
            return None;
        }
        activity.users += 1;
        Some(Busy(self.clone()))
    }

    /// Ends the slot once it has been idle for `limit`. Returns when it has ended, for any reason.
    pub(super) async fn expire_after(&self, limit: Duration) {
        let expiry = async {
            while !self.end_if_idle_for(limit) {
                sleep(limit.saturating_sub(self.idle_time().unwrap_or_default())).await;
            }
        };
        self.ended.run_until_cancelled(expiry).await;
    }

    fn idle_time(&self) -> Option<Duration> {
        lock(&self.activity).idle_time()
    }

    fn end_if_idle_for(&self, limit: Duration) -> bool {
        let activity = lock(&self.activity);
        let is_due = activity.idle_time().is_some_and(|time| time >= limit);
        if is_due {
            self.ended.cancel();
        }
        is_due
    }
}

impl Activity {
    fn idle_time(&self) -> Option<Duration> {
        (self.users == 0).then(|| self.last_used.elapsed())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let mut activity = lock(&self.0.activity);
        activity.users -= 1;
        activity.last_used = Instant::now();
    }
}
