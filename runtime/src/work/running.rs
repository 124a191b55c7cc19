//! Starting work, and waiting for it under its deadline.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::OptionFuture;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::wording::{self, Stopped};
use super::{
    Body, Executor, PausedClock, Permit, Shutdown, Started, StopReason, Work, recent_secrets,
};
use crate::contract::{Code, Failure};
use crate::output::{Ran, Reply, ReplyContext};

/// How long work has to stop before it is reported as still running.
pub const STOP_GRACE: Duration = Duration::from_millis(250);

/// Work that has been started. Dropping this asks the work to stop.
pub(crate) struct Running {
    pub work: Arc<Work>,
    reply: oneshot::Receiver<Reply>,
    /// `None` once it has passed.
    deadline: Option<Instant>,
    /// The work owns its permit, and drops it when it ends.
    permit: Weak<Permit>,
}

impl Running {
    /// Hands `body` to the pool. Its deadline is nearer by the time that the call has `spent`.
    pub(crate) fn start(
        executor: &Executor,
        work: Arc<Work>,
        context: Arc<ReplyContext>,
        body: Body,
        permit: Permit,
        spent: Duration,
    ) -> Result<Self, Failure> {
        let deadline = Instant::now() + context.contract.time_limit().saturating_sub(spent);
        _ = work.stop.deadline.set(deadline.into_std());
        let clock = PausedClock::current(context.contract.longest_wait());
        _ = work.started.set(Started {
            reply_context: context.clone(),
            runtime: executor.runtime(),
            clock: clock.clone(),
            is_rehearsal: executor.is_rehearsal,
        });
        if !executor.is_rehearsal {
            recent_secrets::remember(&context.secrets);
        }

        let (sender, reply) = oneshot::channel();
        let permit = Arc::new(permit);
        let running = Self {
            work: work.clone(),
            reply,
            deadline: Some(deadline),
            permit: Arc::downgrade(&permit),
        };
        let job = async move {
            work.has_begun.store(true, SeqCst);
            let reply = body.finish(&work, &context, &permit).await;
            // The slot is free before the caller hears, so that its next call is not refused.
            drop(permit);
            _ = sender.send(reply);
        };
        executor.pool.spawn(job.in_current_span(), clock);
        let is_dropped = running.permit.upgrade().is_none() && !running.has_begun();
        if is_dropped { Err(wording::no_thread()) } else { Ok(running) }
    }

    fn has_begun(&self) -> bool {
        self.work.has_begun.load(SeqCst)
    }

    /// Waits for the reply. At the deadline, on `cancel`, or at the end of a shutdown's grace
    /// period, it asks the work to stop and waits [`STOP_GRACE`] more.
    ///
    /// An `Err` means that the work was asked to stop for that reason, and is still running.
    pub(crate) async fn wait(
        &mut self,
        cancel: Option<&CancellationToken>,
        shutdown: &Shutdown,
    ) -> Result<Reply, StopReason> {
        let deadline = OptionFuture::from(self.deadline.map(sleep_until));
        let cancel = OptionFuture::from(cancel.map(CancellationToken::cancelled));
        let reason = tokio::select! {
            biased;
            reply = self.ended() => return Ok(reply),
            Some(()) = deadline => StopReason::Deadline,
            Some(()) = cancel => StopReason::Requested,
            () = shutdown.halted() => StopReason::Shutdown,
        };
        self.work.stop.ask(reason);
        let _brake = PausedClock::current(STOP_GRACE).map(|clock| clock.brake());
        if let Ok(reply) = timeout(STOP_GRACE, self.ended()).await {
            return Ok(reply);
        }
        // When it does get a thread, it will see the stop and not begin.
        if !self.has_begun()
            && let Some(context) = self.work.reply_context()
        {
            let failure = reason.failure(context.contract, Stopped::Wholly);
            return Ok(Reply::error_of(&context.sent, failure, Ran::No));
        }
        if reason == StopReason::Deadline {
            self.deadline = None;
            if let Some(permit) = self.permit.upgrade() {
                permit.record(Some(Code::TimeoutStillRunning));
            }
        }
        Err(reason)
    }

    /// Waits for the reply, however long that takes.
    pub(crate) async fn ended(&mut self) -> Reply {
        match (&mut self.reply).await {
            Ok(reply) => reply,
            Err(_) if !self.has_begun() => Reply::error(wording::no_thread(), Ran::No),
            Err(_) => {
                let failure = Failure::internal("the work ended without a reply");
                self.work.final_reply(failure, Ran::WithEffects)
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.work.stop.ask(StopReason::Requested);
    }
}
