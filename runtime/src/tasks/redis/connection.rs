//! The connection to the store, which all requests share, and its replacement when it fails.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use futures::future::{BoxFuture, FutureExt, Shared};
use redis::{RedisError, RedisResult};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::diagnosis;
use super::dialer::TIMEOUT;
use super::location::Location;
use super::primary::PrimaryConnection;
use crate::contract::Failure;
use crate::sync::lock;
use crate::tasks::wording;
use crate::work::log;

/// The least time between two connects, however many requests fail.
const CONNECT_PAUSE: Duration = Duration::from_millis(100);

/// The least time between two log lines about the same trouble.
const LOG_PAUSE: Duration = Duration::from_secs(10);

/// Why the store did not do what it was asked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trouble {
    /// There was no answer, so it may have done it all the same, or may do it yet.
    Unreachable,
    /// It has reached `maxmemory`.
    OutOfMemory,
    /// Any other error: a wrong password, READONLY, LOADING, MISCONF, NOREPLICAS and the like.
    Refused,
}

pub(super) struct Connector {
    location: Arc<Location>,
    key_prefix: String,
    latest: Arc<Mutex<Option<Arc<Connection>>>>,
    /// Listens for failovers, from the first request on.
    watch: OnceLock<AbortOnDropHandle<()>>,
    last_logged: Mutex<Option<(Trouble, Instant)>>,
    /// Whether a request has succeeded since the last log line.
    has_recovered: AtomicBool,
}

/// One try at connecting, and what came of it.
struct Connection {
    connected: Shared<BoxFuture<'static, RedisResult<PrimaryConnection>>>,
    since: Instant,
    /// Once this is set, the next request makes another. Those that are under way keep this one.
    has_failed: AtomicBool,
}

impl Connector {
    pub(super) fn new(location: Location, key_prefix: &str) -> Self {
        Self {
            location: Arc::new(location),
            key_prefix: key_prefix.to_owned(),
            latest: Arc::default(),
            watch: OnceLock::new(),
            last_logged: Mutex::default(),
            has_recovered: AtomicBool::new(false),
        }
    }

    /// For use within a [`request`](Self::request), which sees to its failures.
    pub(super) async fn connection(&self) -> RedisResult<PrimaryConnection> {
        self.current().connected.clone().await
    }

    /// What `send` gets from the store. It may be called twice, so it must be safe to repeat.
    pub(super) async fn request<T, F>(&self, send: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = RedisResult<T>>,
    {
        self.watch.get_or_init(|| self.replace_on_failover());
        let since = Instant::now();
        let mut connection = self.current();
        let answer = async {
            loop {
                match send().await {
                    // After any other error, the address may by now lead to a server that works.
                    Err(error) if Trouble::of(&error) != Trouble::OutOfMemory => {
                        connection.has_failed.store(true, Relaxed);
                        if connection.since >= since {
                            return Err(error);
                        }
                        connection = self.current();
                    }
                    result => return result,
                }
            }
        };
        let (trouble, cause) = match timeout(TIMEOUT, answer).await {
            Ok(Ok(answer)) => {
                self.has_recovered.store(true, Relaxed);
                return Ok(answer);
            }
            Ok(Err(error)) => (Trouble::of(&error), diagnosis::describe(&error)),
            Err(_) => {
                connection.has_failed.store(true, Relaxed);
                (Trouble::Unreachable, "no answer".to_owned())
            }
        };
        self.log(trouble, &cause);
        Err(trouble.into())
    }

    fn current(&self) -> Arc<Connection> {
        let mut latest = lock(&self.latest);
        let since = match &*latest {
            Some(connection) if !connection.has_failed.load(Relaxed) => return connection.clone(),
            Some(failed) => Instant::now().max(failed.since + CONNECT_PAUSE),
            None => Instant::now(),
        };
        let connection = Connection::open_at(since, self.location.clone(), self.key_prefix.clone());
        latest.insert(Arc::new(connection)).clone()
    }

    fn replace_on_failover(&self) -> AbortOnDropHandle<()> {
        let location = self.location.clone();
        let latest = self.latest.clone();
        let give_up_connection = move || {
            if let Some(connection) = &*lock(&latest) {
                connection.has_failed.store(true, Relaxed);
            }
        };
        AbortOnDropHandle::new(tokio::spawn(
            async move { location.watch(give_up_connection).await },
        ))
    }

    /// Logs an outage once. A store that takes reads and refuses writes seems to recover all the
    /// time, so that is logged once in each [`LOG_PAUSE`].
    pub(super) fn log(&self, trouble: Trouble, cause: &str) {
        let mut last_logged = lock(&self.last_logged);
        if let Some((last, at)) = *last_logged
            && last == trouble
            && (!self.has_recovered.load(Relaxed) || at.elapsed() < LOG_PAUSE)
        {
            return;
        }
        *last_logged = Some((trouble, Instant::now()));
        self.has_recovered.store(false, Relaxed);
        drop(last_logged);
        let state = if trouble == Trouble::OutOfMemory { "out of memory" } else { "down" };
        log::error(format_args!("the task store is {state}, so new tasks are refused: {cause}"));
    }
}

impl Connection {
    fn open_at(since: Instant, location: Arc<Location>, key_prefix: String) -> Self {
        let connect = async move {
            sleep_until(since).await;
            location.connect(&key_prefix).await
        };
        Self { connected: connect.boxed().shared(), since, has_failed: AtomicBool::new(false) }
    }
}

impl Trouble {
    fn of(error: &RedisError) -> Self {
        // Before Redis 7, the code of an error within a script is only part of its text.
        let is_in_text =
            error.detail().is_some_and(|text| text.contains("OOM command not allowed"));
        if error.code() == Some("OOM") || is_in_text {
            Self::OutOfMemory
        } else if error.is_io_error() {
            Self::Unreachable
        } else {
            Self::Refused
        }
    }
}

impl From<Trouble> for Failure {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Unreachable => wording::store_down(),
            Trouble::OutOfMemory => wording::store_out_of_memory(),
            Trouble::Refused => wording::store_refuses(),
        }
    }
}
