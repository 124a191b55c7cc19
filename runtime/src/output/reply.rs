//! The answer to a call, in a form that knows no protocol.

use super::kept::Overflow;
use super::{Data, ErrorReply, Next, Ran, Returned, ReturnedKind, SentCall, Success, ToolOutput};
use crate::contract::{Code, Failure, Output, OutputKind};

#[derive(Clone, Debug)]
pub(crate) enum Reply {
    Success(Box<Success>),
    Error(Box<ErrorReply>),
}

impl Reply {
    /// `failure` must be fit to show: either the library's own, or redacted.
    pub(crate) fn error(failure: Failure, ran: Ran) -> Self {
        ErrorReply::new(failure, ran, None).into()
    }

    /// Like [`error`](Self::error), with the way on from the call that was `sent`.
    pub(crate) fn error_of(sent: &SentCall, failure: Failure, ran: Ran) -> Self {
        ErrorReply::new(failure, ran, Some(sent)).into()
    }

    pub(crate) fn next(&self) -> &Next {
        match self {
            Self::Success(success) => &success.next,
            Self::Error(error) => &error.next,
        }
    }

    /// `None` for a success.
    pub(crate) fn code(&self) -> Option<Code> {
        match self {
            Self::Success(_) => None,
            Self::Error(error) => Some(error.code()),
        }
    }

    /// `None` for a success, and for an error that a store has given back as text.
    pub(crate) fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Success(_) => None,
            Self::Error(error) => error.failure(),
        }
    }

    /// Whether it has only a part of a result, or of an error's details. A task's handle has none.
    pub(crate) fn is_cut(&self) -> bool {
        match self {
            Self::Success(success) => {
                !success.is_complete && !matches!(success.data, Data::Task { .. })
            }
            Self::Error(error) => error.is_cut,
        }
    }

    /// Whether it was cut from a result that has yet to be stored.
    pub(crate) fn has_overflow(&self) -> bool {
        match self {
            Self::Success(success) => success.overflow.is_some(),
            Self::Error(error) => error.overflow.is_some(),
        }
    }

    pub(crate) fn take_overflow(&mut self) -> Option<Box<Overflow>> {
        match self {
            Self::Success(success) => success.overflow.take(),
            Self::Error(error) => error.overflow.take(),
        }
    }

    /// The same reply for a retry, which joined the call that it was made for and did not run.
    pub(crate) fn joined(mut self) -> Self {
        match &mut self {
            Self::Success(success) => success.note_joined(),
            Self::Error(error) => error.note_joined(),
        }
        self
    }
}

impl From<Success> for Reply {
    fn from(success: Success) -> Self {
        Self::Success(Box::new(success))
    }
}

impl From<ErrorReply> for Reply {
    fn from(error: ErrorReply) -> Self {
        Self::Error(Box::new(error))
    }
}

/// What the built-in tools return.
#[diagnostic::do_not_recommend]
impl ToolOutput for Reply {
    const OUTPUT: Output = Output::new(OutputKind::Relayed, None);
    const ERASE: fn(Self) -> Returned = |reply| Returned(ReturnedKind::Relayed(reply));
}
