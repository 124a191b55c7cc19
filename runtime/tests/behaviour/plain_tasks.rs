//! Plain tools that make tasks, and what that does to the listing of `task_status`.

use std::sync::Arc;

use failure_first::prelude::*;
use failure_first::rmcp::handler::server::router::tool::ToolRouter;
use failure_first::rmcp::{self, ServerHandler, tool_handler};
use failure_first::testing::{Client, Reply, check_boundaries};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::session::{Session, eventually, server};
use crate::tool;

/// Each body takes a permit before it ends.
struct Builds(Semaphore);

#[toolbox(plain, truncate(max_bytes = 512))]
impl Builds {
    /// Builds in the background.
    #[failure_first_tool(effect(additive), timeout(async, max_run = "1m"))]
    async fn start(&self) -> &'static str {
        self.0.acquire().await.unwrap().forget();
        "built \"a\"\n"
    }

    /// Builds, and goes on if that takes long.
    #[failure_first_tool(effect(additive), timeout(continue, after = "1ms", max_run = "1m"))]
    async fn build(&self) -> String {
        self.0.acquire().await.unwrap().forget();
        "x".repeat(2_000)
    }
}

const BUILT: &str = "complete: true\n\nbuilt \"a\"\n";

fn builds(permits: usize) -> Arc<Builds> {
    Arc::new(Builds(Semaphore::new(permits)))
}

tool!(with(plain) async fn quick() -> &'static str { "a" });

/// Counts in the background.
#[failure_first_tool(effect(read_only), timeout(async, max_run = "1m"), truncate(max_bytes = 512))]
async fn count() -> u8 {
    7
}

async fn result_of(session: &Session, tool: &str) -> Reply {
    let id = &session.ok(tool, json!({})).await["task_id"];
    session.call("task_status", json!({"task_id": id, "wait_seconds": 45})).await
}

#[tokio::test]
async fn the_handle_names_its_task_in_words_and_the_result_is_plain() {
    let builds = builds(0);
    let session = Session::of(Builds::tools(builds.clone())).await;
    let handle = session.call("start", json!({})).await;
    let id = handle.json()["task_id"].as_str().unwrap();
    let notice = format!(
        "There is no result yet. Call task_status with task_id \"{id}\" and wait_seconds 30."
    );
    assert_eq!(handle.text(), format!("complete: false\nThe work is still running. {notice}\n\n"));
    assert_eq!(session.ok("task_status", json!({"task_id": id})).await["status"], "working");

    builds.0.add_permits(1);
    let result = session.call("task_status", json!({"task_id": id, "wait_seconds": 45})).await;
    assert_eq!(result.text(), BUILT);
    assert_eq!(session.call("task_cancel", json!({"task_id": id})).await.text(), BUILT);
}

#[tokio::test]
async fn a_retry_is_told_on_the_notice_line_that_it_has_joined() {
    let builds = builds(0);
    let session = Session::of(Builds::tools(builds.clone())).await;
    assert_eq!(session.call("build", json!({})).await.code(), Some("TIMEOUT_STILL_RUNNING"));
    builds.0.add_permits(1);
    eventually(async || {
        let retry = session.call("build", json!({})).await;
        if !retry.is_error() {
            let notice = retry.text().lines().nth(1).unwrap();
            assert!(notice.starts_with("TRUNCATED:") && notice.contains("JOINED:"), "{notice}");
            assert!(retry.body().starts_with("xxx"));
        }
        !retry.is_error()
    })
    .await;
}

#[tokio::test]
async fn the_task_tools_lose_their_schema_for_good_when_a_plain_task_tool_is_added() {
    let server = server(tools![count, quick]);
    let handle = server.handle();
    let session = Session::with(server).await;
    let schemas = async || {
        let status = session.listed("task_status").await;
        let cancel = session.listed("task_cancel").await;
        [status, cancel].map(|listed| listed.get("outputSchema").is_some())
    };
    assert_eq!(schemas().await, [true, true]);

    handle.add_tools(Builds::tools(builds(1))).unwrap();
    session.read_promises().await;
    assert_eq!(schemas().await, [false, false]);
    assert_eq!(result_of(&session, "count").await.text(), r#"{"complete":true,"value":7}"#);

    let id = &session.ok("start", json!({})).await["task_id"];
    handle.remove_tool("start").unwrap();
    handle.remove_tool("build").unwrap();
    assert_eq!(schemas().await, [false, false]);
    let result = session.call("task_status", json!({"task_id": id, "wait_seconds": 45})).await;
    assert_eq!(result.text(), BUILT);
}

struct Existing {
    router: ToolRouter<Self>,
}

#[tool_handler(router = self.router)]
impl ServerHandler for Existing {}

#[tokio::test]
async fn a_router_serves_plain_tools_and_their_tasks() {
    let mut router = ToolRouter::new();
    Builds::tools(builds(1)).merge_into(&mut router).unwrap();
    let client =
        Client::connect(Server::new("old", "1").wrapping(Existing { router })).await.unwrap();
    let listed = client.tools().await;
    assert_eq!(listed.len(), 4);
    assert!(listed.iter().all(|tool| tool.output_schema.is_none()));

    let handle = client.call("start", json!({})).await;
    let wait = json!({"task_id": handle.json()["task_id"], "wait_seconds": 45});
    assert_eq!(client.call("task_status", wait).await.text(), BUILT);
}

/// Fails in the background.
#[failure_first_tool(
    effect(read_only),
    timeout(async, max_run = "1m"),
    truncate(max_bytes = 512),
    plain
)]
async fn broken(
    /// Not used.
    _flag: bool,
) -> Media {
    Media::image([], "image/png")
}

#[tokio::test]
async fn check_boundaries_follows_a_plain_handle_to_its_failure() {
    let error = check_boundaries(&server(tools![broken])).await.unwrap_err();
    assert!(error.to_string().contains("OUTPUT_INVALID"), "{error}");
}
