//! The protocol's own tasks extension, for clients that ask for it.

use rmcp::model::{CreateTaskResult, DetailedTask, GetTaskResult, Task, TaskPayload, TaskStatus};

use super::documents::protocol_error;
use super::wrapped::{Outcome, Request};
use super::{Access, Server, convert};
use crate::caller::Caller;
use crate::failure::Code;
use crate::tasks::Record;

const POLL_INTERVAL_MS: u64 = 500;

impl Server {
    /// A caller who has lost the right to a tool has lost it to the tool's tasks too.
    pub(super) fn may_see_task(&self, caller: &Caller, record: &Record) -> bool {
        let entry = self.live.read().tools.items.get(&record.tool).cloned();
        entry.is_none_or(|entry| {
            matches!(
                self.settings.policy.access(caller, &entry.info()),
                Access::Allow | Access::Confirm
            )
        })
    }

    /// `None` if the task is not ours, and may be the wrapped handler's.
    pub(super) async fn own_task(&self, id: &str, context: &Request) -> Outcome<Option<Record>> {
        let caller = self.caller(context);
        match self
            .settings
            .tasks
            .authorised(id, &caller, |record| self.may_see_task(&caller, record))
            .await
        {
            Ok(record) => Ok(Some(record)),
            Err(failure)
                if failure.code() == Code::ExecNotFound
                    && self.wrapped_with(|it| it.supports_tasks()).is_some() =>
            {
                Ok(None)
            }
            Err(failure) => Err(protocol_error(failure)),
        }
    }

    pub(super) fn created_task(&self, record: &Record) -> CreateTaskResult {
        CreateTaskResult::new(self.task(record))
    }

    pub(super) async fn task_details(&self, mut record: Record, context: Request) -> GetTaskResult {
        let task = self.task(&record);
        let Some(reply) = record.reply.take() else {
            return GetTaskResult::new(DetailedTask::new(task, TaskPayload::Working));
        };
        self.settings.tasks.deliver(&record.id, false, &self.connection(context, None)).await;
        let payload = if reply.fact("code") == Some(Code::TaskCancelled.as_str()) {
            TaskPayload::Cancelled
        } else {
            // A failure of the tool is a result like any other, so the task has completed.
            let result =
                serde_json::to_value(convert::result(reply)).and_then(serde_json::from_value);
            TaskPayload::Completed { result: result.unwrap_or_default() }
        };
        GetTaskResult::new(DetailedTask::new(task, payload))
    }

    fn task(&self, record: &Record) -> Task {
        let time = |millis| {
            jiff::Timestamp::from_millisecond(millis as i64).unwrap_or_default().to_string()
        };
        // The protocol counts this from the task's creation, and we keep it from its end.
        let ttl = record.updated.saturating_sub(record.created)
            + self.settings.tasks.retention().as_millis() as u64;
        let mut task =
            Task::new(&record.id, TaskStatus::Working, time(record.created), time(record.updated))
                .with_ttl_ms(ttl)
                .with_poll_interval_ms(POLL_INTERVAL_MS);
        task.status_message = match &record.reply {
            None => record.progress.as_ref().and_then(|progress| progress.message.clone()),
            // A cancelled task has no result to hold the account of what was done.
            Some(reply) => reply.failure.is_some().then(|| reply.text.clone()),
        };
        task
    }
}
