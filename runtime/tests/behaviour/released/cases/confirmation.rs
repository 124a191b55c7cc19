//! The question that a user is asked before a call, and what follows from the answer.

use failure_first::Access;
use failure_first::prelude::*;
use serde_json::{Value, json};

use super::plain::Plain;
use super::{filler, server};
use crate::released::client::{Client, call_params};
use crate::released::clock;
use crate::released::recording::Recording;

#[derive(ToolInput)]
#[expect(dead_code, reason = "only the user looks at it")]
struct Scope {
    /// The folder.
    #[bounds(min_len = 1, max_len = 900)]
    folder: String,
    /// Whether its folders go too.
    #[bounds(default = false)]
    deep: bool,
}

struct Eraser;

#[toolbox]
impl Eraser {
    /// Erases notes.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn erase(
        /// Which.
        #[bounds(min_items = 0, max_items = 50, each(min = 0, max = 99))]
        notes: Vec<u8>,
        /// Where.
        scope: Option<Scope>,
        /// A key.
        #[bounds(min_len = 1, max_len = 20, default = "opensesame", secret)]
        key: String,
    ) -> usize {
        drop((scope, key));
        notes.len()
    }
}

fn asking() -> Server {
    server(Eraser::tools(Eraser)).wrapping(Plain::default()).with_policy(|_, _| Access::Confirm)
}

/// A call of a tool of ours, and one of a wrapped tool.
fn calls() -> [(&'static str, Value); 2] {
    [
        ("erase", json!({"notes": [1, "2"], "scope": {"folder": "old\nnotes"}})),
        ("plain_wipe", json!({"disk": "sda", "options": {"passes": [1, 2]}})),
    ]
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, asking()).await;
    for (tool, arguments) in calls() {
        recording.case(&format!("{tool}: a client that cannot ask"));
        client.call(tool, arguments).await;
    }
    in_a_session(recording).await;
    without_a_session(recording).await;
}

async fn in_a_session(recording: &Recording) {
    let capabilities = json!({"elicitation": {}});
    let mut client = Client::with_capabilities(recording, asking(), capabilities).await;
    let mut ask = async |tool: &str, arguments: Value, action: &str| {
        let question = client.call(tool, arguments).await;
        client.answer(&question, json!({"action": action})).await;
        client.receive().await;
    };

    for (tool, arguments) in calls() {
        for action in ["accept", "decline"] {
            recording.case(&format!("{tool}: {action}, in a session"));
            ask(tool, arguments.clone(), action).await;
        }
    }
    recording.case("no arguments");
    ask("erase", json!({"notes": []}), "cancel").await;
    ask("plain_wipe", json!({}), "cancel").await;
    recording.case("a long argument");
    ask("erase", json!({"notes": [], "scope": {"folder": filler(600)}}), "cancel").await;
    recording.case("more arguments than are shown");
    ask("erase", json!({"notes": Vec::from_iter(0..45)}), "cancel").await;

    recording.case("a fault comes before the question");
    client.call("erase", json!({"notes": [100]})).await;
    recording.case("a user who does not answer");
    client.call("erase", json!({"notes": [1]})).await;
    clock::run_until(client.receive()).await;
}

async fn without_a_session(recording: &Recording) {
    let mut client = Client::modern(recording, asking(), json!({"elicitation": {}}));
    for (tool, arguments) in calls() {
        recording.case(&format!("{tool}: decline, accept and other arguments, without a session"));
        let question = client.call(tool, arguments.clone()).await;
        let mut params = call_params(tool, arguments);
        params["requestState"] = question["result"]["requestState"].clone();
        for action in ["decline", "accept"] {
            params["inputResponses"] = json!({"confirm": {"action": action}});
            client.request("tools/call", params.clone()).await;
        }
        params["arguments"] = json!({"notes": [9]});
        client.request("tools/call", params).await;
    }
}
