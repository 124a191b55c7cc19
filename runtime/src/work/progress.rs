//! How far work has got, and passing that on to a client.

use std::pin::pin;
use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::Client;
use crate::output::Progress;
use crate::sync::lock;

/// The least time between two progress notifications.
const PAUSE: Duration = Duration::from_millis(10);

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

/// Sends progress to a client that asked for it. The protocol wants each value to be larger.
pub(crate) struct ProgressRelay<'a> {
    client: &'a dyn Client,
    last_sent: Option<u64>,
}

impl<'a> ProgressRelay<'a> {
    pub(crate) fn new(client: &'a dyn Client) -> Self {
        Self { client, last_sent: None }
    }

    pub(crate) async fn send(&mut self, progress: Option<Progress>) {
        if let Some(progress) = progress
            && self.last_sent.is_none_or(|last| progress.done > last)
            && self.client.wants_progress()
        {
            self.last_sent = Some(progress.done);
            _ = timeout(SEND_TIMEOUT, self.client.send_progress(progress)).await;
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
            let next_change = async {
                sleep(PAUSE).await;
                changed.await;
            };
            tokio::select! {
                biased;
                output = &mut until => {
                    self.send(slot.get()).await;
                    return output;
                }
                () = next_change => {}
            }
        }
    }
}
