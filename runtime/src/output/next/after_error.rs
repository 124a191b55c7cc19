//! The way on from an error.

use std::time::Duration;

use super::{Next, NextCall, Reason, SentCall, wording};
use crate::contract::{Code, Failure, Retry, Stage};
use crate::output::{Account, Ran, details};

/// About as long as a model takes to read a reply and make a call.
const SHORT_WAIT: Duration = Duration::from_secs(3);

/// Whether the wait that `failure` asks for, if any, is over by the time that a model calls again.
pub(in crate::output) fn is_short_wait(failure: &Failure) -> bool {
    failure.inner.retry_after.is_none_or(|wait| wait <= SHORT_WAIT)
}

/// It names no call that could repeat a write, and none for work that was stopped on request.
pub(in crate::output) fn after_error(
    failure: &Failure,
    ran: Ran,
    partial: Option<&Account>,
    sent: Option<&SentCall>,
    max_bytes: usize,
) -> Next {
    let code = failure.code();
    let retry = ran.retry(failure);
    // An error has no data to leave room for, so a small `max_bytes` need not shorten its call.
    let max_bytes = max_bytes.max(details::DEFAULT_MAX_BYTES);
    let next = |call: &NextCall, reason| Next::new(call, reason, max_bytes);

    if let Some(id) = &failure.inner.task_id
        && code == Code::TimeoutStillRunning
    {
        return next(&NextCall::task_status(id), Reason::Step);
    }
    if let Some(group) = &failure.inner.disabled_group {
        return next(&NextCall::enable_tools(group), Reason::Step);
    }
    let Some(sent) = sent else { return Next::default() };

    let has_timed_out = code == Code::TimeoutCancelled;
    if let Some(call) = partial.and_then(|partial| partial.to_resend.as_deref()) {
        let is_passing = has_timed_out || code == Code::ExecAllFailed || retry == Retry::Later;
        let is_due = is_passing && is_short_wait(failure);
        return if is_due { next(call, Reason::Items) } else { Next::default() };
    }
    // A write that has something to show is no longer the call that was asked for.
    if partial.is_some() && ran == Ran::WithEffects {
        return Next::default();
    }
    let correction = |sentence| Next { sentence: Some(sentence), call: None };
    match retry {
        // A tool that is switched off, or a server that is leaving, stays so for a time that nobody knows.
        Retry::Later if ran == Ran::No && failure.inner.retry_after.is_none() => Next::default(),
        // Each item has a wait of its own, which its fix states.
        Retry::Later if code == Code::ExecAllFailed => Next::default(),
        Retry::Later if is_short_wait(failure) => next(&sent.again(), Reason::Retry),
        Retry::Later => next(&sent.again(), Reason::LateRetry),
        Retry::Safe if has_timed_out => next(&sent.again(), Reason::Retry),
        Retry::AfterFix if code.stage() == Stage::Validation => {
            correction(wording::correct_arguments(&sent.tool))
        }
        // After a question about earlier work, a "corrected call" could start that work again.
        Retry::AfterFix if ran != Ran::Unknown => correction(wording::correct_call()),
        _ => Next::default(),
    }
}
