//! `timeout(continue)` and `timeout(async)`: the work is a task from its start.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::store::{AfterDelivery, Reservation};
use super::supervisor::LocalTask;
use super::{Answer, Job, Record, Tasks, wording};
use crate::contract::Failure;
use crate::output::wording::JOINED;
use crate::output::{Progress, Ran, Reply, Success};
use crate::work::Running;

/// Why a call has neither started a task nor joined one.
enum NoTask {
    Refused(Failure),
    /// The store could not say whether there is one to join.
    Store(Failure),
}

/// The task that a call has started, until the call has its result. However else the call ends,
/// even by being dropped, the end of the task is reported by itself.
struct WithoutResult<'a>(Option<&'a LocalTask>);

impl Drop for WithoutResult<'_> {
    fn drop(&mut self) {
        if let Some(task) = self.0 {
            task.note_answered_without_result();
        }
    }
}

impl Tasks {
    /// Starts a task or joins an earlier one, and waits up to `after` for its reply.
    pub(super) async fn run_in_background(
        self: &Arc<Self>,
        job: &Job<'_>,
        start: impl Future<Output = Result<Running, Failure>>,
        after: Option<Duration>,
    ) -> Result<Answer, Failure> {
        let since = Instant::now();
        let (mut record, started) = match self.start_or_join(job, start).await {
            Ok(task) => task,
            Err(NoTask::Store(failure)) if job.identity.is_some() => {
                let sent = &job.reply_context.sent;
                return Ok(Answer::Reply(Reply::error_of(sent, failure, Ran::NotThisTime)));
            }
            Err(NoTask::Store(failure) | NoTask::Refused(failure)) => return Err(failure),
        };
        let mut without_result = WithoutResult(started.as_deref());
        let is_joined = started.is_none();
        let answer = |reply: Reply| Answer::Reply(if is_joined { reply.joined() } else { reply });

        if let Some(after) = after {
            let until = since + after.saturating_sub(job.spent);
            match self.wait(record.clone(), started.clone(), until, job.client).await {
                Ok(latest) => record = latest,
                // A native task is the client's to ask about.
                Err(_) if job.client.takes_native_tasks() => {}
                // The work is on another replica, and may have ended by now.
                Err(failure) => {
                    let failure = failure.of_task(Some(&record.id));
                    return Ok(answer(Reply::error(failure, Ran::Unknown)));
                }
            }
            // Work in a server that is leaving does not continue. It is about to end, one way or another.
            if job.shutdown.begun.is_cancelled()
                && let Some(task) = started.clone().or_else(|| self.local(&record.id))
            {
                job.client.left().run_until_cancelled(task.ended()).await;
                record = task.record();
            }
            if let Some(reply) = record.reply.take() {
                let then = if is_joined { AfterDelivery::Keep } else { AfterDelivery::Forget };
                self.note_delivered(&record.id, then, job.client).await;
                without_result.0.take();
                return Ok(answer(reply));
            }
        }
        if job.client.takes_native_tasks() {
            if is_joined {
                // A native task says nothing but its status message, which is that of its progress.
                record.progress =
                    Some(Progress { done: 0, total: None, message: Some(JOINED.into()) });
                record.reply = None;
            }
            return Ok(Answer::Task(Box::new(record)));
        }
        Ok(answer(match after {
            Some(after) => still_running(&record, started.as_deref(), after),
            None => handle(record, job),
        }))
    }

    /// The task for a job, and its work if this call has started it.
    async fn start_or_join(
        self: &Arc<Self>,
        job: &Job<'_>,
        start: impl Future<Output = Result<Running, Failure>>,
    ) -> Result<(Record, Option<Arc<LocalTask>>), NoTask> {
        // A shutdown must not slip in between the slot, the work and its supervisor.
        let _unfinished = job.shutdown.unfinished.token();
        let mut record = Record::new(job);
        match self
            .reserve(&mut record, job.identity.as_ref(), job.share)
            .await
            .map_err(NoTask::Store)?
        {
            Reservation::New => {}
            Reservation::Joined(earlier) => return Ok((*earlier, None)),
            Reservation::Refused(failure) => return Err(NoTask::Refused(failure)),
        }
        match start.await {
            Ok(running) => {
                let task = self.supervise(record.clone(), running, job.shutdown);
                Ok((record, Some(task)))
            }
            Err(failure) => {
                self.withdraw(record, failure.clone()).await;
                Err(NoTask::Refused(failure))
            }
        }
    }
}

/// The reply of a `continue` call at `after`, with an account so far if the call started the work.
fn still_running(record: &Record, started: Option<&LocalTask>, after: Duration) -> Reply {
    let failure = wording::continues(after, &record.id);
    match started.and_then(|task| task.work.reply_context()) {
        Some(context) => context.error_reply(failure, record.ran),
        None => Reply::error(failure, record.ran),
    }
}

/// The reply of an `async` call.
fn handle(record: Record, job: &Job<'_>) -> Reply {
    // Progress is for `task_status` to tell: here it could push the reply past `max_bytes`.
    let handle = Record { progress: None, ..record }.handle();
    let adjustments = job.reply_context.adjustments.clone();
    Success { is_plain: job.contract.is_plain(), adjustments, ..handle }.into()
}
