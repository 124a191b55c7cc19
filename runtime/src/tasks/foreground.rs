//! `timeout(cancel)`: the call waits for its work, and stops it at the deadline or on a cancel.
//! Only work that will not stop becomes a task.

use std::sync::Arc;
use std::time::Instant;

use futures::future::{BoxFuture, FutureExt};
use tracing::Instrument;

use super::attempts::{Attempt, Earlier};
use super::{Job, Record, Tasks, wording};
use crate::contract::Failure;
use crate::output::{JOINED_BYTES, Ran, Reply};
use crate::telemetry;
use crate::work::{CallIdentity, CallKey, ProgressRelay, Running, STOP_GRACE};

impl Tasks {
    pub(super) async fn run_in_foreground(
        self: &Arc<Self>,
        job: &Job<'_>,
        start: impl Future<Output = Result<Running, Failure>>,
    ) -> Result<Reply, Failure> {
        let key = job.identity.as_ref().map(CallIdentity::key);
        if let Some(key) = key
            && let Some(reply) = self.join_earlier_attempt(job, key).await
        {
            return Ok(reply);
        }
        let mut running = start.await?;
        let work = running.work.clone();
        let attempt = key.map(|key| self.attempts.begin(key, &work));

        let ended = running.wait(Some(job.client.left()), job.shutdown);
        let Ok(mut reply) = ProgressRelay::new(job.client).during(&work.progress, ended).await
        else {
            // Boxed, so that this rare path does not make the future of every call larger.
            return Ok(Box::pin(self.leave_running(job, running, attempt)).await);
        };
        // A client that has left learns of a result only by a retry that joins.
        if reply.has_overflow() && (attempt.is_some() || !work.has_client_left()) {
            let _unfinished = job.shutdown.unfinished.token();
            reply = Box::pin(self.keep_result(reply, &work)).await;
        }
        if let Some(attempt) = attempt
            && work.has_client_left()
        {
            attempt.keep_for_retry(&reply);
        }
        Ok(reply)
    }

    /// The reply for a retry of a call that its caller gave up on, if this is one.
    async fn join_earlier_attempt(&self, job: &Job<'_>, key: CallKey) -> Option<Reply> {
        match self.attempts.earlier(key, job.client).await? {
            Earlier::StillRunning { task_id } => {
                let ran = Ran::of(job.contract);
                let failure = wording::would_not_stop(task_id.as_deref(), ran);
                Some(Reply::error(failure, ran).joined())
            }
            Earlier::Succeeded(success) => {
                // It was shaped with no room set aside to say that a call joined it.
                let has_room = success.len() + JOINED_BYTES <= job.contract.max_bytes;
                let reply = Reply::Success(success);
                Some(if has_room { reply.joined() } else { reply })
            }
        }
    }

    /// Sees work that would not stop to its end, and gives the reply for now. The work becomes a
    /// task if the model could ask about one, and the store has room.
    async fn leave_running(
        self: &Arc<Self>,
        job: &Job<'_>,
        running: Running,
        attempt: Option<Attempt>,
    ) -> Reply {
        let work = running.work.clone();
        let mut record = Record::new(job);
        // The reply is late already, so a slow store is not waited for.
        let is_task =
            job.has_task_tools && self.reserve_within(&mut record, job.share, STOP_GRACE).await;
        let task_id = is_task.then(|| record.id.clone());
        if let Some(attempt) = &attempt {
            attempt.note_still_running(task_id.clone());
        }
        let ended = if is_task {
            self.end_as_task(record, running, job)
        } else {
            self.clone().end_without_task(running, attempt.is_some()).in_current_span().boxed()
        };
        tokio::spawn(async move {
            if let Some((reply, attempt)) = ended.await.zip(attempt) {
                attempt.keep_for_retry(&reply);
            }
        });
        let ran = Ran::of(job.contract);
        let reply = work.final_reply(wording::would_not_stop(task_id.as_deref(), ran), ran);
        self.keep_result(reply, &work).await
    }

    fn end_as_task(
        self: &Arc<Self>,
        record: Record,
        running: Running,
        job: &Job<'_>,
    ) -> BoxFuture<'static, Option<Reply>> {
        let task = self.supervise(record, running, job.shutdown);
        task.note_answered_without_result();
        Box::pin(async move {
            task.ended().await;
            task.record().reply
        })
    }

    /// The reply, if it is a success that a retry `may_join`. Nobody else will see it.
    async fn end_without_task(
        self: Arc<Self>,
        mut running: Running,
        may_join: bool,
    ) -> Option<Reply> {
        let since = Instant::now();
        let reply = running.ended().await;
        telemetry::work_ended(&running.work, &reply, since.elapsed());
        if !may_join || reply.code().is_some() {
            return None;
        }
        Some(self.keep_result(reply, &running.work).await)
    }
}
