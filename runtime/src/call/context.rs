//! What a body can ask about its call, and tell it.

use std::ffi::OsStr;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use serde_json::Value;

use crate::contract::text::one_line;
use crate::contract::{Bounds, Failure, Shape};
use crate::input::{Check, Injected, ToolInput};
use crate::output::Progress;
use crate::process::Command;
use crate::work::{Caller, StopReason, Work, gave_up};

/// The longest progress message, in bytes.
const MAX_MESSAGE: usize = 200;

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
pub struct Context {
    pub(crate) work: Arc<Work>,
}

impl Context {
    /// Whether the work should stop: at its deadline, on a cancel, at shutdown, or, for something
    /// that the body spawned, because the body is over.
    pub fn is_cancelled(&self) -> bool {
        self.work.stop.tell_body()
    }

    /// An error to return with `?` if the work should stop.
    pub fn check_cancelled(&self) -> Result<(), Failure> {
        if self.is_cancelled() { Err(gave_up()) } else { Ok(()) }
    }

    /// Waits until the work should stop.
    pub async fn cancelled(&self) {
        self.work.stop.asked().await;
        self.work.stop.tell_body();
    }

    /// Asks the work to stop, as a client's cancel would.
    pub fn cancel(&self) {
        self.work.stop.ask(StopReason::Requested);
    }

    /// When the work will be stopped: at `after` for `timeout(cancel)`, else at `max_run`.
    pub fn deadline(&self) -> Option<Instant> {
        self.work.stop.deadline.get().copied()
    }

    /// Who made the call.
    pub fn caller(&self) -> &Caller {
        &self.work.caller
    }

    /// Says how far the work is, to `task_status` and to a client that asked for progress.
    /// It never blocks. `total` may be `None`, and `message` empty.
    pub fn progress(&self, done: u64, total: impl Into<Option<u64>>, message: &str) {
        let message = match self.work.reply_context() {
            Some(context) if !message.is_empty() => {
                Some(one_line(&context.secrets.redact(message), MAX_MESSAGE).into_owned())
            }
            _ => None,
        };
        self.work.progress.set(Progress { done, total: total.into(), message });
    }

    /// Says what has been done so far. If the call then fails, times out or panics, the reply
    /// shows the last such value as `partial`.
    pub fn partial(&self, done: impl Serialize) {
        if let Some(context) = self.work.reply_context() {
            context.set_partial_value(&done);
        }
    }

    /// Adds advice for the model to a success, whatever its type.
    pub fn hint(&self, hint: impl Into<String>) {
        if let Some(context) = self.work.reply_context() {
            context.set_hint(hint.into());
        }
    }

    /// A child process that is killed, with its own children, when the work stops.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        Command::new(program.as_ref(), self.work.clone())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Context").field("tool", &self.work.tool).finish_non_exhaustive()
    }
}

impl ToolInput for Context {
    const SHAPE: Shape = Shape::Context;

    fn decode(_: Value, _: &Bounds, _: &mut Check<'_>) -> Option<Self> {
        None
    }

    fn absent(injected: Injected<'_>) -> Option<Self> {
        injected.get()
    }
}
