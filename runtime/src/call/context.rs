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
use crate::work::{Caller, Role, Spawned, StopReason, Work, current_role, gave_up};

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
/// So the reply says that it was stopped, and shows the value as `partial`. If only a clone on
/// another thread has seen it, the value is a success, with a notice that it may be only a part.
///
/// `Context::default()` belongs to no call, for calling a tool's function directly.
#[derive(Default)]
pub struct Context {
    pub(crate) work: Arc<Work>,
    is_clone: bool,
}

impl Context {
    pub(crate) fn new(work: Arc<Work>) -> Self {
        Self { work, is_clone: false }
    }

    /// Whether the work should stop: at its deadline, on a cancel, at shutdown, or, for something
    /// that the body spawned, because the body is over.
    pub fn is_cancelled(&self) -> bool {
        // A thread that borrows the body's own context, as a scoped one does, works for the body.
        let role = if self.is_clone { current_role() } else { Role::Body };
        self.work.stop.tell(role)
    }

    /// An error to return with `?` if the work should stop.
    pub fn check_cancelled(&self) -> Result<(), Failure> {
        if self.is_cancelled() { Err(gave_up()) } else { Ok(()) }
    }

    /// Waits until the work should stop.
    pub async fn cancelled(&self) {
        self.work.stop.asked().await;
        self.is_cancelled();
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
    /// shows the last such value as `partial`. While a [`Batch`](crate::Batch) exists, it shows that instead.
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

    /// Like `tokio::spawn`, but the task counts as the call's work. It is dropped at an `.await`
    /// when the work stops or the body ends, and the call is not over until it has been.
    ///
    /// # Panics
    ///
    /// If the context belongs to no call, and there is no tokio runtime.
    pub fn spawn<T: Send + 'static>(
        &self,
        future: impl Future<Output = T> + Send + 'static,
    ) -> Spawned<T> {
        Spawned::task(&self.work, future)
    }

    /// Like tokio's `spawn_blocking`, but `code` counts as the call's work. Until it returns, the
    /// call holds its place under `max_running`, and no reply says that it has stopped. A
    /// [`Batch`](crate::Batch) that it makes is the call's. To end early, give it a clone of the context.
    ///
    /// ```
    /// use failure_first::prelude::*;
    ///
    /// async fn save(text: String, context: Context) -> Result<(), Failure> {
    ///     Ok(context.spawn_blocking(move || std::fs::write("notes.txt", text)).await??)
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If the context belongs to no call, and there is no tokio runtime.
    pub fn spawn_blocking<T: Send + 'static>(
        &self,
        code: impl FnOnce() -> T + Send + 'static,
    ) -> Spawned<T> {
        Spawned::blocking(&self.work, code)
    }
}

impl Clone for Context {
    fn clone(&self) -> Self {
        Self { work: self.work.clone(), is_clone: true }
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
        injected.get().map(|Self { work, .. }| Self::new(work))
    }
}
