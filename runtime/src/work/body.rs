//! Driving a body to its end, and shaping what it returns.
//!
//! A call's work ends in exactly one place, [`Body::finish`], on a thread of the pool. Deadlines
//! and cancels only ask it to stop. So a reply that says "stopped" is written after the body has
//! been dropped and its processes have gone, and a body that got to its end has its result.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use futures::future::BoxFuture;
use tokio::runtime::Handle;

use super::{Permit, StopReason, Work, panics};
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
    /// It was dropped, or gave up, because it was asked to stop.
    Stopped,
}

impl Body {
    /// Runs the work to its end, tells `permit` how it went, and gives the reply.
    pub(super) async fn finish(
        self,
        work: &Arc<Work>,
        context: &Arc<ReplyContext>,
        runtime: &Handle,
        permit: &Permit,
    ) -> Reply {
        let (ending, ran) = if work.stop.is_asked() {
            _ = panics::catch_in_work(work, runtime, || drop(self));
            (Ending::Stopped, Ran::No)
        } else {
            (self.run_until_stopped(work, context, runtime).await, Ran::of(context.contract))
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
            Ending::Stopped => reason.failure(context.contract),
        };
        permit.record(Some(failure.code()));
        work.final_reply(failure, ran)
    }

    /// The body has been dropped by the time that this returns. A panic in it is a failure.
    async fn run_until_stopped(
        self,
        work: &Arc<Work>,
        context: &Arc<ReplyContext>,
        runtime: &Handle,
    ) -> Ending {
        let mut body = Box::pin(self.run(work, context, runtime));
        let mut stop = pin!(work.stop.asked());
        // The body is polled first, so that a result that is ready wins over a stop.
        let ending = poll_fn(|task| {
            match panics::catch_in_work(work, runtime, || body.as_mut().poll(task)) {
                Ok(Poll::Pending) => stop.as_mut().poll(task).map(|()| Ending::Stopped),
                Ok(Poll::Ready(ending)) => Poll::Ready(ending),
                Err(panic) => Poll::Ready(Ending::Failed(panic)),
            }
        })
        .await;
        match panics::catch_in_work(work, runtime, || drop(body)) {
            Ok(()) => ending,
            Err(panic) => Ending::Failed(panic),
        }
    }

    async fn run(mut self, work: &Work, context: &Arc<ReplyContext>, runtime: &Handle) -> Ending {
        let Returned(returned) = poll_fn(|task| {
            if self.is_async {
                // This gives the body tokio's budget. Without one, a loop over resources that are
                // always ready would never yield, and so could not be stopped.
                runtime.block_on(async { self.future.as_mut().poll(task) })
            } else {
                self.future.as_mut().poll(task)
            }
        })
        .await;
        if work.stop.is_seen_by_body() {
            salvage(returned, work, context);
            return Ending::Stopped;
        }
        let shaped = match returned {
            ReturnedKind::Relayed(reply) => return Ending::Replied(reply),
            ReturnedKind::Failed(failure) => Err(failure),
            ReturnedKind::Value(shape) => shape(context),
            ReturnedKind::Lazy(pull) => {
                let shaped = pull(context.clone()).await;
                if work.stop.is_seen_by_body() {
                    return Ending::Stopped;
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

/// Keeps what can be kept of what a body returned after it saw that it should stop: a value
/// becomes the partial, and a failure is logged.
fn salvage(returned: ReturnedKind, work: &Work, context: &ReplyContext) {
    match returned {
        ReturnedKind::Value(shape) => {
            if let Ok(success) = shape(context) {
                context.offer_late_success(success);
            }
        }
        ReturnedKind::Failed(failure) => _ = work.redact(failure),
        ReturnedKind::Lazy(_) | ReturnedKind::Relayed(_) => {}
    }
}
