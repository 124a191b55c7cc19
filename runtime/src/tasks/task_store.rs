//! How an author chooses and configures the store of a server's tasks.

use std::fmt;
use std::time::Duration;

use super::memory::Memory;
#[cfg(feature = "redis")]
use super::redis::Location;
use super::store::{Settings, Store};
#[cfg(feature = "redis")]
use crate::error::Error;

/// Where a server keeps its tasks and the results of `truncate(store = ..)`, and for how long.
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
    redis: Option<Location>,
    pub(super) settings: Settings,
}

/// The longest of any of the times, which keeps them far from overflowing a clock.
const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

impl TaskStore {
    /// In this process, which is the default.
    pub fn memory() -> Self {
        Self::default()
    }

    /// In Redis or Valkey, at a URL such as `redis://127.0.0.1:6379`. Servers with the same name
    /// and the same URL are replicas: any of them answers for any task.
    ///
    /// | URL | Feature |
    /// |---|---|
    /// | `redis://[[USER]:PASSWORD@]HOST:PORT[/DB]` | `redis` |
    /// | `redis+sentinel://[[USER]:PASSWORD@]HOST:PORT[,HOST:PORT].../NAME[/DB]` | `redis-sentinel` |
    /// | `redis+cluster://[[USER]:PASSWORD@]HOST:PORT[,HOST:PORT]...` | `redis-cluster` |
    /// | Any of these with `rediss` in place of `redis`, for TLS | `redis-tls` too |
    ///
    /// Options follow a `?`. With TLS, `ca_file` names a private CA, and `cert_file` and `key_file`
    /// a client certificate: these PEM files are read now. Sentinels are given `sentinel_username`
    /// and `sentinel_password`, and their primary `USER` and `PASSWORD`.
    ///
    /// It connects when it is first needed. While it cannot, tasks are refused before they start.
    #[cfg(feature = "redis")]
    pub fn redis(url: &str) -> Result<Self, Error> {
        Ok(Self { redis: Some(Location::parse(url)?), settings: Settings::default() })
    }

    /// How many tasks there may be, running or kept. At that number, the oldest whose result has
    /// been fetched gives way to a new one. With none such, the call gets `EXEC_BUSY`.
    /// The default is 10,000.
    pub fn capacity(mut self, tasks: usize) -> Self {
        self.settings.capacity = tasks;
        self
    }

    /// How many tasks each caller may have that run, or whose result it has not fetched. Anonymous
    /// callers count as one. By default there is no such cap, unless the server has one on
    /// [each caller's running calls](crate::Server::with_max_running_per_caller).
    pub fn capacity_per_caller(mut self, tasks: usize) -> Self {
        self.settings.capacity_per_caller = Some(tasks);
        self
    }

    /// How many bytes of results `truncate(store = ..)` may keep, for all callers together. Past
    /// that, a cut reply says that its rest was not kept. The default is 500 MB.
    pub fn result_bytes(mut self, bytes: u64) -> Self {
        self.settings.result_bytes = bytes;
        self
    }

    /// Like [`result_bytes`](Self::result_bytes), for each caller. Anonymous callers count as one.
    /// The default is 100 MB.
    pub fn result_bytes_per_caller(mut self, bytes: u64) -> Self {
        self.settings.result_bytes_per_caller = bytes;
        self
    }

    /// How long a result is kept after its work ends, unless it has been fetched and its slot is
    /// needed. The default is an hour.
    pub fn retention(mut self, retention: Duration) -> Self {
        self.settings.retention = retention.clamp(Duration::from_millis(1), LONGEST);
        self
    }

    /// How long after a task ends a retry still joins it, if nobody has fetched the result.
    /// The default is a minute.
    pub fn join_window(mut self, window: Duration) -> Self {
        self.settings.join_window = window.min(LONGEST);
        self
    }

    /// How long a replica may be silent before its tasks are `TASK_LOST`. The default is 10 seconds.
    #[cfg(feature = "redis")]
    pub fn lease(mut self, lease: Duration) -> Self {
        self.settings.lease = lease.clamp(Duration::from_millis(100), LONGEST);
        self
    }

    pub(super) fn open(
        &self,
        #[cfg_attr(not(feature = "redis"), expect(unused))] server: &str,
    ) -> Box<dyn Store> {
        #[cfg(feature = "redis")]
        if let Some(location) = &self.redis {
            return Box::new(super::redis::Redis::new(location.clone(), server, self.settings));
        }
        Box::new(Memory::new(self.settings))
    }
}

impl fmt::Debug for TaskStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TaskStore")
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
