//! What a task is, and what must hold wherever tasks are kept.

use std::fmt;
use std::time::Duration;

use futures::future::BoxFuture;

use super::memory::Memory;
use crate::failure::Failure;
use crate::reply::{Ran, Reply};
use crate::run::Progress;

/// Where a server keeps its tasks, and for how long.
///
/// ```
/// use std::time::Duration;
/// use failure_first::{Server, TaskStore};
///
/// let store = TaskStore::memory().capacity(500).retention(Duration::from_secs(600));
/// let server = Server::new("builds", "1.0.0").with_task_store(store);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct TaskStore {
    #[cfg(feature = "redis")]
    redis: Option<redis::Client>,
    pub(super) terms: Terms,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    pub capacity: usize,
    pub retention: Duration,
    pub join_window: Duration,
    #[cfg(feature = "redis")]
    pub lease: Duration,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            capacity: 10_000,
            retention: Duration::from_secs(3600),
            join_window: Duration::from_secs(60),
            #[cfg(feature = "redis")]
            lease: Duration::from_secs(10),
        }
    }
}

/// Far from any overflow of a clock.
const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

impl TaskStore {
    /// In this process, which is the default.
    pub fn memory() -> Self {
        Self::default()
    }

    /// In Redis or Valkey, at a URL such as `redis://127.0.0.1:6379`. Servers with the same name
    /// and the same URL are replicas: any of them answers for any task.
    ///
    /// It connects when it is first needed. While it cannot, tasks are refused before they start.
    #[cfg(feature = "redis")]
    pub fn redis(url: &str) -> Result<Self, crate::Error> {
        // The URL may hold a password, so the message does not repeat it.
        let client = redis::Client::open(url).map_err(|error| {
            crate::Error::new(format_args!(
                "the task store's URL is not usable ({error}): write redis://[:PASSWORD@]HOST:PORT[/DB]"
            ))
        })?;
        Ok(Self { redis: Some(client), terms: Terms::default() })
    }

    /// How many tasks there may be, running or kept. Past that, new ones get `EXEC_BUSY`.
    /// The default is 10,000.
    pub fn capacity(mut self, tasks: usize) -> Self {
        self.terms.capacity = tasks;
        self
    }

    /// How long a result is kept after the task ends. The default is an hour.
    pub fn retention(mut self, retention: Duration) -> Self {
        self.terms.retention = retention.clamp(Duration::from_millis(1), LONGEST);
        self
    }

    /// How long after a task ends a retry still joins it, if nobody has fetched the result.
    /// The default is a minute.
    pub fn join_window(mut self, window: Duration) -> Self {
        self.terms.join_window = window.min(LONGEST);
        self
    }

    /// How long a replica may be silent before its tasks are `TASK_LOST`. The default is 10 seconds.
    #[cfg(feature = "redis")]
    pub fn lease(mut self, lease: Duration) -> Self {
        self.terms.lease = lease.clamp(Duration::from_millis(100), LONGEST);
        self
    }

    pub(super) fn open(
        &self,
        #[cfg_attr(not(feature = "redis"), expect(unused))] server: &str,
    ) -> Box<dyn Store> {
        #[cfg(feature = "redis")]
        if let Some(client) = &self.redis {
            return Box::new(super::redis::Redis::new(client.clone(), server, self.terms));
        }
        Box::new(Memory::new(self.terms))
    }
}

impl fmt::Debug for TaskStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("TaskStore").field("terms", &self.terms).finish_non_exhaustive()
    }
}

#[derive(Clone)]
pub(crate) struct Record {
    pub id: String,
    pub owner: String,
    pub tool: String,
    /// What may be said of its effects if it is lost.
    pub ran: Ran,
    /// In milliseconds since 1970.
    pub created: u64,
    pub updated: u64,
    pub progress: Option<Progress>,
    pub is_stopping: bool,
    /// Set once, when the task ends or is found lost.
    pub reply: Option<Reply>,
    /// Where retries find it, set by the reservation, so that a store that loses this gets it back.
    #[cfg(feature = "redis")]
    pub join: Option<String>,
}

pub(super) enum Reservation {
    New,
    Joined(Box<Record>),
    Full,
}

pub(super) enum Lease {
    Held,
    CancelRequested,
    /// Someone has been told that the task is lost, and that stands.
    #[cfg_attr(not(feature = "redis"), expect(dead_code))]
    Revoked,
}

/// An `Err` is the failure to show for a store that cannot be used just now.
pub(super) type Stored<'a, T> = BoxFuture<'a, Result<T, Failure>>;

/// Each method is atomic. The replica that reserved a task is the only one that ever runs it.
pub(super) trait Store: Send + Sync {
    /// Takes a slot for `record`, unless a task with the same `key` can be joined.
    fn reserve<'a>(
        &'a self,
        record: &'a mut Record,
        key: Option<&'a str>,
    ) -> Stored<'a, Reservation>;

    fn get<'a>(&'a self, id: &'a str) -> Stored<'a, Option<Record>>;

    /// Stores the reply. `false` if the task has ended already, as lost.
    fn finish<'a>(&'a self, record: &'a Record) -> Stored<'a, bool>;

    /// A caller has the reply, so a new call is no longer a retry. With `forget`, nobody was given
    /// the id, and the task goes unless another call has joined it.
    fn delivered<'a>(&'a self, id: &'a str, forget: bool) -> Stored<'a, ()>;

    /// Undoes a reservation, if there was one. For a call that has joined it, `record` is the end.
    fn withdraw<'a>(&'a self, record: &'a Record) -> Stored<'a, ()>;

    /// How often to [`renew`](Self::renew), in a store that other replicas read.
    fn heartbeat(&self) -> Option<Duration> {
        None
    }

    /// Extends the lease, and stores the progress.
    fn renew<'a>(&'a self, record: &'a Record) -> Stored<'a, Lease>;

    /// Leaves word for the replica that runs the task.
    fn request_cancel<'a>(&'a self, id: &'a str) -> Stored<'a, ()>;
}
