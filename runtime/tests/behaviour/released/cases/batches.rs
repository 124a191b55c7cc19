//! `Batch`.

use failure_first::prelude::*;
use serde_json::json;

use super::{filler, server};
use crate::released::client::Client;
use crate::released::recording::Recording;

/// An item is named for its outcome. A number succeeds, with a text of that size.
fn outcome(item: &str) -> Result<String, Failure> {
    match item {
        "missing" => Err(Failure::not_found("there is no such item", "Check its name.")),
        "locked" => Err(Failure::unavailable("the item is locked", "Retry later.")),
        "broken" => Err(Failure::internal("for the log only")),
        "wordy" => Err(Failure::rejected(filler(300), filler(300))),
        "panic" => panic!("for the log only"),
        _ => match item.parse() {
            Ok(size) => Ok(filler(size)),
            Err(_) => Err(Failure::denied(format!("{item} is not yours"), "Ask its owner.")),
        },
    }
}

pub struct Batches;

#[toolbox]
impl Batches {
    /// Does each item.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_items = 4, max_bytes = 700)
    )]
    async fn each(
        /// The items.
        #[bounds(min_items = 0, max_items = 20, each(min_len = 1, max_len = 40))]
        items: Vec<String>,
        /// A token.
        #[bounds(min_len = 1, max_len = 40, secret)]
        token: Option<String>,
    ) -> Batch<String> {
        drop(token);
        Batch::run(items, async |item| outcome(&item)).await
    }

    /// Reads each item, as a text that can shrink.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 700)
    )]
    fn each_text(
        /// The items.
        #[bounds(min_items = 0, max_items = 20, each(min_len = 1, max_len = 40))]
        items: Vec<String>,
        _context: Context,
    ) -> Batch<Text> {
        Batch::run_blocking(items, |item| outcome(&item).map(Text::new)).hint("Read fewer.")
    }

    /// Leaves an item in each state.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 900)
    )]
    async fn unfinished() -> Batch<u8> {
        let batch = Batch::new(["untouched", "started", "failed", "done"]);
        batch.start(1);
        batch.fail(2, Failure::invalid("name", "it is taken", "Pick another."));
        batch.succeed(3, 7);
        batch
    }
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Batches::tools(Batches))).await;

    recording.case("no items");
    client.call("each", json!({"items": []})).await;
    recording.case("all succeed");
    client.call("each", json!({"items": ["1", "2"]})).await;
    recording.case("some fail");
    client.call("each", json!({"items": ["1", "missing", "broken", "2"]})).await;
    recording.case("an item in each state");
    client.call("unfinished", json!({})).await;
    recording.case("cut by max_items");
    client.call("each", json!({"items": ["1", "2", "3", "4", "5", "6"]})).await;
    recording.case("a result at the edges of the budget");
    let with_result = |size: usize| json!({"items": ["missing", "9", size.to_string()]});
    client.call_at_edges("each", 1..=800, with_result).await;
    recording.case("more failures than fit");
    let mut items = vec!["missing"; 12];
    items.push("1");
    client.call("each", json!({"items": items})).await;
    recording.case("a failure with long words");
    client.call("each", json!({"items": ["wordy", "1"]})).await;
    recording.case("texts that shrink, with a hint and a repair");
    client.call("each_text", json!({"items": r#"["5", "900", "900", "missing"]"#})).await;
    recording.case("more texts than fit");
    client.call("each_text", json!({"items": vec!["900"; 12]})).await;

    recording.case("all fail, and agree on a retry");
    client.call("each", json!({"items": ["locked", "locked"]})).await;
    recording.case("all fail in different ways, in a tool that writes and in one that reads");
    client.call("each", json!({"items": ["locked", "missing"]})).await;
    client.call("each_text", json!({"items": ["locked", "broken"]})).await;
    recording.case("all fail, and the account is cut");
    client.call("each", json!({"items": vec!["missing"; 12]})).await;
    recording.case("a panic midway");
    client.call("each", json!({"items": ["1", "panic", "2"]})).await;

    recording.case("a secret in a label, in a success and in a failure");
    client.call("each", json!({"items": ["1", "opensesame"], "token": "opensesame"})).await;
    client.call("each", json!({"items": ["opensesame"], "token": "opensesame"})).await;
}
