//! Giving an error a class, with its own text as the cause.

use std::fmt;

use super::Failure;

/// Passes an error's own text on to the model, where that text is what it needs.
///
/// ```
/// use failure_first::prelude::*;
///
/// let failure = "12x".parse::<u32>().or_rejected("Send digits only.").unwrap_err();
/// assert_eq!(failure.to_string(), "EXEC_REJECTED: invalid digit found in string. Send digits only.");
/// ```
pub trait OrRejected<T>: sealed::Sealed {
    /// Makes an error `EXEC_REJECTED`, with the error's `Display` as the cause.
    fn or_rejected(self, remedy: impl Into<String>) -> Result<T, Failure>;

    /// Makes an error `EXEC_NOT_FOUND`, with the error's `Display` as the cause.
    fn or_not_found(self, remedy: impl Into<String>) -> Result<T, Failure>;

    /// Makes an error `EXEC_DENIED`, with the error's `Display` as the cause.
    fn or_denied(self, remedy: impl Into<String>) -> Result<T, Failure>;

    /// Makes an error `EXEC_UNAVAILABLE`, with the error's `Display` as the cause.
    fn or_unavailable(self, remedy: impl Into<String>) -> Result<T, Failure>;
}

impl<T, E: fmt::Display> OrRejected<T> for Result<T, E> {
    fn or_rejected(self, remedy: impl Into<String>) -> Result<T, Failure> {
        self.map_err(|error| Failure::rejected(cause(&error), remedy))
    }

    fn or_not_found(self, remedy: impl Into<String>) -> Result<T, Failure> {
        self.map_err(|error| Failure::not_found(cause(&error), remedy))
    }

    fn or_denied(self, remedy: impl Into<String>) -> Result<T, Failure> {
        self.map_err(|error| Failure::denied(cause(&error), remedy))
    }

    fn or_unavailable(self, remedy: impl Into<String>) -> Result<T, Failure> {
        self.map_err(|error| Failure::unavailable(cause(&error), remedy))
    }
}

/// The alternate form of an `anyhow::Error` has its whole chain.
fn cause(error: &dyn fmt::Display) -> String {
    format!("{error:#}")
}

mod sealed {
    pub trait Sealed {}

    impl<T, E> Sealed for Result<T, E> {}
}
