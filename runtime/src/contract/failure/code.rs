//! The error codes, and the stage of a call that each belongs to.

use std::fmt;

macro_rules! codes {
    ($($stage:ident { $($(#[$doc:meta])* $name:ident = $text:literal,)* })*) => {
        /// The class of a failure, as a reply spells it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($($(#[$doc])* $name,)*)*
        }

        impl Code {
            /// The code as it appears in a reply, such as `EXEC_NOT_FOUND`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $($(Self::$name => $text,)*)*
                }
            }

            #[cfg(feature = "redis")]
            pub(crate) fn parse(text: &str) -> Option<Self> {
                match text {
                    $($($text => Some(Self::$name),)*)*
                    _ => None,
                }
            }

            pub(crate) fn stage(self) -> Stage {
                match self {
                    $($(Self::$name)|* => Stage::$stage,)*
                }
            }
        }
    };
}

codes! {
    Validation {
        /// A required argument was not sent.
        ParamMissing = "PARAM_MISSING",
        /// An argument has the wrong JSON type.
        ParamTypeMismatch = "PARAM_TYPE_MISMATCH",
        /// An argument is outside its bounds.
        ParamOutOfRange = "PARAM_OUT_OF_RANGE",
        /// An argument is not a parameter of the tool.
        ParamUnknown = "PARAM_UNKNOWN",
        /// An argument breaks another rule.
        ParamInvalid = "PARAM_INVALID",
    }
    Execution {
        /// Something that the call names does not exist.
        ExecNotFound = "EXEC_NOT_FOUND",
        /// The caller may not do this.
        ExecDenied = "EXEC_DENIED",
        /// The request was understood, and refused as it stands.
        ExecRejected = "EXEC_REJECTED",
        /// Something that the tool needs is down.
        ExecUnavailable = "EXEC_UNAVAILABLE",
        /// A limit on running calls, on the rate or on tasks is reached.
        ExecBusy = "EXEC_BUSY",
        /// A panic, or an error without a class. The log has the details.
        ExecInternal = "EXEC_INTERNAL",
        /// Every item of a batch failed.
        ExecAllFailed = "EXEC_ALL_FAILED",
        /// The time ran out, and the work has stopped.
        TimeoutCancelled = "TIMEOUT_CANCELLED",
        /// The time ran out, and the work goes on.
        TimeoutStillRunning = "TIMEOUT_STILL_RUNNING",
        /// The work was stopped on request, or at shutdown.
        TaskCancelled = "TASK_CANCELLED",
        /// The server that ran the task is gone, and the outcome is unknown.
        TaskLost = "TASK_LOST",
    }
    Serialization {
        /// The work ran, but its result cannot be cut to fit.
        OutputTooLarge = "OUTPUT_TOO_LARGE",
        /// The work ran, but its result cannot be written as JSON.
        OutputInvalid = "OUTPUT_INVALID",
    }
}

impl Code {
    /// Whether the tool, and not its caller, is to blame. Only these trip a breaker.
    pub(crate) fn is_tools_fault(self) -> bool {
        use Code::{ExecInternal, ExecUnavailable, TimeoutCancelled, TimeoutStillRunning};
        matches!(self, ExecUnavailable | ExecInternal | TimeoutCancelled | TimeoutStillRunning)
    }

    /// What a retry would bring, if the code alone tells.
    pub(crate) fn retry(self) -> Option<Retry> {
        match self {
            _ if self.stage() == Stage::Validation => Some(Retry::AfterFix),
            Self::ExecNotFound | Self::ExecRejected => Some(Retry::AfterFix),
            Self::ExecBusy | Self::ExecUnavailable => Some(Retry::Later),
            Self::ExecDenied => Some(Retry::Never),
            _ => None,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// The part of a call in which it failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Validation,
    Execution,
    Serialization,
}

impl Stage {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Validation => "validation",
            Self::Execution => "execution",
            Self::Serialization => "serialization",
        }
    }
}

/// What the caller may expect of making the same call again.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Retry {
    AfterFix,
    Later,
    Never,
    Safe,
    Unsafe,
}
