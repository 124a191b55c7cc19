//! Which trace a call belongs to. No test sets a global propagator.

use failure_first::testing::Client;
use opentelemetry::trace::SpanId;
use serde_json::{Value, json};

use crate::rig::{PARENT, TRACE, Telemetry, call_traced, send};
use crate::tools::server;

async fn call_with(client: &Client, meta: Value) {
    let params = json!({"name": "count", "arguments": {"up_to": 1}, "_meta": meta});
    assert!(!send(client, params).await.unwrap().is_error());
}

#[tokio::test]
async fn the_trace_of_the_client_runs_into_the_body() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    call_traced(&client, "spread", json!({})).await;

    let call = telemetry.span("tools/call spread").await;
    assert_eq!(call.parent_span_id.to_string(), PARENT);
    assert!(call.parent_span_is_remote);
    assert_eq!(telemetry.span("in the body").await.span_context.trace_id().to_string(), TRACE);
}

#[tokio::test]
async fn a_good_tracestate_is_passed_on_and_a_bad_one_costs_only_itself() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    let long = format!("a={0},b={0},c={0}", "x".repeat(200));
    // The version is a later one, which may have more parts.
    let parent = format!("01-{TRACE}-{PARENT}-01-more");
    for state in [json!("a=1, b=2"), json!("no pair"), json!(long), json!(7)] {
        call_with(&client, json!({"traceparent": parent, "tracestate": state})).await;
    }
    let spans = telemetry.spans_named("tools/call count", 4).await;
    let states: Vec<_> = spans.iter().map(|it| it.span_context.trace_state().header()).collect();
    assert_eq!(states, ["a=1,b=2", "", "", ""]);
    assert!(spans.iter().all(|span| span.parent_span_id.to_string() == PARENT));
}

#[tokio::test]
async fn without_a_good_traceparent_each_call_starts_a_trace() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    let malformed = [
        json!(null),
        json!(7),
        json!(""),
        json!(format!("00-{TRACE}-{PARENT}")),
        json!(format!("00-{TRACE}-{PARENT}-01-more")),
        json!(format!("ff-{TRACE}-{PARENT}-01")),
        json!(format!("00-{}-{PARENT}-01", TRACE.to_uppercase())),
        json!(format!("00-{}-{PARENT}-01", &TRACE[1..])),
        json!(format!("00-{}-{PARENT}-01", "0".repeat(32))),
        json!(format!("00-{TRACE}-{}-01", "0".repeat(16))),
        json!(format!("00-{TRACE}-{PARENT}-é")),
    ];
    for parent in &malformed {
        call_with(&client, json!({"traceparent": parent})).await;
    }
    let spans = telemetry.spans_named("tools/call count", malformed.len()).await;
    for (span, parent) in spans.iter().zip(malformed) {
        assert_eq!(span.parent_span_id, SpanId::INVALID, "{parent}");
    }
}

#[tokio::test]
async fn a_call_that_the_client_does_not_sample_is_counted_and_not_exported() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    call_with(&client, json!({"traceparent": format!("00-{TRACE}-{PARENT}-00")})).await;
    call_with(&client, json!({})).await;

    assert_eq!(telemetry.span("tools/call count").await.parent_span_id, SpanId::INVALID);
    assert_eq!(telemetry.series("failure_first.calls"), ["OK count = 2"]);
}
