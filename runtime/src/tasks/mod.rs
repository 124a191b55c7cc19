//! Work that outlasts its call.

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
use std::sync::atomic::Ordering::SeqCst;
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
use crate::run::{Client, Relay, Stop};
use crate::{lock, wording};

/// How often to look at a task that another replica runs.
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct Tasks {
    store: Box<dyn Store>,
    terms: Terms,
    local: Mutex<HashMap<String, Arc<Local>>>,
    stuck: stuck::Stuck,
}

impl Tasks {
    pub(crate) fn new(store: &TaskStore, server: &str) -> Self {
        Self {
            store: store.open(server),
            terms: store.terms,
            local: Mutex::default(),
            stuck: stuck::Stuck::default(),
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
        let record = new_record(call);
        let (mut record, local) = match self.store.reserve(&record, key.as_deref()).await? {
            Reservation::Full => return Err(wording::too_many_tasks(self.terms.capacity)),
            Reservation::Joined(record) => (*record, None),
            Reservation::New => match call.start(checked) {
                Ok(running) => (record.clone(), Some(self.supervise(record, running, call.load))),
                Err(failure) => return Err(self.give_back(record, failure).await),
            },
        };
        let is_joined = local.is_none();
        if let Some(until) = until {
            // If the store fails meanwhile, what is known still holds: the work was started.
            let latest = self.wait(record.clone(), local.clone(), until, &**call.client).await;
            record = latest.unwrap_or(record);
        }
        if let Some(local) = &local {
            local.is_answered.store(true, SeqCst);
        }

        let reply = match (record.reply.take_if(|_| after.is_some()), after) {
            (Some(reply), _) => {
                self.deliver(&record.id, !is_joined, &**call.client).await;
                reply
            }
            _ if call.client.takes_native_tasks() => return Ok(Answer::Task(Box::new(record))),
            (None, Some(after)) => {
                let failure = wording::continues(after, &record.id);
                match local {
                    Some(local) => local.work.still_running(failure, record.ran),
                    None => Reply::failure(&failure, record.ran, None),
                }
            }
            // Progress is for `task_status` to tell: here it could push the reply past `max_bytes`.
            (None, None) => handle(&Record { progress: None, ..record }, &extras),
        };
        Ok(Answer::Reply(if is_joined { reply.joined() } else { reply }))
    }

    /// Frees the slot of a task that was not let in. A call that has joined it gets the same refusal.
    async fn give_back(&self, mut record: Record, failure: Failure) -> Failure {
        record.reply = Some(Reply::failure(&failure, Ran::No, None));
        if self.store.finish(&record).await.is_ok() {
            _ = self.store.delivered(&record.id, true).await;
        }
        failure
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
        match self.local(id) {
            Some(local) => _ = local.work.stop(Stop::Requested),
            None => self.store.request_cancel(id).await?,
        }
        Ok(())
    }

    /// Notes that the client gets the task's reply, unless it has left.
    pub(crate) async fn deliver(&self, id: &str, forget: bool, client: &dyn Client) {
        if !client.left().is_cancelled() {
            self.stuck.forget_task(id);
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
