//! The metrics: their names, units and labels.

use failure_first::testing::Client;
use serde_json::json;

use crate::rig::{Telemetry, send, series};
use crate::tools::server;

#[tokio::test]
async fn calls_are_counted_by_tool_code_and_field() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    for up_to in [json!(1), json!("2"), json!("9"), json!(10)] {
        client.call("count", json!({"up_to": up_to})).await;
    }
    client.call("count", json!({"up_to": 10, "colour": 1, "shade": 2})).await;

    let calls = ["OK count = 3", "PARAM_OUT_OF_RANGE count = 1", "PARAM_UNKNOWN count = 1"];
    assert_eq!(telemetry.series("failure_first.calls"), calls);
    assert_eq!(telemetry.series("failure_first.cuts"), ["count = 1"]);
    assert_eq!(telemetry.series("failure_first.repairs"), ["up_to count = 2"]);
    let faults = ["PARAM_OUT_OF_RANGE up_to count = 2", "PARAM_UNKNOWN count = 1"];
    assert_eq!(telemetry.series("failure_first.faults"), faults);
    assert_eq!(telemetry.series("failure_first.reply.size"), ["count = 5"]);
    let durations = [
        "execute_tool count tools/call 2025-11-25 = 3",
        "tool_error execute_tool count tools/call 2025-11-25 = 2",
    ];
    assert_eq!(telemetry.series("mcp.server.operation.duration"), durations);
}

#[tokio::test]
async fn the_units_and_the_names_of_the_labels_are_those_of_the_manual() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    client.call("count", json!({"up_to": "9"})).await;
    client.call("count", json!({})).await;

    let manual = include_str!("../../../docs/telemetry.md");
    let others = ["calls", "cuts", "repairs", "faults", "reply.size"];
    let others = others.map(|name| format!("failure_first.{name}"));
    for name in others.iter().map(String::as_str).chain(["mcp.server.operation.duration"]) {
        let row = manual.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).unwrap();
        let read = telemetry.with_metric(name, |metric| (metric.unit().to_owned(), series(metric)));
        let (unit, series) = read.unwrap();
        assert!(!series.is_empty());
        for word in series.iter().flat_map(|(labels, _)| labels.keys()).chain([&unit]) {
            assert!(row.contains(&format!("`{word}`")), "{word} is not in {row}");
        }
    }
}

#[tokio::test]
async fn names_that_a_caller_makes_up_add_no_series() {
    let telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    for number in 0..20 {
        let name = format!("made_up_{number}");
        send(&client, json!({"name": name})).await.unwrap_err();
        client.call("count", json!({"up_to": 1, name: 1})).await;
    }
    let calls = ["PARAM_UNKNOWN count = 20", "PROTOCOL_ERROR = 20"];
    assert_eq!(telemetry.series("failure_first.calls"), calls);
    assert_eq!(telemetry.series("failure_first.faults"), ["PARAM_UNKNOWN count = 20"]);
    assert!(!format!("{:?}", telemetry.collect()).contains("made_up"));
}

#[tokio::test]
async fn a_provider_that_is_installed_while_the_server_runs_gets_the_calls_from_then_on() {
    let mut telemetry = Telemetry::start().await;
    let client = Client::connect(server()).await.unwrap();
    client.call("count", json!({"up_to": 1})).await;
    telemetry.replace_meter_provider();
    client.call("spread", json!({})).await;
    assert_eq!(telemetry.series("failure_first.calls"), ["OK spread = 1"]);
}
