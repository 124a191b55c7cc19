//! The protocol's own tasks extension, for clients that ask for it.

use rmcp::model::{
    CancelTaskParams, CreateTaskResult, DetailedTask, GetTaskParams, GetTaskResult, Task,
    TaskPayload, TaskStatus, UpdateTaskParams,
};

use super::connection::{Connection, caller_of};
use super::convert::{self, protocol_error};
use super::{McpResult, RequestContext, Server};
use crate::contract::Code;
use crate::output::Reply;
use crate::tasks::Record;

const POLL_INTERVAL_MS: u64 = 500;

/// The answer to the `tools/call` that started or joined a task.
pub(super) fn created(server: &Server, record: &Record) -> CreateTaskResult {
    CreateTaskResult::new(to_task(server, record))
}

pub(super) async fn get(
    server: &Server,
    request: GetTaskParams,
    context: RequestContext,
) -> McpResult<GetTaskResult> {
    let Some(mut record) = find(server, &request.task_id, &context).await? else {
        return server.wrapped.handler().get_task(request, context).await;
    };
    let task = to_task(server, &record);
    let client = Connection::new(context, server);
    let payload = match server.dispatcher.tasks.fetch_reply(&mut record, &client).await {
        None => TaskPayload::Working,
        Some(reply) if reply.code() == Some(Code::TaskCancelled) => TaskPayload::Cancelled,
        // A failure of the tool is a result like any other, so the task has completed.
        Some(reply) => {
            let result =
                serde_json::to_value(convert::result(&reply)).and_then(serde_json::from_value);
            TaskPayload::Completed { result: result.unwrap_or_default() }
        }
    };
    Ok(GetTaskResult::new(DetailedTask::new(task, payload)))
}

pub(super) async fn update(
    server: &Server,
    request: UpdateTaskParams,
    context: RequestContext,
) -> McpResult<()> {
    match find(server, &request.task_id, &context).await? {
        // Our tasks never ask for input, and the protocol says to ignore an answer to no question.
        Some(_) => Ok(()),
        None => server.wrapped.handler().update_task(request, context).await,
    }
}

pub(super) async fn cancel(
    server: &Server,
    request: CancelTaskParams,
    context: RequestContext,
) -> McpResult<()> {
    match find(server, &request.task_id, &context).await? {
        Some(record) => server.dispatcher.tasks.cancel(&record.id).await.map_err(protocol_error),
        None => server.wrapped.handler().cancel_task(request, context).await,
    }
}

/// `None` if the task is not ours, and may be the wrapped handler's.
async fn find(server: &Server, id: &str, context: &RequestContext) -> McpResult<Option<Record>> {
    let caller = caller_of(context, &server.settings);
    match server.dispatcher.find_task(id, &caller).await {
        Ok(record) => Ok(Some(record)),
        Err(failure)
            if failure.code() == Code::ExecNotFound && server.wrapped.with_tasks().is_some() =>
        {
            Ok(None)
        }
        Err(failure) => Err(protocol_error(failure)),
    }
}

fn to_task(server: &Server, record: &Record) -> Task {
    let time =
        |millis| jiff::Timestamp::from_millisecond(millis as i64).unwrap_or_default().to_string();
    // The protocol counts this from the task's creation, and we keep it from its end.
    let retention = server.dispatcher.tasks.retention().as_millis() as u64;
    let ttl = record.updated.saturating_sub(record.created) + retention;
    let mut task =
        Task::new(&record.id, TaskStatus::Working, time(record.created), time(record.updated))
            .with_ttl_ms(ttl)
            .with_poll_interval_ms(POLL_INTERVAL_MS);
    task.status_message = match &record.reply {
        None => record.progress.as_ref().and_then(|progress| progress.message.clone()),
        // A cancelled task has no result to hold the account of what was done.
        Some(Reply::Error(error)) => Some(error.to_text()),
        Some(Reply::Success(_)) => None,
    };
    task
}
