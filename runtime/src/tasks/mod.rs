//! Work that outlasts its call.

mod key;
mod memory;
#[cfg(feature = "redis")]
mod redis;
mod store;
mod stuck;
mod supervisor;
mod tools;

pub(crate) use store::Record;
pub use store::TaskStore;
pub(crate) use tools::{TASK_CANCEL, TASK_STATUS};

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::json;
use tokio::time::{Instant, sleep_until};

use self::store::{Reservation, Store, Terms};
use self::supervisor::Local;
use crate::call::{Answer, Call, Checked};
use crate::caller::Caller;
use crate::failure::Failure;
use crate::reply::{Ran, Reply};
use crate::run::{Client, Progress, Relay, Stop};
use crate::{lock, wording};

/// How often to look at a task that another replica runs.
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct Tasks {
    store: Box<dyn Store>,
    terms: Terms,
    local: Mutex<HashMap<String, Arc<Local>>>,
    attempts: stuck::Attempts,
}

impl Tasks {
    pub(crate) fn new(store: &TaskStore, server: &str) -> Self {
        Self {
            store: store.open(server),
            terms: store.terms,
            local: Mutex::default(),
            attempts: stuck::Attempts::default(),
        }
    }

    pub(crate) fn retention(&self) -> Duration {
        self.terms.retention
    }

    /// Starts a `continue` or `async` call, or joins its twin, and waits up to `after` for the end.
    pub(crate) async fn run(
        self: &Arc<Self>,
        call: &Call<'_>,
        checked: Checked,
        key: Option<String>,
        after: Option<Duration>,
    ) -> Result<Answer, Failure> {
        let (until, extras) = (
            after.map(|after| Instant::now() + after),
            checked.frame.argument_members().to_owned(),
        );
        let (mut record, local) = self.start_or_join(call, checked, key.as_deref()).await?;
        let is_joined = local.is_none();
        if let Some(until) = until {
            // If the store fails meanwhile, what is known still holds: the work was started.
            let latest = self.wait(record.clone(), local.clone(), until, &**call.client).await;
            record = latest.unwrap_or(record);
            if let Some(reply) = record.reply.take() {
                self.deliver(&record.id, !is_joined, &**call.client).await;
                return Ok(Answer::Reply(if is_joined { reply.joined() } else { reply }));
            }
        }
        if let Some(local) = &local {
            local.log_end_after_reply();
        }

        if call.client.takes_native_tasks() {
            if is_joined {
                // A native task says nothing but its status message, which is that of its progress.
                let message = Some(wording::JOINED.to_owned());
                record.progress = Some(Progress { done: 0, total: None, message });
                record.reply = None;
            }
            return Ok(Answer::Task(Box::new(record)));
        }
        let reply = match (after.map(|after| wording::continues(after, &record.id)), local) {
            (Some(failure), Some(local)) => local.work.still_running(failure, record.ran),
            (Some(failure), None) => Reply::failure(&failure, record.ran, None),
            // Progress is for `task_status` to tell: here it could push the reply past `max_bytes`.
            (None, _) => handle(&Record { progress: None, ..record }, &extras),
        };
        Ok(Answer::Reply(if is_joined { reply.joined() } else { reply }))
    }

    /// The task for a call, with its work if this call started it.
    async fn start_or_join(
        self: &Arc<Self>,
        call: &Call<'_>,
        checked: Checked,
        key: Option<&str>,
    ) -> Result<(Record, Option<Arc<Local>>), Failure> {
        // A shutdown must not slip in between the slot, the work and its supervisor.
        let _unfinished = call.load.unfinished.token();
        let mut record = new_record(call);
        match self.store.reserve(&mut record, key).await {
            Ok(Reservation::Full) => Err(wording::too_many_tasks(self.terms.capacity)),
            Ok(Reservation::Joined(record)) => Ok((*record, None)),
            Ok(Reservation::New) => match call.start(checked) {
                Ok(running) => {
                    Ok((record.clone(), Some(self.supervise(record, running, call.load))))
                }
                Err(failure) => {
                    self.give_back(record, &failure).await;
                    Err(failure)
                }
            },
            // A store that was only slow takes the slot yet, and a retry would join no work at all.
            Err(failure) => {
                let (tasks, refusal) = (self.clone(), failure.clone());
                tokio::spawn(async move { tasks.give_back(record, &refusal).await });
                Err(failure)
            }
        }
    }

    /// Frees the slot of a task that was not let in. A call that has joined it gets the same refusal.
    async fn give_back(&self, mut record: Record, failure: &Failure) {
        record.reply = Some(Reply::failure(failure, Ran::No, None));
        _ = self.store.withdraw(&record).await;
    }

    /// A task of another caller is as unknown as one that never was.
    pub(crate) async fn find(&self, id: &str, caller: &Caller) -> Result<Record, Failure> {
        let record = match self.local(id) {
            Some(local) => Some(local.record()),
            None => self.store.get(id).await?,
        };
        record.filter(|record| record.owner == caller.owner()).ok_or_else(wording::unknown_task)
    }

    fn local(&self, id: &str) -> Option<Arc<Local>> {
        lock(&self.local).get(id).cloned()
    }

    /// The task as it is when it ends, at `until`, or when the client leaves.
    async fn wait(
        &self,
        mut record: Record,
        mut local: Option<Arc<Local>>,
        until: Instant,
        client: &dyn Client,
    ) -> Result<Record, Failure> {
        let mut relay = Relay::new(client);
        let is_over = || Instant::now() >= until || client.left().is_cancelled();
        while record.reply.is_none() && !is_over() {
            if let Some(local) = local.take().or_else(|| self.local(&record.id)) {
                let ended = client.left().run_until_cancelled(local.has_ended.cancelled());
                _ = relay.during(&local.work, tokio::time::timeout_at(until, ended)).await;
                return Ok(local.record());
            }
            relay.send(record.progress.clone()).await;
            client.left().run_until_cancelled(sleep_until(until.min(Instant::now() + POLL))).await;
            record = self.store.get(&record.id).await?.ok_or_else(wording::unknown_task)?;
        }
        Ok(record)
    }

    pub(crate) async fn cancel(&self, id: &str) -> Result<(), Failure> {
        if self.local(id).is_none() {
            self.store.request_cancel(id).await?;
        }
        // Asked again, as the task may have only just started here.
        if let Some(local) = self.local(id) {
            local.work.stop(Stop::Requested);
        }
        Ok(())
    }

    /// Notes that the client gets the task's reply, unless it has left.
    pub(crate) async fn deliver(&self, id: &str, forget: bool, client: &dyn Client) {
        if !client.left().is_cancelled() {
            self.attempts.forget_task(id);
            // At worst, a later call joins a result that was fetched.
            _ = self.store.delivered(id, forget).await;
        }
    }
}

fn new_record(call: &Call<'_>) -> Record {
    Record {
        id: uuid::Uuid::new_v4().simple().to_string(),
        owner: call.caller.owner(),
        tool: call.tool.name.to_string(),
        ran: Ran::of(call.tool.contract),
        created: now(),
        updated: now(),
        progress: None,
        is_stopping: false,
        reply: None,
        #[cfg(feature = "redis")]
        join: None,
    }
}

/// The success that stands for a task. `extras` are further members, each after a comma.
fn handle(record: &Record, extras: &str) -> Reply {
    let (status, notice) = match record.reply {
        None => ("working", wording::working(&record.id, record.is_stopping)),
        Some(_) => ("completed", wording::ended(&record.id)),
    };
    let (notice, id) = (json!(notice), json!(record.id));
    let progress =
        record.progress.as_ref().and_then(|progress| serde_json::to_string(progress).ok());
    let progress = progress.map(|json| format!(",\"progress\":{json}")).unwrap_or_default();
    Reply::success(format!(
        "{{\"complete\":false,\"notice\":{notice},\"task_id\":{id},\"status\":\"{status}\"{progress}{extras}}}"
    ))
}

fn now() -> u64 {
    UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
