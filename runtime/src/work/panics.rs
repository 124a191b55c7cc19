//! Turning a panic in an author's code into a failure.
//!
//! The first call installs a panic hook for the whole process, around the one that was there. It
//! records where a panic happened, which the payload does not say, and it keeps the earlier hook
//! from printing a message that may hold a secret. Any other panic goes straight through.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use super::{Role, Started, Work, current, log, recent_secrets, stderr};
use crate::contract::Failure;

thread_local! {
    /// Where the last panic on this thread happened.
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
    static IS_CHECKING_SECRETS: Cell<bool> = const { Cell::new(false) };
}

static HOOK: Once = Once::new();

/// Runs the check of a call's arguments, which can call an author's `Deserialize`.
///
/// The call's secrets are not known yet, and so cannot be taken out of what a panic says. If the
/// tool has any, the message is not printed.
pub(crate) fn catch_in_check<T>(
    has_secrets: bool,
    check: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    HOOK.call_once(install_hook);
    IS_CHECKING_SECRETS.set(has_secrets);
    let checked = panic::catch_unwind(AssertUnwindSafe(check));
    IS_CHECKING_SECRETS.set(false);
    checked.unwrap_or_else(|_| Err(to_failure(&"in the Deserialize of a parameter")))
}

/// Runs `code` as a part of `work`, inside its runtime.
pub(super) fn catch_in_work<T>(
    work: &Arc<Work>,
    role: Role,
    code: impl FnOnce() -> T,
) -> Result<T, Failure> {
    HOOK.call_once(install_hook);
    let _in_runtime = work.started.get().map(|Started { runtime, .. }| runtime.enter());
    let _in_work = current::enter(work, role);
    panic::catch_unwind(AssertUnwindSafe(code)).map_err(|payload| to_failure(&*payload))
}

/// `EXEC_INTERNAL`, with the panic's message for the log.
pub(crate) fn to_failure(payload: &(dyn Any + Send)) -> Failure {
    Failure::internal(describe(payload, LOCATION.take()))
}

fn describe(payload: &(dyn Any + Send), location: Option<String>) -> String {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let location = location.map(|location| format!(" at {location}")).unwrap_or_default();
    format!("panicked{location}: {message}")
}

fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let location = info.location().map(ToString::to_string);
        _ = LOCATION.try_with(|last| last.set(location.clone()));
        if IS_CHECKING_SECRETS.get() {
            return;
        }
        let work = current::current();
        let started = work.as_ref().and_then(|work| work.started.get());
        let is_quiet = |it: &Started| it.is_rehearsal || !it.reply_context.secrets.is_empty();
        if started.is_some_and(is_quiet) && cfg!(panic = "unwind") {
            // It will be caught, and logged as an incident.
            return;
        }
        let text = describe(info.payload(), location);
        let redacted = recent_secrets::all().redact(&text).into_owned();
        if redacted != text {
            log::print(format_args!("a thread {redacted}"));
        } else if work.is_some() {
            stderr::print_panic(|| previous(info));
        } else {
            previous(info);
        }
    }));
}
