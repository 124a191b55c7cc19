//! Which tools of a server are in its snapshot.

use failure_first::Access;
use failure_first::prelude::*;
use failure_first::testing::Client;
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use serde_json::json;

use super::changes;
use crate::contract::Snapshot;
use crate::contract::assert::snapshot_of;

/// Finds a name.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_bytes = 900, store = 9_000)
)]
async fn find(
    /// The name.
    #[bounds(min_len = 1, max_len = 5_000, default = "a")]
    name: String,
) -> String {
    name
}

/// Deploys.
#[failure_first_tool(
    effect(destructive),
    timeout(async, max_run = "1h"),
    truncate(max_bytes = 512)
)]
async fn deploy() {}

struct Legacy;

#[tool_router]
impl Legacy {
    #[tool(description = "Greets.")]
    fn greet(&self) -> String {
        "hello".to_owned()
    }
}

#[tool_handler]
impl ServerHandler for Legacy {}

fn server() -> Server {
    Server::new("test", "1.0.0").with_tools(tools![find, deploy])
}

async fn live(server: Server) -> Snapshot {
    let client = Client::connect_stateless(server.clone()).await.unwrap();
    let tools: Vec<_> = client.tools().await.iter().map(|tool| json!(tool)).collect();
    Snapshot::from_listing(&tools, server.get_info().instructions.as_deref())
}

#[tokio::test]
async fn the_file_of_a_server_equals_its_live_listing_with_wrapped_and_built_in_tools() {
    let server = server().wrapping(Legacy).with_instructions("Be brief.");
    let snapshot = snapshot_of(&server).await.unwrap();
    let names = Vec::from_iter(snapshot.tools.keys());
    assert_eq!(names, ["deploy", "find", "greet", "read_result", "task_cancel", "task_status"]);
    assert_eq!(snapshot.instructions.as_deref(), Some("Be brief."));
    assert_eq!(changes(&snapshot, &live(server).await), [""; 0]);
}

#[tokio::test]
async fn what_a_caller_is_not_shown_is_in_the_file_all_the_same() {
    let expected = snapshot_of(&server()).await.unwrap().to_text();
    for variant in [
        server().read_only(),
        server().with_policy(|_, _| Access::Hide),
        server().without_bound_keywords().without_contract_meta(),
        Server::new("test", "2.0.0").with_tools(tools![deploy, find]),
    ] {
        assert_eq!(snapshot_of(&variant).await.unwrap().to_text(), expected);
    }
}

#[tokio::test]
async fn a_group_on_demand_is_in_the_file_with_its_purpose() {
    let server = Server::new("test", "1").with_tools(tools![deploy].on_demand("ops", "Releases"));
    let text = snapshot_of(&server).await.unwrap().to_text();
    assert!(text.contains("[tools.deploy]") && text.contains("ops: Releases."), "{text}");
}

#[tokio::test]
async fn limits_are_read_from_the_words_of_a_live_server_that_lists_no_others() {
    let bare = || server().without_bound_keywords().without_contract_meta();
    let limits = serde_json::from_value(json!({"tools": {"find": {"after": "5s"}}})).unwrap();
    let old = live(bare()).await;
    assert!(old.to_text().contains("name.maxLength = 5000"));
    assert_eq!(
        changes(&old, &live(bare().with_limits(limits)).await),
        ["behaviour tool: timeout.after_ms changed from 2000 to 5000"]
    );
}

#[tokio::test]
async fn a_size_that_the_built_in_tools_repeat_is_behaviour_there_too() {
    let figures = json!({"find": {"max_bytes": 2_000}, "deploy": {"max_bytes": 60_000}});
    let limits = serde_json::from_value(json!({"tools": figures})).unwrap();
    let old = snapshot_of(&server()).await.unwrap();
    let changed = changes(&old, &snapshot_of(&server().with_limits(limits)).await.unwrap());
    assert_eq!(changed.len(), 5, "{changed:?}");
    assert!(changed.iter().all(|it| it.starts_with("behaviour tool: truncate.max_bytes")));
}
