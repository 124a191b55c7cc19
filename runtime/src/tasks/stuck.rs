//! The work of a `timeout(cancel)` tool that outlasts its call, and retries of such a call.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use futures::future::Either;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::key::Key;
use super::store::Reservation;
use super::{Tasks, new_record};
use crate::call::Call;
use crate::reply::{JOINED_BYTES, Ran, Reply};
use crate::run::{Running, STOP_GRACE, Work};
use crate::{lock, log, wording};

/// The calls that are not safe to repeat. They are known to this replica only, so that an ordinary
/// call never waits for the store.
#[derive(Default)]
pub(super) struct Attempts {
    by_key: Mutex<HashMap<Key, Vec<Entry>>>,
    changed: Notify,
}

#[derive(Clone)]
struct Entry {
    work: Arc<Work>,
    task: Option<String>,
    fate: Fate,
}

#[derive(Clone)]
enum Fate {
    Unanswered,
    Stuck,
    /// A success that the caller has not seen.
    Unheard(Reply),
}

/// A call's place among the [`Attempts`], for as long as this is kept.
pub(crate) struct Attempt {
    tasks: Arc<Tasks>,
    key: Key,
    work: Arc<Work>,
}

impl Attempts {
    /// The attempt that a call with `key` is a retry of. One whose caller still waits is not: two
    /// equal calls at once are two calls.
    fn abandoned(&self, key: Key) -> Option<Entry> {
        let is_abandoned = |entry: &&Entry| {
            !matches!(entry.fate, Fate::Unanswered)
                || entry.work.is_stopping()
                || entry.work.has_client_left()
        };
        lock(&self.by_key).get(&key)?.iter().find(is_abandoned).cloned()
    }

    fn remove(&self, key: Key, work: &Arc<Work>) {
        let mut by_key = lock(&self.by_key);
        let Some(entries) = by_key.get_mut(&key) else { return };
        entries.retain(|entry| !Arc::ptr_eq(&entry.work, work));
        if entries.is_empty() {
            by_key.remove(&key);
        }
        self.changed.notify_waiters();
    }

    pub(super) fn forget_task(&self, id: &str) {
        lock(&self.by_key).retain(|_, entries| {
            entries.retain(|entry| entry.task.as_deref() != Some(id));
            !entries.is_empty()
        });
    }
}

impl Attempt {
    fn change(&self, change: impl FnOnce(&mut Entry)) {
        let attempts = &self.tasks.attempts;
        let mut by_key = lock(&attempts.by_key);
        let mut entries = by_key.get_mut(&self.key).into_iter().flatten();
        if let Some(entry) = entries.find(|entry| Arc::ptr_eq(&entry.work, &self.work)) {
            change(entry);
            attempts.changed.notify_waiters();
        }
    }

    /// The work has ended within its call.
    pub(crate) fn end(self, reply: &Reply) {
        if self.work.has_client_left() {
            self.keep_for_retry(reply);
        }
    }

    fn keep_for_retry(self, reply: &Reply) {
        let Tasks { attempts, terms, .. } = &*self.tasks;
        if reply.failure.is_none() && lock(&attempts.by_key).len() <= terms.capacity {
            self.change(|entry| entry.fate = Fate::Unheard(reply.clone()));
            tokio::spawn(async move {
                sleep(self.tasks.terms.join_window).await;
                drop(self);
            });
        }
    }
}

impl Drop for Attempt {
    fn drop(&mut self) {
        self.tasks.attempts.remove(self.key, &self.work);
    }
}

impl Tasks {
    /// Makes `work` known to retries of the call with this `identity`.
    pub(crate) fn attempt(self: &Arc<Self>, identity: &str, work: &Arc<Work>) -> Attempt {
        let key = Key::of(identity);
        let entry = Entry { work: work.clone(), task: None, fate: Fate::Unanswered };
        lock(&self.attempts.by_key).entry(key).or_default().push(entry);
        Attempt { tasks: self.clone(), key, work: work.clone() }
    }

    /// Sees work that would not stop to its end, as a task if the model could ask about one, and
    /// gives the reply for now.
    pub(crate) async fn keep_watch(
        self: &Arc<Self>,
        call: &Call<'_>,
        running: Running,
        attempt: Option<Attempt>,
    ) -> Reply {
        let (mut record, work) = (new_record(call), running.work.clone());
        let (ran, tool) = (record.ran, record.tool.clone());
        let is_task = call.has_task_tools
            && matches!(
                timeout(STOP_GRACE, self.store.reserve(&mut record, None)).await,
                Ok(Ok(Reservation::New))
            );
        let id = is_task.then(|| record.id.clone());
        if let Some(attempt) = &attempt {
            attempt.change(|entry| (entry.task, entry.fate) = (id.clone(), Fate::Stuck));
        }

        let ended = if is_task {
            let local = self.supervise(record, running, call.load);
            local.log_end_after_reply();
            Either::Left(async move {
                local.has_ended.cancelled().await;
                local.record().reply
            })
        } else {
            Either::Right(async move {
                let (since, reply) = (Instant::now(), running.await);
                log::outcome("ended", &tool, Some(&reply), since.elapsed());
                Some(reply)
            })
        };
        tokio::spawn(async move {
            if let Some((reply, attempt)) = ended.await.zip(attempt) {
                attempt.keep_for_retry(&reply);
            }
        });
        work.conclude(wording::would_not_stop(id.as_deref()), ran)
    }

    /// The reply for a retry of a call whose work outlasted it, if this is one.
    pub(crate) async fn join_stuck(
        &self,
        call: &Call<'_>,
        identity: Option<&str>,
    ) -> Option<Reply> {
        let (key, contract) = (Key::of(identity?), call.tool.contract);
        loop {
            let changed = self.attempts.changed.notified();
            let Entry { work, task, fate } = self.attempts.abandoned(key)?;
            match fate {
                // It is being stopped, and that soon succeeds or fails.
                Fate::Unanswered => changed.await,
                Fate::Stuck => {
                    let failure = wording::would_not_stop(task.as_deref());
                    return Some(Reply::failure(&failure, Ran::of(contract), None).joined());
                }
                Fate::Unheard(reply) => {
                    if !call.client.left().is_cancelled() {
                        self.attempts.remove(key, &work);
                    }
                    // It was shaped with no room set aside to say that a call joined it.
                    let has_room = reply.text.len() + JOINED_BYTES <= contract.max_bytes;
                    return Some(if has_room { reply.joined() } else { reply });
                }
            }
        }
    }
}
