//! The running calls of `timeout(cancel)` tools that are not safe to repeat, for a retry to find.
//!
//! They are known to this replica only, so that an ordinary call never waits for the store.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::store::Settings;
use crate::output::{Reply, Success};
use crate::sync::lock;
use crate::work::{CallKey, Client, Work};

pub(super) struct Attempts {
    join_window: Duration,
    by_key: Mutex<HashMap<CallKey, Vec<Entry>>>,
    changed: Notify,
    /// Has a permit for each success that may yet be kept for a retry.
    room: Arc<Semaphore>,
}

#[derive(Clone)]
struct Entry {
    work: Arc<Work>,
    task_id: Option<String>,
    state: State,
}

#[derive(Clone)]
enum State {
    /// The call has not been answered yet.
    Unanswered,
    /// The call was answered, and its work would not stop.
    StillRunning,
    /// The work succeeded, and the caller has not seen that.
    Undelivered {
        success: Box<Success>,
        /// Ends the wait for the join window, once the entry has gone.
        _timer: Arc<DropGuard>,
    },
}

/// What a retry finds of the attempt before it.
pub(super) enum Earlier {
    StillRunning { task_id: Option<String> },
    Succeeded(Box<Success>),
}

/// One call's entry in [`Attempts`]. Dropping this removes it.
pub(super) struct Attempt {
    attempts: Arc<Attempts>,
    key: CallKey,
    work: Arc<Work>,
}

impl Attempts {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            join_window: settings.join_window,
            by_key: Mutex::default(),
            changed: Notify::new(),
            room: Arc::new(Semaphore::new(settings.capacity.min(Semaphore::MAX_PERMITS))),
        }
    }

    /// Makes `work` known to retries of its call.
    pub(super) fn begin(self: &Arc<Self>, key: CallKey, work: &Arc<Work>) -> Attempt {
        let entry = Entry { work: work.clone(), task_id: None, state: State::Unanswered };
        lock(&self.by_key).entry(key).or_default().push(entry);
        Attempt { attempts: self.clone(), key, work: work.clone() }
    }

    /// The attempt that a call with `key` is a retry of, unless that has stopped or there is none.
    /// A success is given out once, to a `client` that is there to get it.
    pub(super) async fn earlier(&self, key: CallKey, client: &dyn Client) -> Option<Earlier> {
        loop {
            let changed = self.changed.notified();
            let Entry { work, task_id, state } = self.abandoned(key)?;
            match state {
                // It is being stopped, and that soon succeeds or fails.
                State::Unanswered => changed.await,
                State::StillRunning => return Some(Earlier::StillRunning { task_id }),
                State::Undelivered { success, .. } => {
                    if !client.left().is_cancelled() {
                        self.remove(key, &work);
                    }
                    return Some(Earlier::Succeeded(success));
                }
            }
        }
    }

    /// For when the reply of the task `id` has been fetched.
    pub(super) fn forget_task(&self, id: &str) {
        lock(&self.by_key).retain(|_, entries| {
            entries.retain(|entry| entry.task_id.as_deref() != Some(id));
            !entries.is_empty()
        });
    }

    /// An attempt whose caller no longer waits. Two equal calls that both wait are two calls.
    fn abandoned(&self, key: CallKey) -> Option<Entry> {
        let is_abandoned = |entry: &&Entry| {
            !matches!(entry.state, State::Unanswered)
                || entry.work.stop.is_cut_short()
                || entry.work.has_client_left()
        };
        lock(&self.by_key).get(&key)?.iter().find(is_abandoned).cloned()
    }

    fn remove(&self, key: CallKey, work: &Arc<Work>) {
        let mut by_key = lock(&self.by_key);
        let Some(entries) = by_key.get_mut(&key) else { return };
        entries.retain(|entry| !Arc::ptr_eq(&entry.work, work));
        if entries.is_empty() {
            by_key.remove(&key);
        }
        self.changed.notify_waiters();
    }
}

impl Attempt {
    pub(super) fn note_still_running(&self, task_id: Option<String>) {
        self.change(|entry| {
            entry.task_id = task_id;
            entry.state = State::StillRunning;
        });
    }

    /// Keeps a success that the caller has not seen, until a retry takes it or the join window ends.
    pub(super) fn keep_for_retry(self, reply: &Reply) {
        let Reply::Success(success) = reply else { return };
        let Ok(permit) = self.attempts.room.clone().try_acquire_owned() else { return };
        let removed = CancellationToken::new();
        let _timer = Arc::new(removed.clone().drop_guard());
        self.change(|entry| entry.state = State::Undelivered { success: success.clone(), _timer });
        tokio::spawn(async move {
            _ = timeout(self.attempts.join_window, removed.cancelled()).await;
            drop(self);
            drop(permit);
        });
    }

    fn change(&self, change: impl FnOnce(&mut Entry)) {
        let mut by_key = lock(&self.attempts.by_key);
        let mut entries = by_key.get_mut(&self.key).into_iter().flatten();
        if let Some(entry) = entries.find(|entry| Arc::ptr_eq(&entry.work, &self.work)) {
            change(entry);
            self.attempts.changed.notify_waiters();
        }
    }
}

impl Drop for Attempt {
    fn drop(&mut self) {
        self.attempts.remove(self.key, &self.work);
    }
}

#[cfg(test)]
mod tests {
    use tokio::task::yield_now;

    use super::*;
    use crate::output::{Data, JsonText};
    use crate::work::{CallIdentity, Caller};

    /// Keeps a success of the same call each time. The work lives for as long as that is kept.
    fn keep(attempts: &Arc<Attempts>, task_id: &str) -> std::sync::Weak<Work> {
        let key = CallIdentity::new(&Caller::default(), "pay", &[]).key();
        let work = Arc::default();
        let attempt = attempts.begin(key, &work);
        attempt.note_still_running(Some(task_id.to_owned()));
        attempt.keep_for_retry(&Success::new(None, Data::Value(JsonText::of(&1))).into());
        Arc::downgrade(&work)
    }

    #[tokio::test(start_paused = true)]
    async fn no_more_successes_are_kept_than_the_capacity_and_none_once_delivered() {
        let attempts = Arc::new(Attempts::new(Settings { capacity: 2, ..Settings::default() }));
        let works = ["a", "b", "c"].map(|id| keep(&attempts, id));
        let kept = || works.each_ref().map(|work| work.strong_count() > 0);
        assert_eq!(kept(), [true, true, false]);

        attempts.forget_task("a");
        yield_now().await;
        assert_eq!(kept(), [false, true, false]);
        assert!(keep(&attempts, "d").strong_count() > 0);

        tokio::time::sleep(attempts.join_window * 2).await;
        assert!(lock(&attempts.by_key).is_empty());
    }
}
