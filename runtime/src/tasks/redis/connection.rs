//! The connection to the store, which all requests share, and its replacement when it fails.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::{BoxFuture, FutureExt, Shared};
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, RedisError, RedisResult};
use tokio::time::{Instant, sleep_until, timeout};

use crate::contract::Failure;
use crate::sync::lock;
use crate::tasks::wording;
use crate::work::log;

/// A store that takes longer than this to answer counts as down.
pub(super) const TIMEOUT: Duration = Duration::from_secs(2);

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
    client: Client,
    latest: Mutex<Option<Arc<Connection>>>,
    last_logged: Mutex<Option<(Trouble, Instant)>>,
    /// Whether a request has succeeded since the last log line.
    has_recovered: AtomicBool,
}

/// One try at connecting, and what came of it.
struct Connection {
    connected: Shared<BoxFuture<'static, RedisResult<MultiplexedConnection>>>,
    since: Instant,
    /// Once this is set, the next request makes another. Those that are under way keep this one.
    has_failed: AtomicBool,
}

impl Connector {
    pub(super) fn new(client: Client) -> Self {
        Self {
            client,
            latest: Mutex::default(),
            last_logged: Mutex::default(),
            has_recovered: AtomicBool::new(false),
        }
    }

    /// For use within a [`request`](Self::request), which sees to its failures.
    pub(super) async fn connection(&self) -> RedisResult<MultiplexedConnection> {
        self.current().connected.clone().await
    }

    /// What `send` gets from the store. It may be called twice, so it must be safe to repeat.
    pub(super) async fn request<T, F>(&self, send: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = RedisResult<T>>,
    {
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
            Ok(Err(error)) => (Trouble::of(&error), error.to_string()),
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
        latest.insert(Arc::new(Connection::open_at(since, self.client.clone()))).clone()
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
    fn open_at(since: Instant, client: Client) -> Self {
        let connect = async move {
            sleep_until(since).await;
            let config = AsyncConnectionConfig::new()
                .set_connection_timeout(Some(TIMEOUT))
                .set_response_timeout(None);
            client.get_multiplexed_async_connection_with_config(&config).await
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
