//! When to tell the server, and then rmcp, that the input has ended.
//!
//! From then on, rmcp waits five seconds for replies and drops the rest. So that a longer grace
//! period holds, it is told only when every request is answered, or when that wait covers what is left.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

/// How much of a grace period rmcp's own wait covers: five seconds, less the time to stop the work
/// and say so.
const COVERED: Duration = Duration::from_secs(4);

pub(super) struct Ending {
    input_ended: CancellationToken,
    since: Option<Instant>,
    uncovered: Duration,
}

impl Ending {
    pub(super) fn new(input_ended: CancellationToken, grace: Duration) -> Self {
        Self { input_ended, since: None, uncovered: grace.saturating_sub(COVERED) }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.since.is_some()
    }

    /// Begins the grace period, and says when that was.
    pub(super) fn begin(&mut self) -> Instant {
        self.input_ended.cancel();
        *self.since.get_or_insert_with(Instant::now)
    }

    /// Waits until rmcp may be told. rmcp drops this future to send a reply, and then asks again.
    pub(super) async fn wait(&mut self, unanswered: usize) {
        let left = self.uncovered.saturating_sub(self.begin().elapsed());
        if unanswered > 0 && !left.is_zero() {
            sleep(left).await;
        }
    }
}
