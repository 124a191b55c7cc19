//! What is said about a call that a limit refused, or whose work was stopped.

use std::time::Duration;

use crate::contract::text::{count, duration};
use crate::contract::{By, Code, Contract, Failure, Rate, wording};

pub(super) const NO_ARGUMENT_TO_CHANGE: &str = "Tell the user, as no argument can change that.";

pub(super) const CHECK_BEFORE_RETRY: &str =
    "Check whether it took effect, and send it again only if it did not.";

/// How much is known to have stopped.
#[derive(Clone, Copy)]
pub(super) enum Stopped {
    /// The body never began, or it returned.
    Wholly,
    /// The body was dropped at an `.await`. What it waited for, such as a `spawn_blocking` or a
    /// request to another system, does not stop with it.
    MidStep,
}

/// `why` follows the verb.
fn stopped(how: Stopped, why: &str) -> String {
    match how {
        Stopped::Wholly => format!("was stopped{why}"),
        Stopped::MidStep => {
            format!("was cancelled{why}; its last step may still run")
        }
    }
}

pub(crate) fn no_thread() -> Failure {
    let cause = "the server has no thread for this call";
    Failure::new(Code::ExecBusy, cause, "Wait for a call to end, then retry.")
}

pub(super) fn busy(what: &str, limit: usize) -> Failure {
    let cause = format!("{what} is at its limit of {} at a time", count(limit, "call"));
    Failure::new(Code::ExecBusy, cause, "Wait for a call to end, then retry.")
        .retry_after(Duration::from_secs(1))
}

pub(super) fn caller_busy(limit: usize) -> Failure {
    let cause = format!("you are at your limit of {} at a time", count(limit, "call"));
    Failure::new(Code::ExecBusy, cause, "Wait for one of your calls or tasks to end, then retry.")
        .retry_after(Duration::from_secs(1))
}

pub(crate) fn rate_limited(rate: Rate, wait: Duration) -> Failure {
    let cause = format!("this tool takes at most {}", wording::rate(rate));
    Failure::new(Code::ExecBusy, cause, "Wait, then retry.").retry_after(wait)
}

pub(super) fn breaker_open(by: By, wait: Duration) -> Failure {
    let cause = match by {
        By::All => "this tool is paused, as it kept failing",
        By::Caller => "this tool is paused for you, as it kept failing in your calls",
    };
    Failure::unavailable(cause, "Wait and retry, or do without it.").retry_after(wait)
}

pub(crate) fn cancelled_before_start() -> Failure {
    cancelled(Stopped::Wholly)
}

pub(super) fn shutting_down() -> Failure {
    Failure::unavailable("the server is shutting down", "Retry once it is back.")
}

pub(super) fn timed_out(contract: &Contract, how: Stopped) -> Failure {
    let limit = contract.time_limit();
    // A body that is not shown the limit does the same work whatever it is.
    let heeds_limit = contract.output.is_list() && contract.takes_window();
    let remedy = match (contract.is_safe_to_repeat(), contract.takes_arguments()) {
        (true, true) => "Retry once, then with a smaller request.",
        (true, false) if heeds_limit => "Retry once, then with a smaller limit.",
        (true, false) => "Retry later, and tell the user if it lasts.",
        (false, true) => "Check what was done, then send the rest in smaller requests.",
        (false, false) => "Check what was done, and tell the user.",
    };
    Failure::new(
        Code::TimeoutCancelled,
        format!("the work did not finish within {}, and {}", duration(limit), stopped(how, "")),
        remedy,
    )
}

pub(super) fn cancelled(how: Stopped) -> Failure {
    Failure::new(
        Code::TaskCancelled,
        format!("the work {}", stopped(how, " on request")),
        "Start it again only if it is still wanted.",
    )
}

pub(super) fn stopped_at_shutdown(contract: &Contract, how: Stopped) -> Failure {
    let remedy = if contract.is_safe_to_repeat() {
        "Start it again once the server is back."
    } else {
        "Once the server is back, check what was done before you start it again."
    };
    let cause = format!("the work {}", stopped(how, ", as the server shut down"));
    Failure::new(Code::TaskCancelled, cause, remedy)
}

/// How the author's `Failure::invalid` reads beside the library's own faults.
pub(super) fn invalid_field(field: &str, cause: &str) -> String {
    format!("field '{field}' is invalid: {cause}")
}

pub(super) fn with_incident(cause: &str, incident: &str) -> String {
    let cause = cause.trim_end();
    // Several dots are no full stop, but a part of what is quoted.
    let cause = cause.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(cause);
    format!("{cause} (incident {incident})")
}

/// The warning comes first, as a batch may cut the end of a fix.
pub(super) fn check_first(remedy: &str) -> String {
    format!("It may have taken effect: check that first. {remedy}")
}

pub(super) fn wait_first(wait: Duration, remedy: &str) -> String {
    format!("Wait {}s first. {remedy}", wait.as_millis().div_ceil(1000).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_incident_takes_the_place_of_a_full_stop_and_of_no_other_dot() {
        assert_eq!(with_incident("it broke.", "7"), "it broke (incident 7)");
        assert_eq!(with_incident("no folder a/..", "7"), "no folder a/.. (incident 7)");
    }
}
