//! Ending without orphans: a grace period, then a stop for whatever still runs.

use std::sync::atomic::Ordering::SeqCst;

use tokio::time::timeout;

use super::Server;
use crate::log;
use crate::run::STOP_GRACE;

impl Server {
    /// Refuses new calls.
    pub(super) fn close(&self) {
        self.live.load.is_closed.store(true, SeqCst);
        self.live.leaving.cancel();
    }

    pub(super) async fn drain(&self) {
        self.drain_within(self.settings.grace).await;
    }

    pub(super) async fn drain_within(&self, grace: std::time::Duration) {
        let load = &self.live.load;
        load.unfinished.close();
        if timeout(grace, load.unfinished.wait()).await.is_ok() {
            return;
        }
        load.halt.cancel();
        // Time for the work to stop, and for its outcome to be stored.
        if timeout(3 * STOP_GRACE, load.unfinished.wait()).await.is_err() {
            log::error(format_args!(
                "shutting down with work that would not stop; its process groups were killed"
            ));
        }
    }

    /// Listens from now on. The future is ready on SIGTERM or SIGINT, or once a handle has begun a shutdown.
    #[cfg(any(feature = "stdio", feature = "http"))]
    pub(super) fn asked_to_leave(&self) -> Result<impl Future<Output = ()>, crate::Error> {
        #[cfg(unix)]
        let signal = {
            use tokio::signal::unix::{SignalKind, signal};
            let listen = |kind| {
                signal(kind).map_err(|error| {
                    crate::Error::new(format_args!("cannot listen for signals: {error}"))
                })
            };
            let (mut term, mut int) =
                (listen(SignalKind::terminate())?, listen(SignalKind::interrupt())?);
            async move {
                tokio::select! {
                    _ = term.recv() => {}
                    _ = int.recv() => {}
                }
            }
        };
        #[cfg(not(unix))]
        let signal = tokio::signal::ctrl_c();
        Ok(async { _ = self.live.leaving.run_until_cancelled(signal).await })
    }
}
