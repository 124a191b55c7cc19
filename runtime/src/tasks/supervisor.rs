//! A task that runs in this process: its deadline, its lease, and its one terminal transition.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures::future::OptionFuture;
use tokio::time::{sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::store::{Lease, Record};
use super::{Tasks, now};
use crate::admit::Load;
use crate::reply::Reply;
use crate::run::{Running, Stop, Work};
use crate::{lock, log, wording};

const RETRY_STORE: Duration = Duration::from_millis(500);

pub(super) struct Local {
    begun: Record,
    pub work: Arc<Work>,
    ended: OnceLock<Record>,
    pub has_ended: CancellationToken,
    is_half_logged: AtomicBool,
}

impl Local {
    pub(super) fn record(&self) -> Record {
        self.ended.get().cloned().unwrap_or_else(|| Record {
            updated: now(),
            progress: self.work.progress(),
            is_stopping: self.work.is_stopping(),
            ..self.begun.clone()
        })
    }

    /// Called when the task ends, and when its call is answered without the result. These can come
    /// in either order, and the second writes the event.
    pub(super) fn log_end_after_reply(&self) {
        if let (true, Some(ended)) = (self.is_half_logged.swap(true, SeqCst), self.ended.get()) {
            let duration = Duration::from_millis(ended.updated.saturating_sub(ended.created));
            log::outcome("ended", &ended.tool, ended.reply.as_ref(), duration);
        }
    }
}

impl Tasks {
    /// Sees `running` to its end, whatever becomes of the call that started it.
    pub(super) fn supervise(
        self: &Arc<Self>,
        record: Record,
        running: Running,
        load: &Load,
    ) -> Arc<Local> {
        let local = Arc::new(Local {
            begun: record,
            work: running.work.clone(),
            ended: OnceLock::new(),
            has_ended: CancellationToken::new(),
            is_half_logged: AtomicBool::new(false),
        });
        lock(&self.local).insert(local.begun.id.clone(), local.clone());
        let (tasks, task, halt) = (self.clone(), local.clone(), load.halt.clone());
        load.unfinished.spawn(async move {
            let reply = tokio::select! {
                reply = until_end(running, &task, &halt) => reply,
                never = tasks.keep_lease(&task) => never,
            };
            tasks.end(&task, reply, &halt).await;
            lock(&tasks.local).remove(&task.begun.id);
        });
        local
    }

    async fn keep_lease(&self, task: &Local) -> Reply {
        // The first round finds a cancel that came before the task was among the local ones.
        loop {
            // A store that is down is no reason to drop work.
            if let Ok(Lease::CancelRequested | Lease::Revoked) =
                self.store.renew(&task.record()).await
            {
                task.work.stop(Stop::Requested);
            }
            match self.store.heartbeat() {
                Some(period) => sleep(period).await,
                None => std::future::pending().await,
            }
        }
    }

    /// If the store is down, this replica answers for the task until the store has it.
    async fn end(&self, task: &Local, reply: Reply, halt: &CancellationToken) {
        let mut record = Record { reply: Some(reply), ..task.record() };
        let mut stored = self.store.finish(&record).await;
        if let Ok(false) = stored {
            record.reply = Some(lost(&record));
        }
        let record = task.ended.get_or_init(|| record);
        task.log_end_after_reply();
        task.has_ended.cancel();

        let since = Instant::now();
        while stored.is_err() && since.elapsed() < self.terms.retention && !halt.is_cancelled() {
            sleep(RETRY_STORE).await;
            stored = self.store.finish(record).await;
        }
    }
}

async fn until_end(mut running: Running, task: &Local, halt: &CancellationToken) -> Reply {
    let mut deadline = task.work.deadline();
    loop {
        let expiry = OptionFuture::from(deadline.take().map(|it| sleep_until(it.into())));
        let reason = tokio::select! {
            biased;
            reply = &mut running => return reply,
            Some(()) = expiry => Stop::Deadline,
            () = halt.cancelled() => Stop::Shutdown,
        };
        match running.stop(reason).await {
            Some(reply) => return reply,
            None if reason == Stop::Shutdown => return lost(&task.begun),
            // It would not stop. It stays a working task for as long as that lasts.
            None => {}
        }
    }
}

fn lost(record: &Record) -> Reply {
    Reply::failure(&wording::lost(&record.id), record.ran, None)
}
