//! The span of a call: what it says, and what runs in it.

use std::time::Duration;

use failure_first::testing::Client;
use opentelemetry::trace::{SpanKind, Status};
use rmcp::model::{CallToolRequest, CallToolRequestParams};
use rmcp::service::PeerRequestOptions;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::rig::{Telemetry, attribute, connect, event, send};
use crate::tools::server;

#[tokio::test]
async fn a_call_has_a_span_with_the_names_of_the_conventions() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    client.call("count", json!({"up_to": 2})).await;

    let span = telemetry.span("tools/call count").await;
    assert_eq!(span.span_kind, SpanKind::Server);
    assert_eq!(span.status, Status::Unset);
    for (name, expected) in [
        ("mcp.method.name", Some("tools/call")),
        ("gen_ai.operation.name", Some("execute_tool")),
        ("gen_ai.tool.name", Some("count")),
        ("jsonrpc.request.id", Some("1")),
        ("mcp.protocol.version", Some("2025-11-25")),
        ("failure_first.code", Some("OK")),
        ("failure_first.cut", None),
        ("error.type", None),
        ("network.transport", None),
    ] {
        assert_eq!(attribute(&span, name).as_deref(), expected, "{name}");
    }
}

#[tokio::test]
async fn the_body_and_what_it_spawns_run_in_the_span() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect_stateless(server()).await.unwrap();
    client.call("spread", json!({})).await;

    let call = telemetry.span("tools/call spread").await;
    assert_eq!(attribute(&call, "mcp.protocol.version").unwrap(), "2026-07-28");
    for name in ["in the body", "in a task", "on a thread", "after an await"] {
        let span = telemetry.span(name).await;
        assert_eq!(span.parent_span_id, call.span_context.span_id(), "{name}");
    }
}

#[tokio::test]
async fn the_span_and_the_log_say_what_was_cut_repaired_or_refused() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    client.call("count", json!({"upTo": 9})).await;
    client.call("count", json!({"up_to": 10, "limit": 0, "colour": 1})).await;

    let spans = telemetry.spans_named("tools/call count", 2).await;
    assert_eq!(attribute(&spans[0], "failure_first.cut").unwrap(), "true");
    assert_eq!(attribute(&spans[0], "failure_first.repaired").unwrap(), "up_to");
    assert_eq!(spans[0].status, Status::Unset);
    let logged = event(&spans[0], "call");
    assert_eq!([&logged["code"], &logged["cut"]], ["OK", "true"]);

    assert_eq!(attribute(&spans[1], "failure_first.refused").unwrap(), "limit,up_to");
    assert_eq!(attribute(&spans[1], "error.type").unwrap(), "tool_error");
    assert_eq!(spans[1].status, Status::error(""));
    assert_eq!(event(&spans[1], "call")["cut"], "false");
}

#[tokio::test]
async fn the_span_of_an_unknown_tool_does_not_have_the_name_that_was_sent() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    send(&client, json!({"name": "made_up"})).await.unwrap_err();

    let span = telemetry.span("tools/call").await;
    assert_eq!(attribute(&span, "failure_first.code").unwrap(), "PROTOCOL_ERROR");
    assert_eq!(attribute(&span, "error.type").unwrap(), "-32602");
    assert_eq!(attribute(&span, "rpc.response.status_code").unwrap(), "-32602");
    assert!(!format!("{span:?}").contains("made_up"), "{span:?}");
}

#[tokio::test]
async fn a_cancelled_call_is_reported_once() {
    let telemetry = Telemetry::start().await;
    let (client, records) = connect(server()).await;
    let request = CallToolRequest::new(CallToolRequestParams::new("hang"));
    let options = PeerRequestOptions::no_options();
    let sent = client.peer().send_cancellable_request(request.into(), options).await.unwrap();
    telemetry.span("hanging").await;
    sent.cancel(None).await.unwrap();

    let span = telemetry.span("tools/call hang").await;
    // On a loaded machine, the stop can take longer than the call waits for it.
    let code = attribute(&span, "failure_first.work.code");
    assert_eq!(code.or(attribute(&span, "failure_first.code")).unwrap(), "TASK_CANCELLED");
    assert_eq!(records.all().len(), 1);
    assert!(records.last().duration() > Duration::ZERO);
}

#[tokio::test]
async fn a_long_request_id_is_cut() {
    let telemetry = Telemetry::start().await;
    let (ours, theirs) = tokio::io::duplex(64 * 1024);
    let mut ours = BufReader::new(ours);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({"name": "count", "arguments": {"up_to": 1}, "_meta": meta});
    let id = "i".repeat(5_000);
    let request = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
    ours.write_all(format!("{request}\n").as_bytes()).await.unwrap();
    let _service = rmcp::serve_server(server(), theirs).await.unwrap();
    ours.read_line(&mut String::new()).await.unwrap();

    let span = telemetry.span("tools/call count").await;
    assert_eq!(attribute(&span, "jsonrpc.request.id").unwrap(), format!("{}...", &id[..125]));
}
