//! A panic in an author's code, as a failure.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, Once};

use tokio::runtime::Handle;

use super::work::{Work, current};
use crate::failure::Failure;

thread_local! {
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
    static IS_CHECKING_SECRETS: Cell<bool> = const { Cell::new(false) };
}

static HOOK: Once = Once::new();

/// Runs the check of a call's arguments. Its secrets are not known yet, and so cannot be taken out
/// of what a panic says: if there are any, the message is not printed.
pub(crate) fn catch_check<T>(has_secrets: bool, check: impl FnOnce() -> T) -> Result<T, Failure> {
    HOOK.call_once(install_hook);
    IS_CHECKING_SECRETS.set(has_secrets);
    let checked = panic::catch_unwind(AssertUnwindSafe(check));
    IS_CHECKING_SECRETS.set(false);
    checked.map_err(|_| failure(&"in the Deserialize of a parameter"))
}

/// Runs `code` as a part of `work`, inside the server's runtime.
pub(super) fn catch<T>(
    work: &Arc<Work>,
    runtime: &Handle,
    code: impl FnOnce() -> T,
) -> Result<T, Failure> {
    HOOK.call_once(install_hook);
    let _entered = (runtime.enter(), work.enter());
    panic::catch_unwind(AssertUnwindSafe(code)).map_err(|payload| failure(&*payload))
}

pub(crate) fn failure(payload: &(dyn Any + Send)) -> Failure {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let location = LOCATION.take().map(|location| format!(" at {location}")).unwrap_or_default();
    Failure::internal(format_args!("panicked{location}: {message}"))
}

/// The payload of a panic has no location, and the usual hook would print a secret in its message.
fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        _ = LOCATION.try_with(|location| location.set(info.location().map(ToString::to_string)));
        if IS_CHECKING_SECRETS.get() {
            return;
        }
        let Some(work) = current() else { return previous(info) };
        if work.frame().is_some_and(|frame| frame.secrets.is_empty()) {
            unless_stderr_is_full(|| previous(info));
        } else if cfg!(panic = "abort") {
            work.disclose(failure(info.payload()));
        }
    }));
}

/// The usual hook would wait for a client that does not read stderr, and the call with it.
fn unless_stderr_is_full(print: impl FnOnce()) {
    // One at a time, as the room that each has seen may not hold them all.
    static TURN: Mutex<()> = Mutex::new(());
    if let Some(_turn) = stderr_has_room().then(|| crate::lock(&TURN))
        && stderr_has_room()
    {
        print();
    }
}

#[cfg(unix)]
fn stderr_has_room() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stderr = std::io::stderr();
    poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&Timespec::default())) != Ok(0)
}

#[cfg(not(unix))]
fn stderr_has_room() -> bool {
    true
}
