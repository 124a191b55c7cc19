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
}

impl<T, E: fmt::Display> OrRejected<T> for Result<T, E> {
    fn or_rejected(self, remedy: impl Into<String>) -> Result<T, Failure> {
        // The alternate form of an `anyhow::Error` has its whole chain.
        self.map_err(|error| Failure::rejected(format!("{error:#}"), remedy))
    }
}

mod sealed {
    pub trait Sealed {}

    impl<T, E> Sealed for Result<T, E> {}
}
