//! What an rmcp tool takes from its request, a tool of ours can take too.

use failure_first::prelude::*;
use rmcp::handler::server::common::{Extension, RequestId};
use rmcp::handler::server::tool::ToolName;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{EmptyObject, Extensions, RequestMetaObject};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use serde_json::json;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::session::Session;

#[derive(Default)]
struct Requests {
    may_end: Notify,
}

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = 1_000))]
impl Requests {
    /// Says what it was given.
    #[failure_first_tool(effect(read_only))]
    async fn inspect(
        request: RequestContext<RoleServer>,
        RequestId(id): RequestId,
        ToolName(name): ToolName,
        peer: Peer<RoleServer>,
        _meta: RequestMetaObject,
        _: &Extensions,
        _: Parameters<EmptyObject>,
    ) -> String {
        format!("{name} {} {}", id == request.id, peer.is_transport_closed())
    }

    /// Needs HTTP.
    #[failure_first_tool(effect(read_only))]
    async fn method(Extension(parts): Extension<http::request::Parts>) -> String {
        parts.method.to_string()
    }

    /// Blocks until it is stopped.
    #[failure_first_tool(effect(read_only), timeout(after = "50ms"))]
    fn block(token: CancellationToken) -> &'static str {
        futures::executor::block_on(token.cancelled());
        "a part"
    }

    /// Outlasts its reply.
    #[failure_first_tool(effect(read_only), timeout(async, max_run = "1m"))]
    async fn outlast(&self, request: RequestContext<RoleServer>) -> bool {
        self.may_end.notified().await;
        request.ct.is_cancelled()
    }
}

#[tokio::test]
async fn they_are_supplied_and_the_model_does_not_see_them() {
    let session = Session::of(Requests::tools(Requests::default())).await;
    assert_eq!(session.ok("inspect", json!({})).await["text"], "inspect true false");
    let schema = &session.listed("inspect").await["inputSchema"];
    assert_eq!(schema["properties"].as_object().unwrap().keys().collect::<Vec<_>>(), ["offset"]);
}

#[tokio::test]
async fn an_extension_that_the_request_lacks_is_no_fault_of_the_arguments() {
    let session = Session::of(Requests::tools(Requests::default())).await;
    let reply = session.call("method", json!({})).await;
    assert_eq!(reply.code(), Some("EXEC_DENIED"));
    assert!(reply.text().ends_with("The tool did not run."), "{}", reply.text());
}

#[tokio::test]
async fn the_token_is_cancelled_at_the_deadline_and_what_follows_is_no_success() {
    let session = Session::of(Requests::tools(Requests::default())).await;
    assert_eq!(session.call("block", json!({})).await.code(), Some("TIMEOUT_CANCELLED"));
}

#[tokio::test]
async fn the_token_of_a_task_is_not_cancelled_by_the_reply_that_names_the_task() {
    let requests = std::sync::Arc::new(Requests::default());
    let session = Session::of(Requests::tools(requests.clone())).await;
    let task_id = session.ok("outlast", json!({})).await["task_id"].clone();
    requests.may_end.notify_one();
    let reply = session.ok("task_status", json!({"task_id": task_id, "wait_seconds": 30})).await;
    assert_eq!(reply["value"], false, "{reply}");
}
