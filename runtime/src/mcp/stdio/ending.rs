//! When to tell rmcp that the input has ended.
//!
//! From then on, rmcp waits five seconds for replies and drops the rest. So that a longer grace
//! period holds, it is told only when every request is answered, or when that wait covers what is left.

use std::collections::HashSet;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, RequestId, ServerJsonRpcMessage};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

/// How much of a grace period rmcp's own wait covers: five seconds, less the time to stop the work
/// and say so.
const COVERED: Duration = Duration::from_secs(4);

pub(super) struct Ending {
    input_ended: CancellationToken,
    since: Option<Instant>,
    uncovered: Duration,
    /// Kept only if some of the grace period is uncovered.
    unanswered: Option<HashSet<RequestId>>,
}

impl Ending {
    pub(super) fn new(input_ended: CancellationToken, grace: Duration) -> Self {
        let unanswered = (grace > COVERED).then(HashSet::new);
        Self { input_ended, since: None, uncovered: grace.saturating_sub(COVERED), unanswered }
    }

    pub(super) fn note_received(&mut self, message: &ClientJsonRpcMessage) {
        let Some(unanswered) = &mut self.unanswered else { return };
        match message {
            ClientJsonRpcMessage::Request(request) => _ = unanswered.insert(request.id.clone()),
            ClientJsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancel) = &notice.notification
                    && let Some(id) = &cancel.params.request_id
                {
                    unanswered.remove(id);
                }
            }
            _ => {}
        }
    }

    pub(super) fn note_sent(&mut self, message: &ServerJsonRpcMessage) {
        let id = match message {
            ServerJsonRpcMessage::Response(response) => Some(&response.id),
            ServerJsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some((unanswered, id)) = self.unanswered.as_mut().zip(id) {
            unanswered.remove(id);
        }
    }

    /// Begins the grace period. rmcp drops this future to send a reply, and then asks again.
    pub(super) async fn wait(&mut self) {
        self.input_ended.cancel();
        let since = *self.since.get_or_insert_with(Instant::now);
        if self.unanswered.as_ref().is_some_and(|ids| !ids.is_empty()) {
            sleep(self.uncovered.saturating_sub(since.elapsed())).await;
        }
    }
}
