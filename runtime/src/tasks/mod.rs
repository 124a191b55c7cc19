//! The three timeout modes: how long a call waits for its work, and what becomes of work that
//! outlasts the call. Such work is a *task*, with a record in a store.
//!
//! A retry of a call whose work goes on *joins* it: the retry does not run, and gets that work's reply.

mod attempts;
mod background;
#[cfg(any(feature = "http", feature = "redis"))]
mod confirmation_key;
mod foreground;
mod memory;
mod rates;
mod record;
#[cfg(feature = "redis")]
mod redis;
mod reservations;
mod results;
mod store;
mod supervisor;
mod task_store;
mod wording;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout_at};

use self::attempts::Attempts;
pub(crate) use self::record::Record;
use self::reservations::Withdrawals;
pub(crate) use self::results::ResultRecord;
use self::store::{AfterDelivery, Settings, Store};
use self::supervisor::LocalTask;
pub use self::task_store::TaskStore;
pub(crate) use self::wording::{unknown_result, unknown_task};
use crate::contract::{Contract, Failure, Timeout};
use crate::output::{Reply, ReplyContext};
use crate::sync::lock;
use crate::work::{CallIdentity, Caller, Client, ProgressRelay, Running, Shutdown, StopReason};

/// How often to look at a task that another replica runs.
const POLL: Duration = Duration::from_millis(50);

/// The tasks of one server.
pub(crate) struct Tasks {
    store: Box<dyn Store>,
    settings: Settings,
    /// The tasks that run in this process, by id.
    local: Mutex<HashMap<String, Arc<LocalTask>>>,
    attempts: Arc<Attempts>,
    withdrawals: Mutex<Withdrawals>,
    /// Whether the store has failed to count a call in time, and has not counted one since.
    is_slow_to_count: AtomicBool,
}

/// What is known of work before it starts.
pub(crate) struct Job<'a> {
    pub tool: &'a str,
    pub contract: &'static Contract,
    pub caller: &'a Caller,
    pub client: &'a dyn Client,
    /// Set if a retry may join this work, or this call may be such a retry.
    pub identity: Option<CallIdentity>,
    /// For the replies that the work itself does not make.
    pub reply_context: &'a ReplyContext,
    /// How much of its time the call has used already.
    pub spent: Duration,
    /// How many of the store's slots the caller may hold, unless the store has a figure of its own.
    pub share: Option<usize>,
    /// Whether the server lists `task_status`, without which an id is of no use to a model.
    pub has_task_tools: bool,
    pub shutdown: &'a Arc<Shutdown>,
}

/// What a call that was accepted is answered with.
pub(crate) enum Answer {
    Reply(Reply),
    /// For a client that takes native tasks.
    Task(Box<Record>),
}

impl Tasks {
    pub(crate) fn new(store: &TaskStore, server: &str) -> Self {
        Self {
            store: store.open(server),
            settings: store.settings,
            local: Mutex::default(),
            attempts: Arc::new(Attempts::new(store.settings)),
            withdrawals: Mutex::default(),
            is_slow_to_count: AtomicBool::new(false),
        }
    }

    pub(crate) fn retention(&self) -> Duration {
        self.settings.retention
    }

    pub(crate) fn capacity(&self) -> usize {
        self.settings.capacity
    }

    /// Awaits `start`, unless the call joins earlier work, and waits as the tool's timeout says.
    /// An `Err` means that nothing was started.
    pub(crate) async fn run(
        self: &Arc<Self>,
        job: &Job<'_>,
        start: impl Future<Output = Result<Running, Failure>>,
    ) -> Result<Answer, Failure> {
        match job.contract.timeout {
            Timeout::Cancel { .. } => self.run_in_foreground(job, start).await.map(Answer::Reply),
            Timeout::Continue { after, .. } => {
                self.run_in_background(job, start, Some(after)).await
            }
            Timeout::Async { .. } => self.run_in_background(job, start, None).await,
        }
    }

    /// A task of `caller`'s. One of another caller is as unknown as one that never was.
    pub(crate) async fn find(&self, id: &str, caller: &Caller) -> Result<Record, Failure> {
        let record = match self.local(id) {
            Some(task) => Some(task.record()),
            None => self.store.get(id).await?,
        };
        record.filter(|record| record.owner == caller.owner()).ok_or_else(unknown_task)
    }

    /// The task's reply if it ends within `wait`, or else its handle.
    pub(crate) async fn status(
        &self,
        record: Record,
        wait: Duration,
        client: &dyn Client,
    ) -> Result<Reply, Failure> {
        let mut record = self.wait(record, None, Instant::now() + wait, client).await?;
        let reply = self.fetch_reply(&mut record, client).await;
        Ok(reply.unwrap_or_else(|| record.handle().into()))
    }

    /// Cancels the task, and gives its reply if it ends within `wait`.
    pub(crate) async fn cancel_and_wait(
        &self,
        record: Record,
        wait: Duration,
        client: &dyn Client,
    ) -> Result<Reply, Failure> {
        self.cancel(&record.id).await?;
        let mut record = self.wait(record, None, Instant::now() + wait, client).await?;
        let reply = self.fetch_reply(&mut record, client).await;
        Ok(reply.unwrap_or_else(|| {
            Reply::error(wording::would_not_stop(Some(&record.id), record.ran), record.ran)
        }))
    }

    /// Asks the task to stop, on whichever replica it runs.
    pub(crate) async fn cancel(&self, id: &str) -> Result<(), Failure> {
        if self.local(id).is_none() {
            self.store.request_cancel(id).await?;
        }
        // Asked again, as the task may have only just started here.
        if let Some(task) = self.local(id) {
            task.work.stop.ask(StopReason::Requested);
        }
        Ok(())
    }

    /// Takes the reply out of a task that has ended, to give to `client`.
    pub(crate) async fn fetch_reply(
        &self,
        record: &mut Record,
        client: &dyn Client,
    ) -> Option<Reply> {
        let reply = record.reply.take()?;
        self.note_delivered(&record.id, AfterDelivery::Keep, client).await;
        Some(reply)
    }

    /// From now on, the same call is no longer a retry. That does not hold if the client has left.
    async fn note_delivered(&self, id: &str, then: AfterDelivery, client: &dyn Client) {
        if !client.left().is_cancelled() {
            self.attempts.forget_task(id);
            // At worst, a later call joins a result that was fetched.
            _ = self.store.delivered(id, then).await;
        }
    }

    fn local(&self, id: &str) -> Option<Arc<LocalTask>> {
        lock(&self.local).get(id).cloned()
    }

    /// The task as it is when it ends, at `until`, or when the client leaves. `started` is the task,
    /// if the waiting call has started it.
    async fn wait(
        &self,
        mut record: Record,
        mut started: Option<Arc<LocalTask>>,
        until: Instant,
        client: &dyn Client,
    ) -> Result<Record, Failure> {
        let mut relay = ProgressRelay::new(client);
        while record.reply.is_none() && Instant::now() < until && !client.left().is_cancelled() {
            if let Some(task) = started.take().or_else(|| self.local(&record.id)) {
                let ended = client.left().run_until_cancelled(task.ended());
                _ = relay.during(&task.work.progress, timeout_at(until, ended)).await;
                return Ok(task.record());
            }
            relay.send(record.progress.clone()).await;
            client.left().run_until_cancelled(sleep_until(until.min(Instant::now() + POLL))).await;
            record = self.store.get(&record.id).await?.ok_or_else(unknown_task)?;
        }
        Ok(record)
    }
}
