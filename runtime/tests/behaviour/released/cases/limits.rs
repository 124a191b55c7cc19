//! Calls that are refused by a cap, a rate or a breaker.

use failure_first::prelude::*;
use serde_json::json;

use super::server;
use crate::released::client::Client;
use crate::released::recording::Recording;

pub struct Limits;

#[toolbox]
impl Limits {
    /// Never ends, and runs alone.
    #[failure_first_tool(
        effect(additive),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 512),
        max_running = 1
    )]
    async fn alone(
        /// Tells calls apart, so that they do not join.
        #[bounds(min = 1, max = 9)]
        number: u8,
    ) -> u8 {
        std::future::pending::<()>().await;
        number
    }

    /// Runs twice an hour.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512),
        rate(calls = 2, per = "1h")
    )]
    async fn rationed() {}

    /// Fails, and then pauses.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512),
        breaker(failures = 2, cooldown = "1h", hide)
    )]
    async fn brittle() -> Result<(), Failure> {
        Err(Failure::unavailable("the upstream is down", "Retry later."))
    }
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Limits::tools(Limits))).await;

    recording.case("a tool at its cap");
    client.call("alone", json!({"number": 1})).await;
    client.call("alone", json!({"number": 2})).await;
    recording.case("a tool at its rate");
    for _ in 0..3 {
        client.call("rationed", json!({})).await;
    }
    recording.case("a breaker that opens");
    for _ in 0..3 {
        client.call("brittle", json!({})).await;
    }
    recording.case("a tool that its breaker hides is not suggested");
    client.call("britle", json!({})).await;

    recording.case("a server at its cap");
    let small = server(Limits::tools(Limits)).with_max_running(1);
    let mut client = Client::new(recording, small).await;
    client.call("alone", json!({"number": 1})).await;
    client.call("rationed", json!({})).await;
    recording.case("a fault comes before the cap");
    client.call("rationed", json!({"number": 1})).await;
}
