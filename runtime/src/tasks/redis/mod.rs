//! Tasks in Redis or Valkey. The rules are in `script.lua`; this file carries records to and from it.

#[cfg(feature = "redis-cluster")]
mod cluster;
mod confirmation_key;
mod connection;
mod diagnosis;
mod dialer;
mod format;
mod location;
mod primary;
mod rates;
mod results;
#[cfg(feature = "redis-sentinel")]
mod sentinel;
#[cfg(feature = "redis-tls")]
mod tls;
mod url;

use std::sync::LazyLock;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use redis::{FromRedisValue, RedisResult, Script, ScriptInvocation};
use tokio::time::sleep;

use self::connection::{Connector, Trouble};
use self::dialer::TIMEOUT;
use self::format::Hash;
pub(super) use self::location::Location;
use self::primary::PrimaryConnection;
use super::rates::RateStore;
use super::results::ResultStore;
use super::store::{AfterDelivery, Lease, Reservation, Settings, Store, StoreFuture};
use super::{Record, wording};
use crate::contract::Failure;
use crate::work::CallIdentity;

/// A cancel from another replica is seen within this time.
const MAX_HEARTBEAT: Duration = Duration::from_millis(250);

/// How long a replica takes at most to write to a store that has recovered, unless it must first
/// give up a silent connection.
const RECOVERY: Duration = Duration::from_secs(1);

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("script.lua")));

pub(super) struct Redis {
    connector: Connector,
    /// What every key starts with.
    prefix: String,
    settings: Settings,
}

impl Redis {
    pub(super) fn new(location: Location, server: &str, settings: Settings) -> Self {
        let prefix = location.key_prefix(server);
        Self { connector: Connector::new(location, &prefix), prefix, settings }
    }

    /// Runs one of the script's operations on the task `id`. `record` is for one that writes.
    async fn run(
        &self,
        operation: &str,
        id: &str,
        record: Option<&Record>,
    ) -> Result<Hash, Failure> {
        self.run_with_share(operation, id, record, None).await
    }

    async fn run_with_share(
        &self,
        operation: &str,
        id: &str,
        record: Option<&Record>,
        share: Option<usize>,
    ) -> Result<Hash, Failure> {
        let millis = |duration: Duration| duration.as_millis() as u64;
        let mut has_waited = false;
        loop {
            let mut script = SCRIPT.prepare_invoke();
            script.key(format!("{}:task:{id}", self.prefix));
            script.key(format!("{}:all", self.prefix));
            script.key(format!("{}:fetched", self.prefix));
            script.arg(operation);
            script.arg(millis(self.settings.lease));
            script.arg(millis(self.settings.retention));
            script.arg(millis(self.settings.join_window));
            script.arg(self.settings.capacity);
            script.arg(share.unwrap_or(usize::MAX));
            script.arg(has_waited);
            script.arg(record.and_then(|record| record.join_key.as_deref()).unwrap_or_default());
            script.arg(record.map(format::encode).unwrap_or_default());
            let answer = self.invoke(&script).await?;
            if outcome(&answer) != Some("overdue") {
                return Ok(answer);
            }
            // The store may have kept the task's replica from renewing until just now.
            sleep(self.settings.lease.clamp(RECOVERY, RECOVERY + TIMEOUT)).await;
            has_waited = true;
        }
    }

    async fn invoke<T: FromRedisValue>(&self, script: &ScriptInvocation<'_>) -> Result<T, Failure> {
        self.request(|| async { script.invoke_async(&mut self.connection().await?).await }).await
    }

    /// What `send` gets from the store, unless the store is down. It must be safe to repeat.
    async fn request<T, F>(&self, send: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = RedisResult<T>>,
    {
        self.connector.request(send).await
    }

    async fn connection(&self) -> RedisResult<PrimaryConnection> {
        self.connector.connection().await
    }
}

/// The script's word for how an operation went. It is absent where the answer is a task.
fn outcome(answer: &Hash) -> Option<&str> {
    answer.get("outcome").map(String::as_str)
}

fn to_record(answer: &Hash) -> Result<Record, Failure> {
    format::decode(answer).ok_or_else(wording::record_unreadable)
}

fn to_lease(answer: &Hash) -> Lease {
    match outcome(answer) {
        Some("revoked") => Lease::Revoked,
        Some("cancel") => Lease::CancelRequested,
        _ => Lease::Held,
    }
}

impl Store for Redis {
    fn results(&self) -> &dyn ResultStore {
        self
    }

    fn rates(&self) -> Option<&dyn RateStore> {
        Some(self)
    }

    fn confirmation_key<'a>(&'a self, offer: &'a str) -> Option<StoreFuture<'a, String>> {
        Some(Box::pin(self.agree_on_key(offer)))
    }

    fn reserve<'a>(
        &'a self,
        record: &'a mut Record,
        identity: Option<&'a CallIdentity>,
        share: Option<usize>,
    ) -> StoreFuture<'a, Reservation> {
        record.join_key = identity
            .map(|identity| format!("{}:join:{}", self.prefix, BASE64.encode(identity.sha256())));
        Box::pin(async move {
            let answer = self.run_with_share("reserve", &record.id, Some(record), share).await?;
            let millis = answer.get("wait").and_then(|millis| millis.parse().ok());
            let wait = millis.map(Duration::from_millis);
            Ok(match outcome(&answer) {
                Some("new") => Reservation::New,
                Some("out_of_memory") => {
                    self.connector.log(Trouble::OutOfMemory, "it has reached maxmemory");
                    Reservation::Refused(wording::no_memory_for_tasks())
                }
                Some("share_full") => {
                    Reservation::Refused(wording::too_many_own_tasks(share.unwrap_or(0), wait))
                }
                Some(_) => {
                    Reservation::Refused(wording::too_many_tasks(self.settings.capacity, wait))
                }
                None => Reservation::Joined(Box::new(to_record(&answer)?)),
            })
        })
    }

    fn get<'a>(&'a self, id: &'a str) -> StoreFuture<'a, Option<Record>> {
        Box::pin(async move {
            let answer = self.run("get", id, None).await?;
            if answer.is_empty() { Ok(None) } else { to_record(&answer).map(Some) }
        })
    }

    fn finish<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, Lease> {
        Box::pin(async move { Ok(to_lease(&self.run("finish", &record.id, Some(record)).await?)) })
    }

    fn delivered<'a>(&'a self, id: &'a str, then: AfterDelivery) -> StoreFuture<'a, ()> {
        let operation = match then {
            AfterDelivery::Keep => "deliver",
            AfterDelivery::Forget => "deliver_and_forget",
        };
        Box::pin(async move { self.run(operation, id, None).await.map(drop) })
    }

    fn withdraw<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, ()> {
        Box::pin(async move { self.run("withdraw", &record.id, Some(record)).await.map(drop) })
    }

    fn heartbeat(&self) -> Option<Duration> {
        Some((self.settings.lease / 4).min(MAX_HEARTBEAT))
    }

    fn renew<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, Lease> {
        Box::pin(async move { Ok(to_lease(&self.run("renew", &record.id, Some(record)).await?)) })
    }

    fn request_cancel<'a>(&'a self, id: &'a str) -> StoreFuture<'a, ()> {
        Box::pin(async move { self.run("cancel", id, None).await.map(drop) })
    }
}
