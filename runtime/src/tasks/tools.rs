//! `task_status` and `task_cancel`. They run no body and take no slot, so they work on a busy server.

use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::Instant;

use super::{Record, Tasks, handle};
use crate::call::{Call, check};
use crate::contract::{Contract, Effect};
use crate::failure::Failure;
use crate::input::{Bounds, Codec, Field, Native, ToolInput};
use crate::reply::Reply;
use crate::wording;

/// Clients give up after 60 seconds.
const MAX_WAIT: Duration = Duration::from_secs(45);
const CANCEL_WAIT: Duration = Duration::from_secs(3);

const TASK_ID: Field =
    Field::new("task_id", wording::TASK_ID, String::SHAPE, Bounds::between(1, 100));
const WAIT_SECONDS: Field = Field::new(
    "wait_seconds",
    wording::WAIT_SECONDS,
    <Option<f64>>::SHAPE,
    Bounds::between(0, MAX_WAIT.as_secs() as i128),
);

pub(crate) static TASK_STATUS: Contract = Contract::built_in(
    "task_status",
    wording::TASK_STATUS,
    Effect::ReadOnly,
    MAX_WAIT,
    &[TASK_ID, WAIT_SECONDS],
);

pub(crate) static TASK_CANCEL: Contract = Contract::built_in(
    "task_cancel",
    wording::TASK_CANCEL,
    Effect::Destructive,
    CANCEL_WAIT,
    &[TASK_ID],
);

impl Tasks {
    /// `is_allowed` says whether the caller may still use the tool that a task belongs to.
    pub(crate) async fn status_tool(
        &self,
        call: &Call<'_>,
        arguments: Map<String, Value>,
        is_allowed: impl Fn(&Record) -> bool,
    ) -> Result<Reply, Failure> {
        let ((id, wait), _) = check(call.tool, call.rules, None, false, arguments, |fields| {
            let id = fields.take(<Native as Codec<String>>::DECODER);
            id.zip(fields.take(<Native as Codec<Option<f64>>>::DECODER))
        })?;
        let record = self.authorised(&id, call.caller, is_allowed).await?;
        let wait = Duration::from_secs_f64(wait.unwrap_or(0.0));
        self.report(call, record, wait, |record| handle(record, "")).await
    }

    pub(crate) async fn cancel_tool(
        &self,
        call: &Call<'_>,
        arguments: Map<String, Value>,
        is_allowed: impl Fn(&Record) -> bool,
    ) -> Result<Reply, Failure> {
        let (id, _) = check(call.tool, call.rules, None, false, arguments, |fields| {
            fields.take(<Native as Codec<String>>::DECODER)
        })?;
        let record = self.authorised(&id, call.caller, is_allowed).await?;
        self.cancel(&id).await?;
        let stuck =
            |record: &Record| Reply::failure(&wording::would_not_stop(Some(&id)), record.ran, None);
        self.report(call, record, CANCEL_WAIT, stuck).await
    }

    pub(crate) async fn authorised(
        &self,
        id: &str,
        caller: &crate::Caller,
        is_allowed: impl Fn(&Record) -> bool,
    ) -> Result<Record, Failure> {
        Some(self.find(id, caller).await?).filter(is_allowed).ok_or_else(wording::unknown_task)
    }

    /// The task's own reply if it ends within `wait`, else what `working` makes of it.
    async fn report(
        &self,
        call: &Call<'_>,
        record: Record,
        wait: Duration,
        working: impl Fn(&Record) -> Reply,
    ) -> Result<Reply, Failure> {
        let mut record = self.wait(record, None, Instant::now() + wait, &**call.client).await?;
        let Some(reply) = record.reply.take() else { return Ok(working(&record)) };
        self.deliver(&record.id, false, &**call.client).await;
        Ok(reply)
    }
}
