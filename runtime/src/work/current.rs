//! The work whose body is running on this thread, for code that is not handed a `Context`:
//! a `Batch`, a `Lazy` and the panic hook.

use std::cell::RefCell;
use std::sync::Arc;

use super::Work;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Work>>> = const { RefCell::new(None) };
}

pub(crate) fn current() -> Option<Arc<Work>> {
    CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
}

/// Never returns once the current work has been asked to stop, so that the body is dropped here.
pub(crate) async fn yield_if_stopped() {
    if CURRENT.with_borrow(|current| current.as_ref().is_some_and(|work| work.stop.is_asked())) {
        std::future::pending().await
    }
}

/// Makes `work` the current work until the guard is dropped.
pub(super) fn enter(work: &Arc<Work>) -> Entered {
    Entered { previous: CURRENT.replace(Some(work.clone())) }
}

pub(super) struct Entered {
    previous: Option<Arc<Work>>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.previous.take());
    }
}
