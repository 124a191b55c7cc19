//! Our tools beside those of an existing rmcp server.

use std::collections::BTreeSet;
use std::path::Path;

use failure_first::prelude::*;
use failure_first::testing::Reply;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::model::{
    CallToolRequestParams, CustomRequest, CustomResult, ErrorData, ListPromptsResult,
    PaginatedRequestParams, Prompt, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, tool_handler, tool_router};
use serde_json::json;

use crate::policy::{connect, revisions};
use crate::session::{Session, server};

struct Existing {
    router: ToolRouter<Self>,
}

#[tool_router]
impl Existing {
    fn new() -> Self {
        Self { router: Self::tool_router() }
    }

    #[rmcp::tool(description = "Looks.", annotations(read_only_hint = true))]
    fn look(&self) -> String {
        "seen".into()
    }

    #[rmcp::tool(description = "Crashes.")]
    fn crash(&self) -> String {
        panic!("plain tools panic too")
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Existing {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_prompts().build())
            .with_instructions("Look first.")
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(vec![Prompt::new("old", None::<String>, None)]))
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        Ok(CustomResult::new(json!({"heard": request.method})))
    }
}

/// Counts.
#[failure_first_tool(effect(read_only), timeout(async, max_run = "30s"), truncate(max_bytes = 512))]
async fn count(
    /** How far. */
    #[bounds(min = 1, max = 3)]
    to: u8,
) -> u8 {
    to
}

crate::tool!(
    async fn look() {}
);

#[tokio::test]
async fn a_wrapped_handler_keeps_working_beside_our_tools() {
    let server = server(tools![count]).wrapping(Existing::new());
    let handle = server.handle();
    let session = Session::with(server).await;
    let peer = session.client.peer();
    assert_eq!(session.names().await, ["count", "task_status", "task_cancel", "crash", "look"]);
    assert_eq!(session.client.call("look", json!({})).await.text(), "seen");
    assert_eq!(session.call("crash", json!({})).await.code(), Some("EXEC_INTERNAL"));
    assert_eq!(session.call("count", json!({"to": 4})).await.code(), Some("PARAM_OUT_OF_RANGE"));
    assert_eq!(peer.list_all_prompts().await.unwrap()[0].name, "old");
    assert_eq!(peer.peer_info().unwrap().instructions.as_deref(), Some("Look first."));
    let answer = peer.send_request(CustomRequest::new("own/method", None).into()).await.unwrap();
    assert_eq!(json!(answer)["heard"], "own/method");

    handle.disable_tool("look", Failure::denied("it is dark", "Wait for dawn.")).unwrap();
    assert!(!session.names().await.contains(&"look".to_owned()));
    assert_eq!(session.call("look", json!({})).await.code(), Some("EXEC_DENIED"));
}

#[tokio::test]
async fn the_policy_covers_plain_tools_by_their_annotations() {
    let session = Session::with(server(tools![]).wrapping(Existing::new()).read_only()).await;
    assert_eq!(session.names().await, ["look"]);
    assert_eq!(session.client.call("look", json!({})).await.text(), "seen");
    assert_eq!(session.call("crash", json!({})).await.code(), Some("EXEC_DENIED"));
}

#[tokio::test]
async fn tools_merged_into_a_router_keep_their_contract_and_their_tasks() {
    for lifecycle in revisions() {
        let mut existing = Existing::new();
        tools![count].prefixed("new").merge_into(&mut existing.router).unwrap();
        let client = connect(existing, (), lifecycle).await;
        let call = async |name: &'static str, arguments: serde_json::Value| {
            let request = CallToolRequestParams::new(name)
                .with_arguments(arguments.as_object().unwrap().clone());
            Reply::from(client.call_tool(request).await.unwrap())
        };
        assert_eq!(client.list_all_tools().await.unwrap().len(), 5);
        assert_eq!(call("new_count", json!({"to": 4})).await.code(), Some("PARAM_OUT_OF_RANGE"));
        let task = call("new_count", json!({"to": 3})).await.json()["task_id"].clone();
        assert_eq!(
            call("task_status", json!({"task_id": task, "wait_seconds": 30})).await.json()["value"],
            3
        );
    }
}

#[test]
fn a_name_that_the_existing_server_has_is_an_error_either_way() {
    let mut existing = Existing::new();
    let merged = tools![count, look].merge_into(&mut existing.router);
    assert!(!existing.router.has_route("count"));
    for outcome in [merged, server(tools![look]).wrapping(existing).check()] {
        assert!(outcome.unwrap_err().to_string().starts_with("duplicate tool name `look`"));
    }
}

/// rmcp adds methods in minor releases, and one that is not passed on silently does its default.
#[test]
fn every_method_of_rmcps_handler_is_passed_on() {
    fn methods(source: &str) -> BTreeSet<&str> {
        let calls = source.split('(').filter_map(|before| before.rsplit([' ', '\n']).next());
        calls.filter(|name| !name.is_empty()).collect()
    }
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    let metadata = ["metadata", "--format-version", "1", "--filter-platform", "host-tuple"];
    let cargo = std::process::Command::new(env!("CARGO"))
        .args(metadata)
        .current_dir(manifest)
        .output()
        .unwrap();
    let metadata: serde_json::Value =
        serde_json::from_slice(&cargo.stdout).expect("cargo metadata");
    let rmcp = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "rmcp")
        .unwrap();
    let theirs =
        Path::new(rmcp["manifest_path"].as_str().unwrap()).with_file_name("src/handler/server.rs");
    let theirs = std::fs::read_to_string(theirs).unwrap();

    let declared = theirs
        .split("macro_rules! server_handler_methods")
        .nth(1)
        .unwrap()
        .split("pub trait")
        .next()
        .unwrap();
    let declared: BTreeSet<_> = declared
        .lines()
        .filter_map(|line| line.trim().strip_prefix("fn ")?.split('(').next())
        .collect();
    let ours = std::fs::read_to_string(manifest.join("src/mcp/wrapped.rs")).unwrap();
    assert!(declared.len() > 25, "{declared:?}");
    // That one is no request: the default `initialize` calls it on the handler itself.
    assert_eq!(declared.difference(&methods(&ours)).collect::<Vec<_>>(), [&"negotiate_initialize"]);
}
