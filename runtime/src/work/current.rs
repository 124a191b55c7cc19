//! The work whose code is running on this thread, for code that is not handed a `Context`:
//! a `Batch`, a `Lazy` and the panic hook.

use std::cell::RefCell;
use std::sync::Arc;

use super::Work;

/// Which of its work's code something is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Body,
    /// Anything that runs beside the body.
    Helper,
}

thread_local! {
    static CURRENT: RefCell<Option<(Arc<Work>, Role)>> = const { RefCell::new(None) };
}

pub(crate) fn current() -> Option<Arc<Work>> {
    let entered = CURRENT.try_with(|current| current.borrow().clone()).ok()?;
    entered.map(|(work, _)| work)
}

/// What the calling code is to the current work. Code on a thread without any is a helper.
pub(crate) fn current_role() -> Role {
    let role = CURRENT.try_with(|current| current.borrow().as_ref().map(|(_, role)| *role));
    role.ok().flatten().unwrap_or(Role::Helper)
}

/// Never returns once the current work has been asked to stop, so that the body is dropped here.
pub(crate) async fn yield_if_stopped() {
    let is_asked = |(work, _): &(Arc<Work>, Role)| work.stop.is_asked();
    if CURRENT.with_borrow(|current| current.as_ref().is_some_and(is_asked)) {
        std::future::pending().await
    }
}

/// Makes `work` the current work until the guard is dropped.
pub(super) fn enter(work: &Arc<Work>, role: Role) -> Entered {
    Entered { previous: CURRENT.replace(Some((work.clone(), role))) }
}

pub(super) struct Entered {
    previous: Option<(Arc<Work>, Role)>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.previous.take());
    }
}
