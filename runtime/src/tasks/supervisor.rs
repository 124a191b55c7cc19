//! Seeing a task that runs in this process to its end: its deadline, its lease, and storing its reply.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::record::now;
use super::store::Lease;
use super::{Record, Tasks};
use crate::output::Reply;
use crate::sync::lock;
use crate::telemetry;
use crate::work::{Running, Shutdown, StopReason, Work};

/// How long to wait before a reply is offered again to a store that is down.
const STORE_RETRY: Duration = Duration::from_millis(500);

/// A task that runs in this process.
pub(super) struct LocalTask {
    pub work: Arc<Work>,
    first_record: Record,
    last_record: OnceLock<Record>,
    has_ended: CancellationToken,
    /// Whether one of the two events that `log_if_second` waits for has happened.
    has_first_event: AtomicBool,
}

impl LocalTask {
    /// The task as it is now.
    pub(super) fn record(&self) -> Record {
        self.last_record.get().cloned().unwrap_or_else(|| Record {
            updated: now(),
            progress: self.work.progress.get(),
            is_stopping: self.work.stop.is_cut_short(),
            ..self.first_record.clone()
        })
    }

    pub(super) async fn ended(&self) {
        self.has_ended.cancelled().await;
    }

    /// The call's own log line does not say how the work ends, so the end gets one.
    pub(super) fn note_answered_without_result(&self) {
        self.log_if_second();
    }

    fn note_ended(&self, record: Record) -> &Record {
        let record = self.last_record.get_or_init(|| record);
        self.log_if_second();
        self.has_ended.cancel();
        record
    }

    /// The end is logged once the task has ended and its call was answered without the result.
    /// Those two can come in either order.
    fn log_if_second(&self) {
        if self.has_first_event.swap(true, SeqCst)
            && let Some(record) = self.last_record.get()
            && let Some(reply) = &record.reply
        {
            let duration = Duration::from_millis(record.updated.saturating_sub(record.created));
            telemetry::work_ended(&self.work, reply, duration);
        }
    }
}

impl Tasks {
    /// Sees `running` to its end, whatever becomes of the call that started it.
    pub(super) fn supervise(
        self: &Arc<Self>,
        record: Record,
        running: Running,
        shutdown: &Arc<Shutdown>,
    ) -> Arc<LocalTask> {
        let task = Arc::new(LocalTask {
            work: running.work.clone(),
            first_record: record,
            last_record: OnceLock::new(),
            has_ended: CancellationToken::new(),
            has_first_event: AtomicBool::new(false),
        });
        lock(&self.local).insert(task.first_record.id.clone(), task.clone());
        let supervisor = self.clone().see_to_end(task.clone(), running, shutdown.clone());
        shutdown.unfinished.spawn(supervisor.in_current_span());
        task
    }

    async fn see_to_end(
        self: Arc<Self>,
        task: Arc<LocalTask>,
        running: Running,
        shutdown: Arc<Shutdown>,
    ) {
        let ended = async {
            let reply = reply_of(running, &task, &shutdown).await;
            self.keep_result(reply, &task.work).await
        };
        let reply = tokio::select! {
            reply = ended => reply,
            never = self.keep_lease(&task) => match never {},
        };
        self.store_reply(&task, reply, &shutdown).await;
        lock(&self.local).remove(&task.first_record.id);
    }

    /// Renews the task's lease for as long as it is polled, and passes on a cancel from the store.
    async fn keep_lease(&self, task: &LocalTask) -> std::convert::Infallible {
        // The first round finds a cancel that came before the task was among the local ones.
        loop {
            // A store that is down is no reason to drop work.
            if let Ok(Lease::CancelRequested | Lease::Revoked) =
                self.store.renew(&task.record()).await
            {
                task.work.stop.ask(StopReason::Requested);
            }
            match self.store.heartbeat() {
                Some(period) => sleep(period).await,
                None => std::future::pending().await,
            }
        }
    }

    /// Ends the task. If the store is down, this replica answers for it until the store has it.
    async fn store_reply(&self, task: &LocalTask, reply: Reply, shutdown: &Shutdown) {
        let mut record = Record { reply: Some(reply), ..task.record() };
        let mut stored = self.store.finish(&record).await;
        if let Ok(Lease::Revoked) = stored {
            record.reply = Some(record.lost());
        }
        let record = task.note_ended(record);

        let since = Instant::now();
        while stored.is_err() && since.elapsed() < self.settings.retention && !shutdown.is_halted()
        {
            sleep(STORE_RETRY).await;
            stored = self.store.finish(record).await;
        }
    }
}

async fn reply_of(mut running: Running, task: &LocalTask, shutdown: &Shutdown) -> Reply {
    loop {
        match running.wait(None, shutdown).await {
            Ok(reply) => return reply,
            Err(StopReason::Shutdown) => return task.first_record.lost(),
            // It would not stop. It stays a working task for as long as that lasts.
            Err(_) => {}
        }
    }
}
