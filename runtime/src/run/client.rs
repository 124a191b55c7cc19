//! What a call needs from the client that made it, whatever the protocol.

use std::any::Any;
use std::pin::pin;
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Progress, Work};
use crate::failure::Failure;

/// The least time between two progress notifications.
const PAUSE: Duration = Duration::from_millis(10);

/// A client that does not take a notification in this time is not allowed to delay a deadline.
const PATIENCE: Duration = Duration::from_millis(100);

pub(crate) trait Client: Send + Sync {
    /// Fires when the client cancels the call or leaves, and after the reply.
    fn left(&self) -> &CancellationToken;
    fn wants_progress(&self) -> bool;
    fn send_progress(&self, progress: Progress) -> BoxFuture<'_, ()>;
    fn takes_native_tasks(&self) -> bool;
    /// Asks the user. `call` identifies the tool and its arguments.
    fn confirm(&self, question: String, call: u64) -> BoxFuture<'_, Confirmation>;
    fn protocol_context(&self) -> &dyn Any;
}

pub(crate) enum Confirmation {
    Given,
    Refused(Failure),
    /// The client asks after this reply, and then calls again with the answer.
    Pending {
        question: String,
        call: u64,
    },
}

/// Passes progress on to a client that asked for it. The protocol wants each value to be larger.
pub(crate) struct Relay<'a> {
    client: &'a dyn Client,
    sent: Option<u64>,
}

impl<'a> Relay<'a> {
    pub(crate) fn new(client: &'a dyn Client) -> Self {
        Self { client, sent: None }
    }

    pub(crate) async fn send(&mut self, progress: Option<Progress>) {
        if let Some(progress) =
            progress.filter(|it| Some(it.done) > self.sent && self.client.wants_progress())
        {
            self.sent = Some(progress.done);
            _ = timeout(PATIENCE, self.client.send_progress(progress)).await;
        }
    }

    /// Relays the progress of `work` until `until` is ready, the last of it before the reply.
    pub(crate) async fn during<F: Future>(&mut self, work: &Work, until: F) -> F::Output {
        let mut until = pin!(until);
        if !self.client.wants_progress() {
            return until.await;
        }
        loop {
            let changed = work.progress_changed.notified();
            self.send(work.progress()).await;
            tokio::select! {
                biased;
                output = &mut until => {
                    self.send(work.progress()).await;
                    return output;
                }
                () = async { sleep(PAUSE).await; changed.await } => {}
            }
        }
    }
}
