//! What a body can ask about its call, and tell it.

use std::ffi::OsStr;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use serde_json::Value;

use crate::caller::Caller;
use crate::failure::Failure;
use crate::input::{Bounds, Check, Shape, ToolInput};
use crate::output::account;
use crate::process::Command;
use crate::run::{Progress, Stop, Work};
use crate::{lock, wording};

/// The call that a body is running for. Take one as a parameter; the model does not see it.
///
/// An async body is stopped by being dropped at an `.await`. A body that blocks must look for
/// itself:
///
/// ```
/// use failure_first::prelude::*;
///
/// /// Counts the primes below a number.
/// #[failure_first_tool(effect(read_only), timeout(cancel, after = "5s"), truncate(max_bytes = 512))]
/// fn count_primes(
///     /// The first number not to look at.
///     #[bounds(min = 2, max = 100_000_000)]
///     below: u64,
///     context: Context,
/// ) -> Result<u64, Failure> {
///     let mut primes = 0;
///     for number in 2..below {
///         context.check_cancelled()?;
///         primes += u64::from((2..=number.isqrt()).all(|divisor| number % divisor != 0));
///     }
///     Ok(primes)
/// }
///
/// assert_eq!(count_primes(10, Context::default()).unwrap(), 4);
/// # let _ = tools![count_primes];
/// ```
///
/// Once a body has seen that it should stop, whatever it returns may be only a part of the result.
/// So the reply says that it was stopped, and shows the value as `partial`.
///
/// `Context::default()` belongs to no call, for calling a tool's function directly.
#[derive(Clone, Default)]
pub struct Context(pub(crate) Arc<Work>);

impl Context {
    /// Whether the work should stop: at its deadline, on a cancel, at shutdown, or, for something
    /// that the body spawned, because the body is over.
    pub fn is_cancelled(&self) -> bool {
        self.0.notice_stop()
    }

    /// An error to return with `?` if the work should stop.
    pub fn check_cancelled(&self) -> Result<(), Failure> {
        match self.is_cancelled() {
            true => Err(Self::stop_failure()),
            false => Ok(()),
        }
    }

    pub(crate) fn stop_failure() -> Failure {
        let mut failure = wording::cancelled();
        failure.0.is_stop = true;
        failure
    }

    /// Waits until the work should stop.
    pub async fn cancelled(&self) {
        self.0.stopped().await;
        self.0.notice_stop();
    }

    /// Asks the work to stop, as a client's cancel would.
    pub fn cancel(&self) {
        self.0.stop(Stop::Requested);
    }

    /// When the work will be stopped: at `after` for `timeout(cancel)`, else at `max_run`.
    pub fn deadline(&self) -> Option<Instant> {
        self.0.deadline()
    }

    /// Who made the call.
    pub fn caller(&self) -> &Caller {
        &self.0.caller
    }

    /// Says how far the work is, to `task_status` and to a client that asked for progress.
    /// It never blocks. `total` may be `None`, and `message` empty.
    pub fn progress(&self, done: u64, total: impl Into<Option<u64>>, message: &str) {
        let message = self
            .0
            .frame()
            .filter(|_| !message.is_empty())
            .map(|frame| wording::one_line(&frame.secrets.hide(message), 200).into_owned());
        self.0.set_progress(Progress { done, total: total.into(), message });
    }

    /// Says what has been done so far. If the call then fails, times out or panics, the reply
    /// shows the last such value as `partial`.
    pub fn partial(&self, done: impl Serialize) {
        if let Some(frame) = self.0.frame() {
            let json = account(&done, frame);
            *lock(&frame.remains) = Some(Arc::new(json));
        }
    }

    /// Adds advice for the model to a success, whatever its type.
    pub fn hint(&self, hint: impl Into<String>) {
        if let Some(frame) = self.0.frame() {
            *lock(&frame.hint) = Some(hint.into());
        }
    }

    /// A child process that is killed, with its own children, when the work stops.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        Command::new(program.as_ref(), self.0.clone())
    }

    /// rmcp's context for the request, with its peer, `_meta` and extensions.
    pub fn request(&self) -> Option<&rmcp::service::RequestContext<rmcp::RoleServer>> {
        self.0.client.as_ref()?.protocol_context().downcast_ref()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Context").field("tool", &self.0.tool).finish_non_exhaustive()
    }
}

impl ToolInput for Context {
    const SHAPE: Shape = Shape::Context;

    fn decode(_: Value, _: &Bounds, _: &mut Check<'_>) -> Option<Self> {
        None
    }

    fn absent(check: &Check<'_>) -> Option<Self> {
        check.context.cloned()
    }
}
