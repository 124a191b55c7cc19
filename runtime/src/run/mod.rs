//! Running a body, and stopping it.
//!
//! A call's work ends in exactly one place, [`finish`], on the thread that ran the body. Deadlines
//! and cancels only ask it to stop. So a reply that says "stopped" is written after the body has
//! been dropped and its processes have gone, and a body that got to its end has its result.

mod client;
mod panics;
mod pool;
mod work;

pub(crate) use client::{Client, Confirmation, Relay};
pub(crate) use panics::{catch_check, failure as panic_failure};
pub(crate) use work::{Child, Progress, Stop, Work, current, yield_if_stopped};

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tracing::Instrument;

use crate::admit::Permit;
use crate::failure::Failure;
use crate::output::{Frame, Kind, Shaped};
use crate::reply::{Ran, Reply};
use crate::tool::Body;
use crate::wording;

/// How long work has to stop before it is reported as still running.
pub(crate) const STOP_GRACE: Duration = Duration::from_millis(250);

/// Work that has been started, and the future of its reply. Dropping it stops the work.
pub(crate) struct Running {
    pub work: Arc<Work>,
    reply: oneshot::Receiver<Reply>,
    permit: std::sync::Weak<Permit>,
}

pub(crate) fn start(work: Arc<Work>, frame: Arc<Frame>, body: Body, permit: Permit) -> Running {
    let (sender, reply) = oneshot::channel();
    let permit = Arc::new(permit);
    let running = Running { work: work.clone(), reply, permit: Arc::downgrade(&permit) };
    work.begin(frame.contract.time_limit());
    let runtime = Handle::current();
    let job = async move {
        let reply = finish(&work, &frame, body, &runtime, &permit).await;
        // The slot is free before the caller hears, so that its next call is not refused.
        drop(permit);
        _ = sender.send(reply);
    };
    pool::spawn(job.in_current_span());
    running
}

async fn finish(
    work: &Arc<Work>,
    frame: &Arc<Frame>,
    body: Body,
    runtime: &Handle,
    permit: &Permit,
) -> Reply {
    let has_run = work.stop_reason().is_none();
    let mut shaped = None;
    if has_run {
        let mut attempt = Box::pin(attempt(work, frame, body, runtime));
        let mut stopped = pin!(work.stopped());
        // The body has the first word, so that a result that is ready wins over a stop.
        let until_stopped = poll_fn(|context| {
            match panics::catch(work, runtime, || attempt.as_mut().poll(context)) {
                Ok(Poll::Pending) => stopped.as_mut().poll(context).map(|()| None),
                Ok(Poll::Ready(shaped)) => Poll::Ready(shaped),
                Err(panic) => Poll::Ready(Some(Err(panic))),
            }
        });
        shaped = until_stopped.await;
        if let Err(panic) = panics::catch(work, runtime, || drop(attempt)) {
            shaped = Some(Err(panic));
        }
    } else {
        _ = panics::catch(work, runtime, || drop(body));
    }
    let stop = work.stop(Stop::Ended);
    work.children_gone().await;

    let shaped = shaped.unwrap_or_else(|| Err(stop.failure(frame.contract)));
    permit.settle(shaped.as_ref().err().map(Failure::code));
    match shaped {
        Ok(reply) => reply,
        Err(failure) => {
            work.conclude(failure, if has_run { Ran::of(frame.contract) } else { Ran::No })
        }
    }
}

/// Runs the body and shapes what it returns. `None` if it gave up because it was told to stop.
async fn attempt(
    work: &Work,
    frame: &Arc<Frame>,
    mut body: Body,
    runtime: &Handle,
) -> Option<Shaped> {
    let returned = poll_fn(|context| match body.is_async {
        // This gives the body tokio's budget, without which a loop over resources that are always
        // ready would never yield, and so could not be stopped.
        true => runtime.block_on(async { body.future.as_mut().poll(context) }),
        false => body.future.as_mut().poll(context),
    });
    let returned = returned.await.0;
    if work.has_noticed_stop() {
        // What it returns now may be any part of the result, so it is no success.
        match returned {
            Kind::Ready(shape) => work.keep_as_partial(shape(frame).ok()),
            Kind::Failed(failure) => _ = work.disclose(failure),
            Kind::Lazy(_) => {}
        }
        return None;
    }
    match returned {
        Kind::Failed(failure) => Some(Err(failure)),
        Kind::Ready(shape) => Some(shape(frame)),
        Kind::Lazy(pull) => Some(pull(frame.clone()).await).filter(|_| !work.has_noticed_stop()),
    }
}

impl Running {
    /// Asks the work to stop, and gives its reply if it ends within [`STOP_GRACE`].
    pub(crate) async fn stop(&mut self, reason: Stop) -> Option<Reply> {
        self.work.stop(reason);
        let reply = tokio::time::timeout(STOP_GRACE, &mut *self).await.ok();
        if let (None, Stop::Deadline, Some(permit)) = (&reply, reason, self.permit.upgrade()) {
            permit.settle(Some(crate::Code::TimeoutStillRunning));
        }
        reply
    }
}

impl Future for Running {
    type Output = Reply;

    fn poll(mut self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<Reply> {
        Pin::new(&mut self.reply).poll(context).map(|reply| {
            let lost = |_| wording::internal().logging("the work ended without a reply".into());
            reply
                .map_err(lost)
                .unwrap_or_else(|failure| self.work.conclude(failure, Ran::WithEffects))
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.work.stop(Stop::Requested);
    }
}
