//! What a body spawns through its `Context`, and so makes a part of its work.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::sync::oneshot;
use tracing::{Instrument, Span};

use super::body::until_stopped;
use super::{Role, Work, current_role, gave_up, panics};
use crate::contract::Failure;

/// The result of [`Context::spawn`](crate::Context::spawn) or
/// [`Context::spawn_blocking`](crate::Context::spawn_blocking), to await.
///
/// It is an `Err` if the code panicked or was stopped: pass that on with `?`. Dropping this does
/// not stop the code.
#[must_use = "what is spawned is told to stop when the body ends: await it, or drop it on purpose"]
pub struct Spawned<T> {
    result: oneshot::Receiver<Result<T, Failure>>,
    work: Arc<Work>,
}

impl<T: Send + 'static> Spawned<T> {
    pub(crate) fn task(work: &Arc<Work>, future: impl Future<Output = T> + Send + 'static) -> Self {
        let (sender, result) = oneshot::channel();
        // Taken before the check, so that the work cannot end between that and the start.
        let unfinished = work.children.token();
        let its_work = work.clone();
        let task = async move {
            let _unfinished = unfinished;
            if its_work.stop.is_asked() {
                drop(future);
            } else if let Some(ended) = until_stopped(&its_work, Role::Helper, future).await {
                deliver(ended, sender, &its_work);
            }
        };
        work.runtime().spawn(task.in_current_span());
        Self { result, work: work.clone() }
    }

    pub(crate) fn blocking(work: &Arc<Work>, code: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = oneshot::channel();
        let unfinished = work.children.token();
        let its_work = work.clone();
        let span = Span::current();
        if !work.stop.is_asked() {
            work.runtime().spawn_blocking(move || {
                let _unfinished = unfinished;
                // It may have had to wait for a thread.
                if !its_work.stop.is_cut_short() {
                    let ended =
                        panics::catch_in_work(&its_work, Role::Helper, || span.in_scope(code));
                    deliver(ended, sender, &its_work);
                }
            });
        }
        Self { result, work: work.clone() }
    }
}

fn deliver<T>(ended: Result<T, Failure>, sender: oneshot::Sender<Result<T, Failure>>, work: &Work) {
    // A panic that nobody waits to hear of is still logged.
    if let Err(Err(panic)) = sender.send(ended) {
        work.redact(panic);
    }
}

impl<T> Future for Spawned<T> {
    type Output = Result<T, Failure>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        // The sender is dropped without a result only when the work was stopped.
        Poll::Ready(ready!(Pin::new(&mut self.result).poll(task)).unwrap_or_else(|_| {
            self.work.stop.tell(current_role());
            Err(gave_up())
        }))
    }
}

impl<T> fmt::Debug for Spawned<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Spawned").finish_non_exhaustive()
    }
}
