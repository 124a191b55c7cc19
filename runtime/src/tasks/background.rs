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

impl Tasks {
    /// Starts a task or joins an earlier one, and waits up to `after` for its reply.
    pub(super) async fn run_in_background(
        self: &Arc<Self>,
        job: &Job<'_>,
        start: impl FnOnce() -> Result<Running, Failure>,
        after: Option<Duration>,
    ) -> Result<Answer, Failure> {
        let since = Instant::now();
        let (mut record, started) = self.start_or_join(job, start).await?;
        let is_joined = started.is_none();
        let answer = |reply: Reply| Answer::Reply(if is_joined { reply.joined() } else { reply });

        if let Some(after) = after {
            // If the store fails meanwhile, what is known still holds: the work was started.
            let until = since + after.saturating_sub(job.spent);
            let latest = self.wait(record.clone(), started.clone(), until, job.client).await;
            record = latest.unwrap_or(record);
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
                return Ok(answer(reply));
            }
        }
        if let Some(task) = &started {
            task.note_answered_without_result();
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
        start: impl FnOnce() -> Result<Running, Failure>,
    ) -> Result<(Record, Option<Arc<LocalTask>>), Failure> {
        // A shutdown must not slip in between the slot, the work and its supervisor.
        let _unfinished = job.shutdown.unfinished.token();
        let mut record = Record::new(job);
        match self.store.reserve(&mut record, job.identity.as_ref()).await {
            Ok(Reservation::New) => {}
            Ok(Reservation::Joined(earlier)) => return Ok((*earlier, None)),
            Ok(Reservation::Full) => return Err(wording::too_many_tasks(self.settings.capacity)),
            Err(failure) => {
                // A store that was only slow takes the slot yet, and a retry would join no work.
                let tasks = self.clone();
                let refusal = failure.clone();
                tokio::spawn(async move { tasks.withdraw(record, refusal).await });
                return Err(failure);
            }
        }
        match start() {
            Ok(running) => {
                let task = self.supervise(record.clone(), running, job.shutdown);
                Ok((record, Some(task)))
            }
            Err(failure) => {
                self.withdraw(record, failure.clone()).await;
                Err(failure)
            }
        }
    }

    /// Frees the slot of a task that never started. A call that has joined it gets the same refusal.
    async fn withdraw(&self, mut record: Record, refusal: Failure) {
        record.reply = Some(Reply::error(refusal, Ran::No));
        _ = self.store.withdraw(&record).await;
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
    Success { is_plain: job.contract.is_plain(), adjustments: job.adjustments.clone(), ..handle }
        .into()
}
