//! A plain rmcp handler with what the suite asks for and a declared tool cannot do.
//!
//! The server wraps it, so these scenarios check that wrapping loses nothing.

mod jobs;
mod question;
mod raw;
mod rounds;

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::task_manager::TaskManager;
use rmcp::{RoleServer, ServerHandler};
use serde_json::json;
use tokio::sync::watch;

use self::question::Question;
use crate::wire::wire;

type Request = RequestContext<RoleServer>;
type Outcome<T> = Result<T, ErrorData>;
type Page = Option<PaginatedRequestParams>;

const ASKING_PROMPT: &str = "test_input_required_result_prompt";

pub struct Plain {
    tools: Vec<Tool>,
    tasks: TaskManager,
    states: RequestStateCodec,
    /// One for all sessions, as the suite runs one at a time.
    log_level: watch::Sender<LoggingLevel>,
}

impl Plain {
    pub fn new() -> Self {
        let key = [uuid::Uuid::new_v4(), uuid::Uuid::new_v4()].map(uuid::Uuid::into_bytes).concat();
        Self {
            tools: [raw::tools(), rounds::tools(), jobs::tools()].concat(),
            tasks: TaskManager::new(),
            states: RequestStateCodec::new(key),
            log_level: watch::Sender::new(LoggingLevel::Info),
        }
    }

    pub fn log_level(&self) -> watch::Receiver<LoggingLevel> {
        self.log_level.subscribe()
    }
}

impl ServerHandler for Plain {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(wire!({
            "tools": {},
            "prompts": {},
            "resources": {"subscribe": true},
            "logging": {},
            "completions": {},
            "extensions": {TASKS_EXTENSION_ID: {}},
        }))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(&self, _: Page, _: Request) -> Outcome<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        request: Request,
    ) -> Outcome<CallToolResponse> {
        let client = request.client_capabilities().unwrap_or_default();
        raw::call(&call)
            .or_else(|| rounds::call(&call, &client, &self.states))
            .or_else(|| jobs::call(&call, &client, &self.tasks))
            .unwrap_or_else(|| Err(unknown("tool", &call.name)))
    }

    async fn list_prompts(&self, _: Page, _: Request) -> Outcome<ListPromptsResult> {
        let prompt = wire!({"name": ASKING_PROMPT, "description": "Asks for its subject first."});
        Ok(ListPromptsResult::with_all_items(vec![prompt]))
    }

    async fn get_prompt(
        &self,
        prompt: GetPromptRequestParams,
        _: Request,
    ) -> Outcome<GetPromptResponse> {
        if prompt.name != ASKING_PROMPT {
            return Err(unknown("prompt", &prompt.name));
        }
        let question = Question::text("user_context", "context");
        let Some(subject) = question.answer(prompt.input_responses.as_ref()) else {
            return Ok(question::ask(&[question], None).into());
        };
        let content = json!({"type": "text", "text": format!("Write about {subject}.")});
        let result: GetPromptResult = wire!({"messages": [{"role": "user", "content": content}]});
        Ok(result.into())
    }

    async fn complete(&self, asked: CompleteRequestParams, _: Request) -> Outcome<CompleteResult> {
        let words = ["parcel", "parrot", "pebble"].into_iter();
        let values = Vec::from_iter(words.filter(|word| word.starts_with(&asked.argument.value)));
        Ok(wire!({"completion": {"values": values, "total": values.len(), "hasMore": false}}))
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Request,
    ) -> Outcome<ListResourceTemplatesResult> {
        let template = wire!({"uriTemplate": "test://template/{id}/data", "name": "data"});
        Ok(ListResourceTemplatesResult::with_all_items(vec![template]))
    }

    async fn read_resource(
        &self,
        ReadResourceRequestParams { uri, .. }: ReadResourceRequestParams,
        _: Request,
    ) -> Outcome<ReadResourceResponse> {
        let id = uri.strip_prefix("test://template/").and_then(|rest| rest.strip_suffix("/data"));
        let id = id.ok_or_else(|| {
            let message = "there is no such resource: see resources/list";
            ErrorData::resource_not_found(message, Some(json!({"uri": uri})))
        })?;
        let text = json!({"id": id}).to_string();
        let result: ReadResourceResult =
            wire!({"contents": [{"uri": uri, "mimeType": "application/json", "text": text}]});
        Ok(result.into())
    }

    // No resource here ever changes, so a subscription has nothing to remember.
    async fn subscribe(&self, _: SubscribeRequestParams, _: Request) -> Outcome<()> {
        Ok(())
    }

    async fn unsubscribe(&self, _: UnsubscribeRequestParams, _: Request) -> Outcome<()> {
        Ok(())
    }

    async fn set_level(&self, wanted: SetLevelRequestParams, _: Request) -> Outcome<()> {
        self.log_level.send_replace(wanted.level);
        Ok(())
    }

    async fn get_task(&self, task: GetTaskParams, _: Request) -> Outcome<GetTaskResult> {
        self.tasks.get_task(&task.task_id).map(GetTaskResult::new)
    }

    async fn update_task(&self, task: UpdateTaskParams, _: Request) -> Outcome<()> {
        self.tasks.update_task(&task.task_id, task.input_responses)
    }

    async fn cancel_task(&self, task: CancelTaskParams, _: Request) -> Outcome<()> {
        self.tasks.cancel_task(&task.task_id)
    }
}

fn without_arguments(name: &str, description: &str) -> Tool {
    let schema = json!({"type": "object", "properties": {}});
    wire!({"name": name, "description": description, "inputSchema": schema})
}

fn text(text: impl Into<String>) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(text)])
}

fn unknown(kind: &str, name: &str) -> ErrorData {
    ErrorData::invalid_params(format!("there is no {kind} {name:?}: see {kind}s/list"), None)
}
