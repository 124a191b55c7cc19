//! Running a tool's function under its limits, and stopping it.
//!
//! The *body* is the author's function. The *work* of a call is the body with the child processes
//! and tasks that it starts through its `Context`; it may outlast the call's reply. This is the lower
//! half of `call`, which `tasks` and `process` build on.

mod advice;
mod body;
mod caller;
mod changes;
mod client;
mod clock;
mod current;
#[cfg(feature = "stdio")]
mod driver;
mod executor;
mod identity;
mod limits;
pub(crate) mod log;
pub(crate) mod panics;
mod pool;
mod progress;
mod recent_secrets;
mod redact;
mod running;
#[cfg(any(feature = "stdio", feature = "http"))]
mod runtime;
mod shutdown;
mod spawned;
mod stderr;
mod stop;
mod wording;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

pub use self::body::Body;
pub use self::caller::Caller;
pub(crate) use self::caller::Identity;
pub(crate) use self::changes::{Changes, List};
pub(crate) use self::client::{Client, Confirmation, ProgressReport, Question};
pub(crate) use self::clock::{Brake, PausedClock};
pub(crate) use self::current::{Role, current, current_role, yield_if_stopped};
pub(crate) use self::executor::Executor;
pub(crate) use self::identity::{CallIdentity, CallKey};
#[cfg(feature = "http")]
pub(crate) use self::limits::{CallerLimit, CallerSlot};
pub(crate) use self::limits::{Limiter, MaxRunning, Permit};
pub(crate) use self::progress::ProgressRelay;
use self::progress::ProgressSlot;
pub(crate) use self::redact::redact_failure;
pub(crate) use self::running::Running;
pub use self::running::STOP_GRACE;
pub(crate) use self::shutdown::Shutdown;
pub use self::spawned::Spawned;
use self::stop::StopSignal;
pub(crate) use self::stop::{StopReason, gave_up};
pub(crate) use self::wording::{cancelled_before_start, no_thread, rate_limited};
use crate::contract::{Code, Failure};
use crate::output::{Ran, Reply, ReplyContext, Secrets, details};

/// The parts of one call that its body shares with whoever waits for it.
///
/// The default belongs to no call. It is for a tool's function that is called directly.
#[derive(Default)]
pub(crate) struct Work {
    pub tool: Arc<str>,
    pub caller: Caller,
    pub client: Option<Arc<dyn Client>>,
    pub stop: StopSignal,
    pub progress: ProgressSlot,
    /// Has a token for each child process and spawned task. The work does not end until all are dropped.
    pub children: TaskTracker,
    started: OnceLock<Started>,
    /// Set once a thread of the pool has taken the work up.
    has_begun: AtomicBool,
}

/// What work gets when it starts.
struct Started {
    reply_context: Arc<ReplyContext>,
    runtime: Handle,
    clock: Option<PausedClock>,
    is_rehearsal: bool,
}

impl Work {
    pub(crate) fn new(tool: Arc<str>, caller: Caller, client: Arc<dyn Client>) -> Self {
        Self { tool, caller, client: Some(client), ..Self::default() }
    }

    /// `None` until the work starts, and so always in a function that is called directly.
    pub(crate) fn reply_context(&self) -> Option<&ReplyContext> {
        self.started.get().map(|started| &*started.reply_context)
    }

    pub(crate) fn secrets(&self) -> Secrets {
        self.reply_context().map(|context| context.secrets.clone()).unwrap_or_default()
    }

    /// The runtime for the work's timers, I/O and tasks.
    fn runtime(&self) -> Handle {
        self.started.get().map_or_else(Handle::current, |started| started.runtime.clone())
    }

    /// For a part of the work that takes real time, in a test whose clock is paused.
    pub(crate) fn brake(&self) -> Option<Brake> {
        self.started.get()?.clock.as_ref().map(PausedClock::brake)
    }

    pub(crate) fn has_client_left(&self) -> bool {
        self.client.as_ref().is_some_and(|client| client.left().is_cancelled())
    }

    /// [`redact_failure`], with this call's secrets, and with advice that fits its tool.
    pub(crate) fn redact(&self, failure: Failure) -> Failure {
        match self.reply_context() {
            Some(context) => {
                let failure = advice::fit_to_tool(failure, context.contract);
                redact_failure(failure, &self.tool, &context.secrets)
            }
            None => redact_failure(failure, &self.tool, &Secrets::default()),
        }
    }

    /// [`redact`](Self::redact), for an item of a batch, of which only the cause and the fix are shown.
    pub(crate) fn redact_item(&self, failure: Failure) -> Failure {
        let Some(context) = self.reply_context() else { return self.redact(failure) };
        let mut failure = self.redact(context.contract.errors.classify(failure));
        advice::warn_in_fix(&mut failure);
        details::move_into_cause(&mut failure, context.contract);
        failure
    }

    /// The reply for a call that ends with `failure`, with whatever the body has left to show.
    pub(crate) fn final_reply(&self, failure: Failure, ran: Ran) -> Reply {
        // The library's own words for a stop are not searched for secrets, lest a short one mangle them.
        let is_own = failure.inner.task_id.is_some() || failure.code() == Code::TimeoutCancelled;
        let failure = if is_own { failure } else { self.redact(failure) };
        match self.reply_context() {
            Some(context) => context.best_reply(failure, ran),
            None => Reply::error(failure, ran),
        }
    }
}
