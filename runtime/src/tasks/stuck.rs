//! The work of a `timeout(cancel)` tool that would not stop.

use std::collections::HashMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use tokio::time::timeout;

use super::store::Reservation;
use super::{Tasks, new_record};
use crate::call::Call;
use crate::reply::{JOINED_BYTES, Ran, Reply};
use crate::run::{Running, STOP_GRACE};
use crate::{lock, log, wording};

/// The calls that a retry must not run beside, each with its task id if it has one. They are known
/// to this replica only, so that an ordinary call never waits for the store.
#[derive(Default)]
pub(super) struct Stuck(Mutex<HashMap<String, Option<String>>>);

impl Stuck {
    pub(super) fn forget_task(&self, id: &str) {
        lock(&self.0).retain(|_, task| task.as_deref() != Some(id));
    }
}

impl Tasks {
    /// Keeps watch over `running`, as a task if the model could ask about one, and gives the reply.
    pub(crate) async fn adopt(
        self: &Arc<Self>,
        call: &Call<'_>,
        running: Running,
        key: Option<String>,
    ) -> Reply {
        let (record, work) = (new_record(call), running.work.clone());
        let (ran, tool) = (record.ran, record.tool.clone());
        let is_task = call.has_task_tools
            && matches!(
                timeout(STOP_GRACE, self.store.reserve(&record, None)).await,
                Ok(Ok(Reservation::New))
            );
        let id = is_task.then(|| record.id.clone());
        lock(&self.stuck.0).extend(key.clone().map(|key| (key, id.clone())));

        let tasks = self.clone();
        if is_task {
            let local = self.supervise(record, running, call.load);
            local.is_answered.store(true, SeqCst);
            tokio::spawn(async move {
                local.has_ended.cancelled().await;
                let record = local.record();
                if key.is_some() && record.reply.is_some_and(|reply| reply.failure.is_none()) {
                    tokio::time::sleep(tasks.terms.join_window).await;
                }
                tasks.stuck.forget_task(&record.id);
            });
        } else {
            tokio::spawn(async move {
                let (since, reply) = (Instant::now(), running.await);
                log::outcome("ended", &tool, Some(&reply), since.elapsed());
                key.map(|key| lock(&tasks.stuck.0).remove(&key));
            });
        }
        work.conclude(wording::would_not_stop(id.as_deref()), ran)
    }

    /// The reply for a retry of a call that would not stop, if this is one.
    pub(crate) async fn join_stuck(&self, call: &Call<'_>, key: Option<&str>) -> Option<Reply> {
        let id = key.and_then(|key| lock(&self.stuck.0).get(key).cloned())?;
        if let Some(id) = &id
            && let Ok(super::Record { reply: Some(reply), .. }) =
                Box::pin(self.find(id, call.caller)).await
        {
            self.deliver(id, false, &**call.client).await;
            // Such a reply was shaped with no room set aside to say that a call joined it.
            let has_room = reply.text.len() + JOINED_BYTES <= call.tool.contract.max_bytes;
            return Some(if has_room { reply.joined() } else { reply });
        }
        let failure = wording::would_not_stop(id.as_deref());
        Some(Reply::failure(&failure, Ran::of(call.tool.contract), None).joined())
    }
}
