//! Where a server runs its authors' code.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio_util::context::TokioContext;

use super::pool::Pool;

#[derive(Clone, Default)]
pub(crate) struct Executor {
    pub pool: Arc<Pool>,
    /// `None` for the runtime on which a call comes in.
    own_runtime: Option<Handle>,
    /// Set for the calls that a test makes up. Their panics are only logged, as printing a backtrace
    /// can outlast a deadline. Their secrets are not remembered, as one that is a single letter
    /// would be taken out of the test's own panic.
    pub is_rehearsal: bool,
}

impl Executor {
    pub(crate) fn with_stack_size(bytes: usize) -> Self {
        Self { pool: Arc::new(Pool::with_stack_size(bytes)), ..Self::default() }
    }

    /// For a server that decides when its process ends.
    #[cfg(any(feature = "stdio", feature = "http"))]
    pub(crate) fn start_own_runtime(&mut self) {
        self.own_runtime = super::runtime::start_runtime(self.pool.stack_size);
    }

    /// For the verifier, which watches `runtime` for what a body leaves behind.
    #[cfg(feature = "testing")]
    pub(crate) fn set_own_runtime(&mut self, runtime: Handle) {
        self.own_runtime = Some(runtime);
    }

    /// Starts a runtime for the protocol, on which calls are spared the hand-over to the pool.
    /// `None` if the system has no threads for it, or had none for the bodies' own runtime.
    #[cfg(feature = "stdio")]
    pub(crate) fn start_driver(&self) -> Option<Handle> {
        self.own_runtime.as_ref().and_then(|_| super::driver::start(&self.pool).ok())
    }

    /// For an author's code that is polled where its request was read. What it waits on and spawns
    /// is on the bodies' runtime all the same.
    pub(crate) fn within_runtime<F: Future>(&self, future: F) -> TokioContext<F> {
        TokioContext::new(future, self.runtime())
    }

    /// The runtime that drives a body's timers and I/O, and runs what it spawns.
    pub(crate) fn runtime(&self) -> Handle {
        self.own_runtime.clone().unwrap_or_else(Handle::current)
    }
}
