//! What an observer is told, and what it cannot break.

use failure_first::{Access, Caller};
use serde_json::json;

use crate::rig::{Telemetry, connect, send};
use crate::tools::server;

#[tokio::test]
async fn a_record_has_the_caller_and_the_sizes() {
    let _telemetry = Telemetry::start().await;
    let (client, records) = connect(server().with_caller(Caller::new("ada"))).await;
    let reply = client.call("count", json!({"up_to": 2})).await;

    let call = records.last();
    assert_eq!(records.lines(), ["count OK"]);
    assert_eq!(call.caller().id(), Some("ada"));
    assert!(call.argument_bytes().unwrap().abs_diff(r#"{"up_to":2}"#.len()) <= 2);
    assert_eq!(call.reply_bytes(), Some(reply.text().len()));
    assert_eq!(call.repaired().count() + call.refused().count(), 0);
}

#[tokio::test]
async fn a_page_that_is_not_the_last_and_an_error_without_all_its_details_are_cut() {
    let _telemetry = Telemetry::start().await;
    let (client, records) = connect(server()).await;
    for (tool, arguments, is_cut) in [
        ("count", json!({"up_to": 3}), false),
        ("count", json!({"up_to": 4}), true),
        ("count", json!({"up_to": 4, "offset": 3}), false),
        ("fail", json!({"bytes": 100}), false),
        ("fail", json!({"bytes": 5_000}), true),
    ] {
        client.call(tool, arguments.clone()).await;
        assert_eq!(records.last().is_cut(), is_cut, "{arguments}");
    }
}

#[tokio::test]
async fn calls_that_do_not_run_are_observed_too() {
    let _telemetry = Telemetry::start().await;
    let server = server().with_max_running(0).with_policy(|_, tool| match tool.name() {
        "fail" => Access::deny("it is not yours", "Ask."),
        "hang" => Access::Hide,
        _ => Access::Allow,
    });
    let (client, records) = connect(server).await;
    for name in ["fail", "hang", "spread", "made_up"] {
        _ = send(&client, json!({"name": name})).await;
    }
    let expected =
        ["fail EXEC_DENIED", "hang PROTOCOL_ERROR", "spread EXEC_BUSY", "- PROTOCOL_ERROR"];
    assert_eq!(records.lines(), expected);
    assert_eq!(records.last().reply_bytes(), None);
}

#[tokio::test]
async fn an_observer_that_panics_loses_neither_the_reply_nor_the_next_observer() {
    let _telemetry = Telemetry::start().await;
    let (client, records) = connect(server().with_observer(|_| panic!("observers panic"))).await;
    for _ in 0..2 {
        assert_eq!(client.call("count", json!({"up_to": 1})).await.json()["items"], json!([1]));
    }
    assert_eq!(records.lines(), ["count OK", "count OK"]);
}
