//! The class of a failure, from the HTTP status that an upstream answered with.

use super::{Code, Failure};

impl Failure {
    /// The failure for an upstream's HTTP `status`. The model always gets `cause` and `remedy`.
    ///
    /// | Status | Code |
    /// |---|---|
    /// | 404, 410 | `EXEC_NOT_FOUND` |
    /// | 401, 403, 407, 451 | `EXEC_DENIED` |
    /// | 408, 425, 429, 503 | `EXEC_UNAVAILABLE`: the request was not carried out |
    /// | any other 4xx; 501 and 505, which no wait will change | `EXEC_REJECTED` |
    /// | any other 5xx | `EXEC_UNAVAILABLE`. The request may have been carried out, so a tool that is not safe to repeat says to check before a retry |
    /// | any other number, such as a redirect that was not followed | `EXEC_INTERNAL`, with the status in the log |
    ///
    /// Pass a `Retry-After` header on with [`retry_after`](Self::retry_after).
    ///
    /// ```
    /// use failure_first::{Code, Failure};
    ///
    /// let failure = Failure::from_status(404, "there is no issue 7", "Search for it first.");
    /// assert_eq!(failure.code(), Code::ExecNotFound);
    /// ```
    pub fn from_status(status: u16, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        match status {
            404 | 410 => Self::not_found(cause, remedy),
            401 | 403 | 407 | 451 => Self::denied(cause, remedy),
            408 | 425 | 429 | 503 => Self::unavailable(cause, remedy),
            400..=499 | 501 | 505 => Self::rejected(cause, remedy),
            500..=599 => Self::unavailable(cause, remedy).with_unknown_outcome(),
            _ => Self::new(Code::ExecInternal, cause, remedy)
                .logging(format!("unexpected HTTP status {status}")),
        }
    }
}
