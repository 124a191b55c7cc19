//! The running calls of `timeout(cancel)` tools that are not safe to repeat, for a retry to find.
//!
//! They are known to this replica only, so that an ordinary call never waits for the store.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;
use tokio::time::sleep;

use super::store::Settings;
use crate::output::{Reply, Success};
use crate::sync::lock;
use crate::work::{CallKey, Client, Work};

pub(super) struct Attempts {
    settings: Settings,
    by_key: Mutex<HashMap<CallKey, Vec<Entry>>>,
    changed: Notify,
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
    Undelivered(Box<Success>),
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
        Self { settings, by_key: Mutex::default(), changed: Notify::new() }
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
                State::Undelivered(success) => {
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

    /// Keeps a success that the caller has not seen, for the length of the join window.
    pub(super) fn keep_for_retry(self, reply: &Reply) {
        let Reply::Success(success) = reply else { return };
        let Settings { capacity, join_window, .. } = self.attempts.settings;
        if lock(&self.attempts.by_key).len() > capacity {
            return;
        }
        self.change(|entry| entry.state = State::Undelivered(success.clone()));
        tokio::spawn(async move {
            sleep(join_window).await;
            drop(self);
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
