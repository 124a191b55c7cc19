//! How far work has got, and passing that on to a client.

use std::pin::pin;
use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::{Client, ProgressReport};
use crate::output::Progress;
use crate::sync::lock;

/// The least time between two progress notifications.
const PAUSE: Duration = Duration::from_millis(10);

/// The longest that a waiting client hears nothing. Clients give up after 60 s of that, and the
/// user may have taken 50 of them to confirm the call.
const HEARTBEAT: Duration = Duration::from_secs(5);

/// How many heartbeats fit between one count of the work and the next: 57 days of them.
const STEPS: f64 = 1e6;

/// How long a client has to take a notification. A slower one must not delay a deadline.
const SEND_TIMEOUT: Duration = Duration::from_millis(100);

/// The latest progress of one call's work.
#[derive(Default)]
pub(crate) struct ProgressSlot {
    latest: Mutex<Latest>,
    changed: Notify,
}

#[derive(Default)]
struct Latest {
    progress: Option<Progress>,
    /// Once the body has reported progress itself, a batch's count no longer replaces it.
    is_from_body: bool,
}

impl ProgressSlot {
    pub(crate) fn get(&self) -> Option<Progress> {
        lock(&self.latest).progress.clone()
    }

    pub(crate) fn set(&self, progress: Progress) {
        *lock(&self.latest) = Latest { progress: Some(progress), is_from_body: true };
        self.changed.notify_waiters();
    }

    /// Reports how many items of a batch are done.
    pub(crate) fn count(&self, done: u64, total: u64) {
        let mut latest = lock(&self.latest);
        if !latest.is_from_body {
            latest.progress = Some(Progress { done, total: Some(total), message: None });
            self.changed.notify_waiters();
        }
    }
}

/// Sends progress to a client that asked for it, and a heartbeat whenever there has been none for
/// [`HEARTBEAT`].
///
/// The protocol wants each value to be larger. So a heartbeat adds a tiny fraction to the work's
/// own count, which leaves that true, and leaves room below the next.
pub(crate) struct ProgressRelay<'a> {
    client: &'a dyn Client,
    /// The largest count of the work that was sent.
    done: Option<u64>,
    /// How many notifications have had that count, or have had none.
    repeats: u32,
    last_value: Option<f64>,
    next_heartbeat: Instant,
}

impl<'a> ProgressRelay<'a> {
    pub(crate) fn new(client: &'a dyn Client) -> Self {
        let next_heartbeat = Instant::now() + HEARTBEAT;
        Self { client, done: None, repeats: 0, last_value: None, next_heartbeat }
    }

    /// Sends `latest` if the work has got further, or else a heartbeat if one is due.
    pub(crate) async fn send(&mut self, latest: Option<Progress>) {
        if !self.client.wants_progress() {
            return;
        }
        let is_due = Instant::now() >= self.next_heartbeat && !self.client.left().is_cancelled();
        if is_due || self.is_further(latest.as_ref()) {
            self.notify(latest).await;
        }
    }

    /// Sends each change of `slot` until `until` is ready, and the last one before it returns.
    pub(crate) async fn during<F: Future>(&mut self, slot: &ProgressSlot, until: F) -> F::Output {
        let mut until = pin!(until);
        if !self.client.wants_progress() {
            return until.await;
        }
        loop {
            let changed = slot.changed.notified();
            self.send(slot.get()).await;
            let next_heartbeat = self.next_heartbeat;
            let next_report = async {
                sleep(PAUSE).await;
                _ = timeout_at(next_heartbeat, changed).await;
            };
            tokio::select! {
                biased;
                output = &mut until => {
                    let last = slot.get();
                    if self.is_further(last.as_ref()) {
                        self.notify(last).await;
                    }
                    return output;
                }
                () = next_report => {}
            }
        }
    }

    fn is_further(&self, latest: Option<&Progress>) -> bool {
        latest.map(|latest| latest.done) > self.done
    }

    async fn notify(&mut self, latest: Option<Progress>) {
        let progress = self.next_value(latest.as_ref());
        let report = match latest {
            None => ProgressReport { progress, total: None, message: None },
            Some(Progress { done, total, message }) => {
                // A total is left out beside a count that it is not the total of, as when the work
                // has begun to count again, and where a heartbeat would pass it.
                let is_passed = total == Some(done) && progress > done as f64;
                let total = if Some(done) == self.done && !is_passed { total } else { None };
                ProgressReport { progress, total, message }
            }
        };
        self.next_heartbeat = Instant::now() + HEARTBEAT;
        _ = timeout(SEND_TIMEOUT, self.client.send_progress(report)).await;
    }

    fn next_value(&mut self, latest: Option<&Progress>) -> f64 {
        let done = self.done.max(latest.map(|latest| latest.done));
        // Heartbeats before the work's first report count as 0, so a report of 0 follows on them.
        if done.unwrap_or(0) > self.done.unwrap_or(0) {
            self.repeats = 0;
        }
        let mut value = done.unwrap_or(0) as f64 + f64::from(self.repeats) / STEPS;
        if let Some(last) = self.last_value {
            // Beside a large count, the fraction is lost.
            value = value.max(last.next_up());
        }
        self.done = done;
        self.repeats = self.repeats.saturating_add(1);
        self.last_value = Some(value);
        value
    }
}

#[cfg(test)]
mod tests;
