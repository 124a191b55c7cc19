//! Nothing that a caller put in the arguments is exported, or given to an observer.

use std::collections::BTreeMap;

use failure_first::prelude::*;
use serde_json::json;

use crate::rig::{Telemetry, connect, until};

/// Quotes all of its arguments, in the way that it is asked to.
#[failure_first_tool(
    effect(read_only),
    timeout(continue, after = "45s", max_run = "10m"),
    truncate(max_bytes = 2_000)
)]
async fn quote(
    /// The way.
    #[bounds(min = 0, max = 4)]
    way: u8,
    /// A secret.
    #[bounds(min_len = 1, max_len = 20, secret)]
    token: String,
    /// No secret.
    #[bounds(
        min_items = 0,
        max_items = 2,
        keys(min_len = 1, max_len = 20),
        each(min_len = 1, max_len = 20)
    )]
    notes: BTreeMap<String, String>,
) -> Result<String, Failure> {
    let all = format!("{token} {notes:?}");
    match way {
        0 => Ok(all),
        1 => Err(Failure::rejected(&all, &all).with_details(&all)),
        2 => Err(Failure::invalid(&all, &all, &all)),
        3 => Err(Failure::internal(all)),
        _ => panic!("{all}"),
    }
}

#[tokio::test]
async fn no_secret_value_or_key_is_in_a_span_a_metric_or_a_record() {
    let telemetry = Telemetry::start().await;
    let (client, records) = connect(Server::new("test", "1").with_tools(tools![quote])).await;
    let notes = json!({"planted_key": "planted_value"});
    let long = "planted".repeat(9);
    let mut calls: Vec<_> =
        (0..=4).map(|way| json!({"way": way, "token": "planted_token", "notes": notes})).collect();
    calls.extend([
        json!({"planted_wrapper": {"way": "0", "token": "planted", "notes": notes.to_string()}}),
        json!({"way": "planted", "token": long, "notes": {&long: long}, "planted_name": 1}),
    ]);
    for arguments in &calls {
        let reply = client.call("quote", arguments.clone()).await;
        assert!(reply.text().contains("planted") || reply.code() == Some("EXEC_INTERNAL"));
    }
    telemetry.spans_named("tools/call quote", calls.len()).await;
    // rmcp's span of the session ends with it, and has any event that was in no other.
    let sessions = || telemetry.spans().iter().filter(|span| span.name == "serve_inner").count();
    let ended_before = sessions();
    drop(client);
    until("the session to end", || sessions() >= ended_before + 2).await;

    for recorded in [
        format!("{:?}", telemetry.spans()),
        format!("{:?}", telemetry.collect()),
        format!("{:?}", records.all()),
    ] {
        assert!(recorded.contains("notes.*") && recorded.contains("quote"), "{recorded}");
        assert!(!recorded.contains("planted"), "{recorded}");
    }
}
