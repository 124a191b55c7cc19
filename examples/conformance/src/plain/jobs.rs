//! Tasks that a declared tool's never are: waiting for input, failed as a protocol error, or
//! closed to clients without the extension.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientCapabilities, ContentBlock,
    CreateTaskResult, ErrorData, Tool,
};
use rmcp::task_manager::{TaskContext, TaskExit, TaskManager, TaskOptions};
use serde_json::Value;

use super::question::{Question, ask};
use super::rounds::NAME;
use super::{Outcome, text, without_arguments};
use crate::wire::wire;

pub fn tools() -> Vec<Tool> {
    vec![
        without_arguments("failing_job", "A task that ends with a tool error."),
        without_arguments("protocol_error_job", "A task that ends with a protocol error."),
        without_arguments("multi_input", "A task that waits for two answers at once."),
        without_arguments("test_tool_with_task", "Asks for a name, then greets it in a task."),
        wire!({
            "name": "confirm_delete",
            "description": "A task that waits for a confirmation. It deletes nothing.",
            "inputSchema": {"type": "object", "properties": {"filename": {"type": "string"}}},
        }),
    ]
}

pub fn call(
    call: &CallToolRequestParams,
    client: &ClientCapabilities,
    tasks: &TaskManager,
) -> Option<Outcome<CallToolResponse>> {
    let starter = Starter { client, tasks };
    Some(match &*call.name {
        "failing_job" => starter.start(|_| async {
            Ok(CallToolResult::error(vec![ContentBlock::text("This job always fails.")]))
        }),
        "protocol_error_job" => starter
            .start(|_| async { Err(ErrorData::internal_error("this job breaks", None).into()) }),
        "confirm_delete" => starter.start(|task| async move {
            let answer = wait_for(&task, Question::yes_or_no("confirm", "confirm")).await?;
            Ok(text(format!("answer: {answer}")))
        }),
        "multi_input" => starter.start(|task| async move {
            let confirm = Question::yes_or_no("confirm", "confirm");
            let (name, confirm) =
                tokio::try_join!(wait_for(&task, NAME), wait_for(&task, confirm))?;
            Ok(text(format!("answers: {name} and {confirm}")))
        }),
        "test_tool_with_task" => match NAME.answer(call.input_responses.as_ref()).cloned() {
            Some(name) => starter.start(|_| async move { Ok(text(format!("Hello, {name}!"))) }),
            None => Ok(ask(&[NAME], None).into()),
        },
        _ => return None,
    })
}

struct Starter<'a> {
    client: &'a ClientCapabilities,
    tasks: &'a TaskManager,
}

impl Starter<'_> {
    fn start<F>(&self, job: impl FnOnce(TaskContext) -> F) -> Outcome<CallToolResponse>
    where
        F: Future<Output = Result<CallToolResult, TaskExit>> + Send + 'static,
    {
        if !self.client.supports_tasks() {
            let needed = ClientCapabilities::builder().enable_tasks().build();
            return Err(ErrorData::missing_required_client_capability(needed));
        }
        let task = self.tasks.spawn(TaskOptions::new(), |task| Box::pin(job(task)));
        Ok(CreateTaskResult::new(task).into())
    }
}

async fn wait_for(task: &TaskContext, question: Question) -> Result<Value, TaskExit> {
    task.request_input(question.key, question.request()).await
}
