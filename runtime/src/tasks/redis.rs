//! Tasks in Redis or Valkey. The rules are in `redis.lua`; this file carries records to and from it.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{RedisResult, Script};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use super::store::{Lease, Record, Reservation, Store, Stored, Terms};
use crate::failure::Failure;
use crate::reply::{Ran, Reply};
use crate::{log, wording};

/// A release that changes the meaning of a stored member raises this, and still reads the old.
const VERSION: &str = "1";

const PATIENCE: Duration = Duration::from_secs(2);

/// A cancel from another replica is seen within this time.
const MAX_HEARTBEAT: Duration = Duration::from_millis(250);

const EFFECTS: [(Ran, &str); 3] =
    [(Ran::ReadOnly, "read_only"), (Ran::Idempotent, "idempotent"), (Ran::WithEffects, "writes")];

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("redis.lua")));

type Members = HashMap<String, String>;

pub(super) struct Redis {
    client: redis::Client,
    connection: OnceCell<ConnectionManager>,
    prefix: String,
    terms: Terms,
    /// So that an outage is logged once.
    is_down: AtomicBool,
}

impl Redis {
    pub(super) fn new(client: redis::Client, server: &str, terms: Terms) -> Self {
        let prefix = format!("failure-first:{{{server}}}");
        Self { client, connection: OnceCell::new(), prefix, terms, is_down: AtomicBool::new(false) }
    }

    async fn run(
        &self,
        operation: &str,
        id: &str,
        arguments: Vec<String>,
    ) -> Result<Members, Failure> {
        let Terms { lease, retention, join_window, .. } = self.terms;
        let mut script = SCRIPT.key(format!("{}:task:{id}", self.prefix));
        script.key(format!("{}:all", self.prefix)).arg(operation);
        script
            .arg([lease, retention, join_window].map(|it| it.as_millis() as u64).as_slice())
            .arg(arguments);

        let attempt = async || -> RedisResult<Members> {
            let config = ConnectionManagerConfig::new()
                .set_number_of_retries(0)
                .set_response_timeout(Some(PATIENCE));
            let connect = || ConnectionManager::new_with_config(self.client.clone(), config);
            script.invoke_async(&mut self.connection.get_or_try_init(connect).await?.clone()).await
        };
        // The first use of a connection that has died only starts its replacement.
        let attempts = async {
            match attempt().await {
                Err(error) if error.is_io_error() => attempt().await,
                result => result,
            }
        };
        let error = match tokio::time::timeout(PATIENCE, attempts).await {
            Ok(Ok(members)) => {
                self.is_down.store(false, Relaxed);
                return Ok(members);
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => "no answer".to_owned(),
        };
        if !self.is_down.swap(true, Relaxed) {
            log::error(format_args!("the task store is down, so new tasks are refused: {error}"));
        }
        Err(wording::store_down())
    }
}

fn encode(record: &Record) -> impl Iterator<Item = String> {
    let effect = EFFECTS.iter().find(|(ran, _)| *ran == record.ran).unwrap_or(&EFFECTS[2]).1;
    let members = [
        ("version", Some(VERSION.to_owned())),
        ("id", Some(record.id.clone())),
        ("owner", Some(record.owner.clone())),
        ("tool", Some(record.tool.clone())),
        ("effect", Some(effect.to_owned())),
        ("created", Some(record.created.to_string())),
        ("updated", Some(record.updated.to_string())),
        ("state", Some(if record.reply.is_some() { "ended" } else { "working" }.to_owned())),
        ("join", record.join.clone()),
        ("stopping", record.is_stopping.then(|| "1".to_owned())),
        ("progress", record.progress.as_ref().and_then(|it| serde_json::to_string(it).ok())),
        ("reply", record.reply.as_ref().and_then(|it| serde_json::to_string(it).ok())),
    ];
    members.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])).flatten()
}

fn decode(members: &Members) -> Result<Record, Failure> {
    let read = || {
        let text = |name| members.get(name).map(String::as_str);
        text("version").filter(|version| *version == VERSION)?;
        let (id, ran) =
            (text("id")?, EFFECTS.iter().find(|(_, name)| Some(*name) == text("effect"))?.0);
        Some(Record {
            id: id.to_owned(),
            owner: text("owner")?.to_owned(),
            tool: text("tool")?.to_owned(),
            ran,
            created: text("created")?.parse().ok()?,
            updated: text("updated")?.parse().ok()?,
            progress: text("progress").map(serde_json::from_str).transpose().ok()?,
            is_stopping: text("stopping").or(text("cancel")).is_some(),
            join: text("join").map(str::to_owned),
            reply: match text("state")? {
                "working" => None,
                "ended" => Some(serde_json::from_str(text("reply")?).ok()?),
                "lost" => Some(Reply::failure(&wording::lost(id), ran, None)),
                _ => return None,
            },
        })
    };
    read().ok_or_else(wording::record_unreadable)
}

fn outcome(members: &Members) -> Option<&str> {
    members.get("outcome").map(String::as_str)
}

impl Store for Redis {
    fn reserve<'a>(
        &'a self,
        record: &'a mut Record,
        key: Option<&'a str>,
    ) -> Stored<'a, Reservation> {
        Box::pin(async move {
            // The key holds the arguments, secrets too, so only its hash leaves the process.
            record.join = key
                .map(|key| format!("{}:join:{}", self.prefix, BASE64.encode(Sha256::digest(key))));
            let arguments =
                [self.terms.capacity.to_string(), record.join.clone().unwrap_or_default()];
            let members = self
                .run("reserve", &record.id, arguments.into_iter().chain(encode(record)).collect())
                .await?;
            Ok(match outcome(&members) {
                Some("new") => Reservation::New,
                Some(_) => Reservation::Full,
                None => Reservation::Joined(Box::new(decode(&members)?)),
            })
        })
    }

    fn get<'a>(&'a self, id: &'a str) -> Stored<'a, Option<Record>> {
        Box::pin(async move {
            let members = self.run("get", id, Vec::new()).await?;
            (!members.is_empty()).then(|| decode(&members)).transpose()
        })
    }

    fn finish<'a>(&'a self, record: &'a Record) -> Stored<'a, bool> {
        Box::pin(async move {
            let members = self.run("finish", &record.id, encode(record).collect()).await?;
            Ok(outcome(&members) != Some("revoked"))
        })
    }

    fn delivered<'a>(&'a self, id: &'a str, forget: bool) -> Stored<'a, ()> {
        let how = if forget { "forget" } else { "keep" };
        Box::pin(async move { self.run("delivered", id, vec![how.to_owned()]).await.map(drop) })
    }

    fn withdraw<'a>(&'a self, record: &'a Record) -> Stored<'a, ()> {
        let members = encode(record).collect();
        Box::pin(async move { self.run("withdraw", &record.id, members).await.map(drop) })
    }

    fn heartbeat(&self) -> Option<Duration> {
        Some((self.terms.lease / 4).min(MAX_HEARTBEAT))
    }

    fn renew<'a>(&'a self, record: &'a Record) -> Stored<'a, Lease> {
        Box::pin(async move {
            Ok(match outcome(&self.run("renew", &record.id, encode(record).collect()).await?) {
                Some("revoked") => Lease::Revoked,
                Some("cancel") => Lease::CancelRequested,
                _ => Lease::Held,
            })
        })
    }

    fn request_cancel<'a>(&'a self, id: &'a str) -> Stored<'a, ()> {
        Box::pin(async move { self.run("cancel", id, Vec::new()).await.map(drop) })
    }
}
