//! Driving a body to its end, and shaping what it returns.
//!
//! A call's work ends in exactly one place, [`Body::finish`], on a thread of the pool. Deadlines
//! and cancels only ask it to stop. So a reply that says "stopped" is written after the body has
//! been dropped and its processes and tasks have gone, and a body that got to its end has its result.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use futures::future::BoxFuture;

use super::wording::Stopped;
use super::{Permit, Role, StopReason, Work, panics};
use crate::contract::Failure;
use crate::output::{Ran, Reply, ReplyContext, Returned, ReturnedKind};

/// A call of a tool's function, with its arguments, that has not begun.
pub struct Body {
    pub(crate) future: BoxFuture<'static, Returned>,
    pub(crate) is_async: bool,
}

/// How a body ended.
enum Ending {
    Replied(Reply),
    Failed(Failure),
    /// It was asked to stop, and did.
    Stopped(Stopped),
}

impl Body {
    /// Runs the work to its end, tells `permit` how it went, and gives the reply.
    pub(super) async fn finish(
        self,
        work: &Arc<Work>,
        context: &Arc<ReplyContext>,
        permit: &Permit,
    ) -> Reply {
        let (ending, ran) = if work.stop.is_asked() {
            _ = panics::catch_in_work(work, Role::Body, || drop(self));
            (Ending::Stopped(Stopped::Wholly), Ran::No)
        } else {
            let ending = match until_stopped(work, Role::Body, self.run(work, context)).await {
                Some(Ok(ending)) => ending,
                Some(Err(panic)) => Ending::Failed(panic),
                None => Ending::Stopped(Stopped::MidStep),
            };
            (ending, Ran::of(context.contract))
        };
        let reason = work.stop.ask(StopReason::BodyEnded);
        work.children.close();
        work.children.wait().await;

        let failure = match ending {
            Ending::Replied(reply) => {
                permit.record(reply.code());
                return reply;
            }
            Ending::Failed(failure) => context.contract.errors.classify(failure),
            Ending::Stopped(how) => reason.failure(context.contract, how),
        };
        permit.record(Some(failure.code()));
        work.final_reply(failure, ran)
    }

    async fn run(mut self, work: &Work, context: &Arc<ReplyContext>) -> Ending {
        let mut was_woken_after_stop = false;
        let Returned(returned) = poll_fn(|task| {
            was_woken_after_stop = work.stop.is_asked();
            if self.is_async {
                // This gives the body tokio's budget. Without one, a loop over resources that are
                // always ready would never yield, and so could not be stopped.
                work.runtime().block_on(async { self.future.as_mut().poll(task) })
            } else {
                self.future.as_mut().poll(task)
            }
        })
        .await;
        // A helper that has seen the stop may have made the body fail, or have been what it waited
        // for. Beside any other value, nothing shows whether it had a part in that value.
        let is_seen_by_helper = work.stop.is_seen_by(Role::Helper);
        let has_failed = matches!(returned, ReturnedKind::Failed(_));
        if work.stop.is_seen_by(Role::Body)
            || (is_seen_by_helper && (has_failed || was_woken_after_stop))
        {
            salvage(returned, work, context);
            return Ending::Stopped(Stopped::Wholly);
        }
        if is_seen_by_helper {
            context.note_may_be_partial();
        }
        let shaped = match returned {
            ReturnedKind::Relayed(reply) => return Ending::Replied(reply),
            ReturnedKind::Failed(failure) => Err(failure),
            ReturnedKind::Value(shape) => shape(context),
            ReturnedKind::Lazy(pull) => {
                let shaped = pull(context.clone()).await;
                let is_seen_since = !is_seen_by_helper && work.stop.is_seen_by(Role::Helper);
                if work.stop.is_seen_by(Role::Body) || is_seen_since {
                    return Ending::Stopped(Stopped::Wholly);
                }
                shaped
            }
        };
        match shaped {
            Ok(success) => Ending::Replied(success.into()),
            Err(failure) => Ending::Failed(failure),
        }
    }
}

/// Polls `future` as a part of `work`, until it ends or the work is asked to stop, which gives
/// `None`. It has been dropped by the time that this returns. A panic in it is a failure.
pub(super) async fn until_stopped<F: Future>(
    work: &Arc<Work>,
    role: Role,
    future: F,
) -> Option<Result<F::Output, Failure>> {
    let mut future = Box::pin(future);
    let mut stop = pin!(work.stop.asked());
    // The future is polled first, so that a result that is ready wins over a stop.
    let ended =
        poll_fn(|task| match panics::catch_in_work(work, role, || future.as_mut().poll(task)) {
            Ok(Poll::Pending) => stop.as_mut().poll(task).map(|()| None),
            Ok(Poll::Ready(output)) => Poll::Ready(Some(Ok(output))),
            Err(panic) => Poll::Ready(Some(Err(panic))),
        })
        .await;
    match panics::catch_in_work(work, role, || drop(future)) {
        Ok(()) => ended,
        Err(panic) => Some(Err(panic)),
    }
}

/// Keeps what can be kept of what a body returned after it saw that it should stop: a value
/// becomes the partial, and a failure is logged.
fn salvage(returned: ReturnedKind, work: &Work, context: &ReplyContext) {
    match returned {
        ReturnedKind::Value(shape) => {
            if let Ok(success) = context.secrets.out_of_texts(|| shape(context)) {
                context.offer_late_success(success);
            }
        }
        ReturnedKind::Failed(failure) => _ = work.redact(failure),
        ReturnedKind::Lazy(_) | ReturnedKind::Relayed(_) => {}
    }
}
