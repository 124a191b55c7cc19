//! The tools of a wrapped handler.

use failure_first::Server;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode, ErrorData,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Map, json};

use crate::rig::{TRACE, Telemetry, attribute, call_traced, connect, send};

/// It has `look` in `get_tool` and `listed` in its list, and answers a call of any name.
struct Proxy;

impl ServerHandler for Proxy {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        (name == "look").then(|| Tool::new("look", "Looks.", Map::new()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(vec![Tool::new("listed", "Fails.", Map::new())]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        drop(tracing::info_span!("in the handler"));
        match &*request.name {
            "listed" => Ok(CallToolResult::error(vec![ContentBlock::text("no")]).into()),
            "odd" => Err(ErrorData::new(ErrorCode(12_345), "odd", None)),
            _ => Ok(CallToolResult::success(vec![ContentBlock::text("seen")]).into()),
        }
    }
}

#[tokio::test]
async fn a_wrapped_tool_runs_in_the_span_of_its_call() {
    let telemetry = Telemetry::start().await;
    let (client, records) = connect(Server::new("test", "1").wrapping(Proxy)).await;
    call_traced(&client, "look", json!({})).await;

    let call = telemetry.span("tools/call look").await;
    assert_eq!(call.span_context.trace_id().to_string(), TRACE);
    assert_eq!(telemetry.span("in the handler").await.parent_span_id, call.span_context.span_id());
    assert_eq!(records.last().reply_bytes(), Some("seen".len()));
}

#[tokio::test]
async fn only_a_name_that_the_handler_has_given_is_a_label() {
    let telemetry = Telemetry::start().await;
    let (client, records) = connect(Server::new("test", "1").wrapping(Proxy)).await;
    client.tools().await;
    for name in ["look", "listed", "made_up", "odd"] {
        _ = send(&client, json!({"name": name})).await;
    }
    assert_eq!(records.lines(), ["look OK", "listed TOOL_ERROR", "- OK", "- PROTOCOL_ERROR"]);
    let nameless = telemetry.spans_named("tools/call", 2).await;
    assert_eq!(attribute(&nameless[1], "error.type").unwrap(), "_OTHER");
    assert_eq!(attribute(&nameless[1], "rpc.response.status_code").unwrap(), "12345");
}
