//! One trace, from a client into a tool's body.

use serde_json::{Value, json};

use crate::rig::{Client, Revision, Server, Stage, eventually};

const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
const IN_META: &str = "b7ad6b7169203331";
const IN_HEADER: &str = "00f067aa0ba902b7";

fn traceparent(parent: &str) -> String {
    format!("00-{TRACE}-{parent}-01")
}

/// Waits for the span of this name to end.
#[track_caller]
fn span(stage: &Stage, name: &str) -> Value {
    eventually(name, || {
        let journal = stage.journal();
        let spans = journal.iter().filter_map(|line| line.strip_prefix("span "));
        let mut spans = spans.map(|span| serde_json::from_str::<Value>(span).unwrap());
        spans.find(|span| span["name"] == name)
    })
}

/// Makes the stage's only call, and gives its span, which that of the body is a child of.
#[track_caller]
fn call(stage: &Stage, client: &Client, meta: Value) -> Value {
    client.begin("tools/call", json!({"name": "traced", "_meta": meta})).reply().is("OK");
    let call = span(stage, "tools/call traced");
    let body = span(stage, "body");
    assert_eq!(body["parent"], call["id"]);
    assert_eq!(body["trace"], call["trace"]);
    call
}

fn with_headers(client: &Client) -> Client {
    client.with_header("traceparent", &traceparent(IN_HEADER)).with_header("tracestate", "a=1")
}

#[test]
fn on_stdio_the_parent_is_in_meta() {
    let stage = Stage::new();
    let server = stage.serve("--traces");
    let call = call(&stage, &server, json!({"traceparent": traceparent(IN_META)}));
    assert_eq!([&call["trace"], &call["parent"]], [TRACE, IN_META]);
    assert_eq!(call["attributes"]["network.transport"], "pipe");
}

#[test]
fn over_http_meta_comes_before_the_header_which_is_linked() {
    for revision in Revision::BOTH {
        let stage = Stage::new();
        let server = Server::on_http(stage.command("--http --traces"));
        let client = with_headers(&server.client(revision).connect());
        let call = call(&stage, &client, json!({"traceparent": traceparent(IN_META)}));
        assert_eq!([&call["trace"], &call["parent"]], [TRACE, IN_META]);
        assert_eq!(call["links"], json!([IN_HEADER]));
        assert_eq!(call["attributes"]["network.transport"], "tcp");

        // Without its seal, the id of a session does not let anyone into it.
        let sealed = client.headers.get("mcp-session-id");
        let unsealed = sealed.map(|id| id.rsplit_once('.').unwrap().0);
        assert_eq!(unsealed.is_some(), revision == Revision::Older);
        assert_eq!(call["attributes"]["mcp.session.id"].as_str(), unsealed);
    }
}

#[test]
fn over_http_the_header_stands_in_for_a_missing_or_malformed_parent() {
    for (revision, meta) in Revision::BOTH.into_iter().zip([json!({}), json!({"traceparent": "0"})])
    {
        let stage = Stage::new();
        let server = stage.serve_router("--traces");
        let call = call(&stage, &with_headers(&server.client(revision).connect()), meta);
        assert_eq!([&call["trace"], &call["parent"], &call["state"]], [TRACE, IN_HEADER, "a=1"]);
    }
}

#[test]
fn the_span_of_the_authors_middleware_comes_before_the_header() {
    for revision in Revision::BOTH {
        let stage = Stage::new();
        let server = stage.serve_router("--traces");
        let client = with_headers(&server.client(revision).connect()).with_header("x-span", "yes");
        let call = call(&stage, &client, json!({}));
        assert_eq!(call["parent"], span(&stage, "middleware")["id"]);
    }
}
