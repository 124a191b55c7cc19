//! Ending a server without orphans: a grace period, then a stop for whatever still runs.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{STOP_GRACE, log};

/// How far a server has got in shutting down. It goes through these steps in order.
#[derive(Default)]
pub(crate) struct Shutdown {
    /// Fires first. Subscriptions end, and transports take no new connections.
    pub begun: CancellationToken,
    /// Set when new calls are refused.
    is_closed: AtomicBool,
    /// Fires at the first signal, which need not be what began the shutdown.
    #[cfg(any(feature = "stdio", feature = "http"))]
    pub signalled: CancellationToken,
    /// Fires when a client or a user will wait no longer, and ends the grace period.
    pub hurry: CancellationToken,
    /// Fires when the grace period is over, and work is asked to stop.
    halt: CancellationToken,
    /// Everything that a shutdown waits for.
    pub unfinished: TaskTracker,
}

impl Shutdown {
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(SeqCst)
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.halt.is_cancelled()
    }

    pub(crate) async fn halted(&self) {
        self.halt.cancelled().await;
    }

    /// Refuses new calls.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.begun.cancel();
    }

    /// The output of `future`, unless `grace` is over first, or is cut short.
    pub(crate) async fn within_grace<F: Future>(
        &self,
        grace: Duration,
        future: F,
    ) -> Option<F::Output> {
        tokio::select! {
            biased;
            output = timeout(grace, future) => output.ok(),
            () = self.hurry.cancelled() => None,
        }
    }

    /// Refuses new calls, gives running work `grace` to end, and then stops it.
    pub(crate) async fn drain(&self, grace: Duration) {
        self.close();
        self.unfinished.close();
        if self.within_grace(grace, self.unfinished.wait()).await.is_some() {
            return;
        }
        self.halt.cancel();
        // Time for the work to stop, and for its outcome to be stored.
        if timeout(3 * STOP_GRACE, self.unfinished.wait()).await.is_err() {
            log::error(format_args!(
                "shutting down with work that would not stop; its process groups were killed"
            ));
        }
    }
}
