//! Which servers and callers have `read_result`, and what the tool list says.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use failure_first::Access;
use failure_first::prelude::*;
use failure_first::testing::check_boundaries;
use rmcp::handler::server::router::tool::ToolRouter;
use serde_json::json;

use super::{MAX_BYTES, follow, log, notice};
use crate::session::{Session, server};

struct Logs;

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = MAX_BYTES, store = 20_000))]
impl Logs {
    /// Gives a log.
    #[failure_first_tool(effect(read_only))]
    async fn kept(
        /// How long it is.
        #[bounds(min = 0, max = 500)]
        lines: usize,
    ) -> String {
        log(lines)
    }

    /// Gives a log, as a task.
    #[failure_first_tool(
        effect(additive),
        timeout(continue, after = "30s", max_run = "1m"),
        truncate(store = 30_000)
    )]
    async fn lasting() -> String {
        log(1_200)
    }

    /// Replies with more than its toolbox would keep.
    #[failure_first_tool(effect(read_only), truncate(max_bytes = 20_000))]
    async fn roomy() {}
}

crate::tool!(
    async fn unkept() -> String {
        log(1_000)
    }
);

#[tokio::test]
async fn a_server_without_store_has_no_trace_of_it() {
    let session = Session::of(tools![unkept]).await;
    assert_eq!(session.names().await, ["unkept"]);
    let listed = session.listed("unkept").await.to_string();
    assert!(!listed.contains("result") && !listed.contains("store"), "{listed}");
    assert!(!notice(&session.ok("unkept", json!({})).await).contains("kept"));
}

#[tokio::test]
async fn the_tool_list_says_what_each_tool_keeps() {
    let session = Session::of(Logs::tools(Logs)).await;
    for (tool, store) in
        [("kept", json!(20_000)), ("lasting", json!(30_000)), ("roomy", json!(null))]
    {
        let listed = session.listed(tool).await;
        assert_eq!(listed["_meta"]["failure-first/contract"]["truncate"]["store"], store);
        let result_id = &listed["outputSchema"]["properties"]["result_id"];
        assert_eq!(result_id.is_null(), store.is_null(), "{listed}");
    }
    let read_result = session.listed("read_result").await;
    assert_eq!(read_result["inputSchema"]["required"], json!(["result_id"]));
    assert_eq!(read_result["outputSchema"]["properties"]["text"]["type"], "string");
    assert_eq!(read_result["annotations"]["readOnlyHint"], true);
}

#[tokio::test]
async fn a_tool_that_passes_results_on_states_the_size_of_the_largest() {
    let limits = serde_json::from_value(json!({"tools": {
        "kept": {"max_bytes": 600}, "lasting": {"max_bytes": 700}, "roomy": {"max_bytes": 9_000},
    }}));
    let declared = server(Logs::tools(Logs));
    let lowered = server(Logs::tools(Logs)).with_limits(limits.unwrap());
    for (server, page, result) in [(declared, MAX_BYTES, 20_000), (lowered, 700, 9_000)] {
        let session = Session::with(server).await;
        for (tool, bytes) in
            [("read_result", page), ("task_status", result), ("task_cancel", result)]
        {
            let listed = session.listed(tool).await;
            let description = listed["description"].as_str().unwrap();
            assert!(description.contains(&format!("up to {bytes} bytes.")), "{description}");
        }
    }
}

#[tokio::test]
async fn a_task_that_ends_in_time_keeps_its_result() {
    let session = Session::of(Logs::tools(Logs)).await;
    let reply = session.ok("lasting", json!({})).await;
    let rest = follow(&session, notice(&reply)).await;
    assert_eq!(reply["text"].as_str().unwrap().to_owned() + &rest, log(1_200));
}

#[tokio::test]
async fn a_caller_who_has_lost_the_tool_has_lost_its_results() {
    let is_barred = Arc::new(AtomicBool::new(false));
    let seen_by_policy = is_barred.clone();
    let server = server(Logs::tools(Logs)).with_policy(move |_, tool| {
        if seen_by_policy.load(SeqCst) && tool.name() != "roomy" {
            Access::Hide
        } else {
            Access::Allow
        }
    });
    let session = Session::with(server).await;
    let id = &session.ok("kept", json!({"lines": 500})).await["result_id"];
    session.ok("read_result", json!({"result_id": id})).await;

    is_barred.store(true, SeqCst);
    assert_eq!(session.names().await, ["roomy"]);
    let unknown = session.call("read_result", json!({"result_id": "unknown"})).await;
    assert_eq!(unknown.code(), Some("EXEC_NOT_FOUND"));
    assert_eq!(session.call("read_result", json!({"result_id": id})).await.text(), unknown.text());
}

#[derive(Clone)]
struct Merged {
    tool_router: ToolRouter<Self>,
}

#[rmcp::tool_handler(router = self.tool_router)]
impl rmcp::ServerHandler for Merged {}

#[tokio::test]
async fn a_router_gets_read_result_with_the_tools() {
    let mut tool_router = ToolRouter::new();
    Logs::tools(Logs).merge_into(&mut tool_router).unwrap();
    let session =
        Session::with(Server::new("outer", "1.0.0").wrapping(Merged { tool_router })).await;
    let reply = session.ok("kept", json!({"lines": 500})).await;
    let rest = follow(&session, notice(&reply)).await;
    assert_eq!(reply["text"].as_str().unwrap().to_owned() + &rest, log(500));
}

#[tokio::test]
async fn the_boundaries_of_a_tool_that_keeps_can_be_checked() {
    assert!(check_boundaries(&server(Logs::tools(Logs))).await.unwrap() > 5);
}
