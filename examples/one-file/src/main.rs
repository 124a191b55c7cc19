//! A whole server, and five calls of it.
//!
//! `cargo run -p one-file` prints what a model would read for each call.
//! `cargo run -p one-file -- --serve` serves on stdio, for a client of your own.

use std::time::Duration;

use failure_first::prelude::*;
use failure_first::testing::Client;
use serde_json::{Value, json};

/// Each tea, with the milliseconds that it takes to brew.
const TEAS: [(&str, u64); 3] = [("assam", 40), ("pu-erh", 60_000), ("sencha", 10)];

/// Lists the teas.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1s"),
    truncate(max_items = 2, max_bytes = 1_000)
)]
async fn list_teas() -> Vec<&'static str> {
    TEAS.iter().map(|(name, _)| *name).collect()
}

/// Brews a pot of tea.
#[failure_first_tool(effect(additive), timeout(cancel, after = "1s"), truncate(max_bytes = 1_000))]
async fn brew(
    /// The name of the tea.
    #[bounds(min_len = 1, max_len = 20)]
    tea: &str,
    /// How many cups.
    #[bounds(min = 1, max = 6, default = 1)]
    cups: u8,
) -> Result<String, Failure> {
    let Some((_, milliseconds)) = TEAS.iter().find(|(name, _)| *name == tea) else {
        let cause = format!("there is no tea {tea:?}");
        return Err(Failure::not_found(cause, "Call `list_teas` for the names."));
    };
    tokio::time::sleep(Duration::from_millis(*milliseconds)).await;
    Ok(format!("The {tea} is ready. Cups: {cups}."))
}

fn server() -> Server {
    Server::new("teapot", "1.0.0").with_tools(tools![list_teas, brew])
}

/// A success, a bad argument, a failure, a timeout and a list that is cut.
fn calls() -> [(&'static str, Value); 5] {
    [
        ("brew", json!({"tea": "sencha", "cups": 2})),
        ("brew", json!({"tea": "sencha", "cups": 20})),
        ("brew", json!({"tea": "coffee"})),
        ("brew", json!({"tea": "pu-erh"})),
        ("list_teas", json!({})),
    ]
}

#[tokio::main]
async fn main() -> Result<(), failure_first::Error> {
    if std::env::args().any(|argument| argument == "--serve") {
        return server().serve_stdio().await;
    }
    let client = Client::connect(server()).await?;
    for (tool, arguments) in calls() {
        println!("> {tool} {arguments}");
        println!("{}\n", client.call(tool, arguments).await.text());
    }
    Ok(())
}

#[tokio::test]
async fn each_call_ends_in_its_own_way() {
    let client = Client::connect(server()).await.unwrap();
    let mut replies = Vec::new();
    for (tool, arguments) in calls() {
        replies.push(client.call(tool, arguments).await);
    }
    assert_eq!(replies[0].body(), "The sencha is ready. Cups: 2.");
    assert_eq!(replies[1].code(), Some("PARAM_OUT_OF_RANGE"));
    assert_eq!(replies[2].code(), Some("EXEC_NOT_FOUND"));
    assert_eq!(replies[3].code(), Some("TIMEOUT_CANCELLED"));
    assert_eq!(replies[4].json()["next_offset"], 2);
}
