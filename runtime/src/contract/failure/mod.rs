//! How a tool fails: with a class, a cause and a remedy.

mod code;
mod convert;
mod or_rejected;
mod registry;
mod status;
pub mod transparent;
mod wording;

use std::error::Error;
use std::fmt;
use std::time::Duration;

use super::text::MAX_SENTENCE;
pub use code::Code;
pub(crate) use code::{Retry, Stage};
pub use convert::{Classifier, ToolFailure};
pub use or_rejected::OrRejected;
pub use registry::Registration;

/// What went wrong, and what the caller should do about it.
///
/// There is no constructor without a remedy. The cause and the remedy go to the model, so keep
/// internals out of them, and attach those with [`caused_by`](Self::caused_by).
///
/// `?` converts any error that is `Send + Sync + 'static`, `anyhow::Error` included. A
/// [`ToolFailure`] anywhere in the error's chain keeps its class and remedy. Failing that, an
/// [`io::Error`](std::io::Error) gets the class of its kind, and the rest is `EXEC_INTERNAL`.
/// The text of the chain goes to the log under an incident id, and never into the reply.
///
/// ```
/// use failure_first::{Code, Failure};
///
/// fn read(name: &str) -> Result<String, Failure> {
///     if name.contains('/') {
///         return Err(Failure::invalid("name", "it has a slash", "Send a bare file name."));
///     }
///     Ok(std::fs::read_to_string(name)?)
/// }
///
/// assert_eq!(read("a/b").unwrap_err().code(), Code::ParamInvalid);
/// assert_eq!(read("no such file").unwrap_err().code(), Code::ExecNotFound);
/// ```
// It does not implement `Error`, as the blanket `From` would then overlap `From<Self>`.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Boxed, so that a `Result` with this error stays small.
    pub(crate) inner: Box<Inner>,
}

#[derive(Clone, Debug)]
pub(crate) struct Inner {
    pub fault: Fault,
    /// Further faults in the arguments of the same call.
    pub other_faults: Vec<Fault>,
    /// How many more faults there were than are listed.
    pub unlisted_faults: usize,
    /// Overrides what the code says of a retry.
    pub retry: Option<Retry>,
    pub retry_after: Option<Duration>,
    pub task_id: Option<String>,
    /// The group that must be enabled before the tool can be called.
    pub disabled_group: Option<String>,
    /// Whether it only says that the call was told to stop.
    pub is_stop: bool,
    /// Whether the call may have taken effect, though its class does not say so.
    pub is_outcome_unknown: bool,
    pub remedy: Remedy,
    /// Whether the message is the author's cause alone, which does not name its field yet.
    pub lacks_field: bool,
    /// Lines for the model that follow the library's, such as a compiler's output.
    pub details: Option<String>,
    /// What is to go to the log, and never into a reply.
    pub log_text: Option<String>,
    /// The id under which that text was logged.
    pub incident: Option<String>,
    /// The text of the error without a class that this was made from, for `errors(..)` to show.
    pub unclassed_text: Option<String>,
}

/// What a remedy says, where the library has picked it without knowing the tool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Remedy {
    /// It stands as it is.
    Given,
    ChangeArguments,
    RetryLater,
}

/// One line of an error reply.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub code: Code,
    pub field: Option<String>,
    pub message: String,
    pub fix: String,
}

impl Failure {
    pub(crate) fn new(code: Code, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_fault(Fault { code, field: None, message: cause.into(), fix: remedy.into() })
    }

    fn of_fault(fault: Fault) -> Self {
        let inner = Inner {
            fault,
            other_faults: Vec::new(),
            unlisted_faults: 0,
            retry: None,
            retry_after: None,
            task_id: None,
            disabled_group: None,
            is_stop: false,
            is_outcome_unknown: false,
            remedy: Remedy::Given,
            lacks_field: false,
            details: None,
            log_text: None,
            incident: None,
            unclassed_text: None,
        };
        Self { inner: Box::new(inner) }
    }

    /// One failure for all of `faults`, or `None` if there are none.
    #[inline]
    pub(crate) fn of_faults(faults: Vec<Fault>, unlisted: usize) -> Option<Self> {
        let mut faults = faults.into_iter();
        let mut failure = Self::of_fault(faults.next()?);
        failure.inner.other_faults = faults.collect();
        failure.inner.unlisted_faults = unlisted;
        Some(failure)
    }

    /// `EXEC_NOT_FOUND`: something that the call names does not exist.
    pub fn not_found(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Code::ExecNotFound, cause, remedy)
    }

    /// `EXEC_DENIED`: the caller may not do this, and no retry will change that.
    pub fn denied(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Code::ExecDenied, cause, remedy)
    }

    /// `EXEC_REJECTED`: the request cannot be carried out as it stands.
    pub fn rejected(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Code::ExecRejected, cause, remedy)
    }

    /// `EXEC_UNAVAILABLE`: something that the tool needs is down, and may come back. The model is
    /// told to make the same call again, so that must be safe.
    pub fn unavailable(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Code::ExecUnavailable, cause, remedy)
    }

    /// `PARAM_INVALID`: `field` breaks a rule that bounds cannot express, such as one across fields.
    pub fn invalid(
        field: impl Into<String>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        let mut failure = Self::new(Code::ParamInvalid, cause, remedy);
        failure.inner.fault.field = Some(field.into());
        failure.inner.lacks_field = true;
        failure
    }

    /// `EXEC_INTERNAL`: a fault of the tool itself. `details` goes to the log, and the reply gives
    /// an incident id and a standard remedy.
    pub fn internal(details: impl fmt::Display) -> Self {
        wording::internal().logging(details.to_string())
    }

    /// Tells the caller how long to wait before a retry.
    #[must_use]
    pub fn retry_after(mut self, wait: Duration) -> Self {
        self.inner.retry_after = Some(wait);
        self
    }

    /// Shows the model `text` as it is, line ends included: a compiler's or a command's output.
    ///
    /// It ends the reply, after a `DETAILS:` line. The values of `secret` parameters are taken out,
    /// and then it is cut so that the reply fits the tool's `max_bytes`. `keep` says which part stays.
    ///
    /// ```
    /// use failure_first::prelude::*;
    ///
    /// async fn build(context: Context) -> Result<(), Failure> {
    ///     let output = context.command("make").output().await?;
    ///     if !output.success() {
    ///         let failure = Failure::rejected("the build failed", "Fix the errors, then retry.");
    ///         return Err(failure.with_details(output.stderr.as_str()));
    ///     }
    ///     Ok(())
    /// }
    /// ```
    #[must_use]
    pub fn with_details(mut self, text: impl Into<String>) -> Self {
        let text = text.into();
        self.inner.details = if text.trim().is_empty() { None } else { Some(text) };
        self
    }

    /// For a cause that was written without its limit in mind, such as a compiler's output.
    pub(crate) fn with_long_cause_as_details(mut self) -> Self {
        if self.cause().len() > MAX_SENTENCE && self.inner.details.is_none() {
            self.inner.details = Some(self.cause().to_owned());
        }
        self
    }

    /// Logs `error` and its chain under an incident id. The reply shows only that id.
    #[must_use]
    pub fn caused_by(self, error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        self.logging(convert::chain_text(&*error.into()))
    }

    /// Adds `text` to what goes to the log. The `Display` of an error may leave out what it holds,
    /// so earlier text is kept, unless `text` repeats it.
    pub(crate) fn logging(mut self, text: String) -> Self {
        self.inner.log_text = Some(match self.inner.log_text.take() {
            Some(earlier) if !text.contains(&earlier) => format!("{text}: {earlier}"),
            _ => text,
        });
        self
    }

    /// For a class that the library has picked. It fits the step that failed, but nothing is known
    /// of the steps before that one.
    pub(crate) fn guessed(mut self, remedy: Remedy) -> Self {
        self.inner.remedy = remedy;
        self.with_unknown_outcome()
    }

    fn with_unknown_outcome(mut self) -> Self {
        self.inner.is_outcome_unknown = true;
        self
    }

    /// What a retry would bring, unless that depends on the tool's effect.
    pub(crate) fn retry(&self) -> Option<Retry> {
        self.inner.retry.or(self.code().retry())
    }

    pub(crate) fn of_task(mut self, id: Option<&str>) -> Self {
        self.inner.task_id = id.map(str::to_owned);
        self
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = &Fault> {
        std::iter::once(&self.inner.fault).chain(&self.inner.other_faults)
    }

    /// The class of the failure.
    pub fn code(&self) -> Code {
        self.inner.fault.code
    }

    /// What went wrong.
    pub fn cause(&self) -> &str {
        &self.inner.fault.message
    }

    /// What the caller should do.
    pub fn remedy(&self) -> &str {
        &self.inner.fault.fix
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fault.fmt(formatter)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&wording::fault_line(self))
    }
}
