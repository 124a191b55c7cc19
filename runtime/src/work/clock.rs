//! tokio's paused clock, which authors use in their tests.
//!
//! A paused runtime skips to its next timer whenever it is idle. It cannot see our threads, so it
//! would skip to a deadline while the body is at work. It does not skip while a blocking task of
//! its own runs, and such a task is the brake.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use tokio::runtime::{Handle, RuntimeFlavor};

/// The longest that a brake holds, by the real clock. A body may be waiting for its deadline.
const MAX_HOLD: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct PausedClock {
    runtime: Handle,
    hold: Duration,
}

/// Keeps a paused clock from skipping ahead, until it is dropped or its time is up.
pub(crate) struct Brake {
    _release: mpsc::Sender<()>,
}

impl PausedClock {
    /// The clock of the current runtime, if it is paused. Its brakes hold for `limit` at most.
    pub(crate) fn current(limit: Duration) -> Option<Self> {
        let runtime = Handle::current();
        let is_paused = runtime.runtime_flavor() == RuntimeFlavor::CurrentThread && stands_still();
        is_paused.then(|| Self { runtime, hold: limit.min(MAX_HOLD) })
    }

    pub(crate) fn brake(&self) -> Brake {
        let (release, released) = mpsc::channel();
        let hold = self.hold;
        self.runtime.spawn_blocking(move || released.recv_timeout(hold));
        Brake { _release: release }
    }
}

/// Whether tokio's clock misses a tick of the real one. tokio has no way to ask.
fn stands_still() -> bool {
    let before = tokio::time::Instant::now();
    let real = Instant::now();
    while Instant::now() == real {}
    tokio::time::Instant::now() == before
}
