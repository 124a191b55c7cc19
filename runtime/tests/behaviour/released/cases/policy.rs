//! Tools that are denied, hidden or unknown, and tools that are wrapped or merged.

use failure_first::prelude::*;
use failure_first::{Access, Effect};
use serde_json::json;

use super::plain::Plain;
use super::server;
use crate::released::client::Client;
use crate::released::recording::Recording;

struct Notes;

#[toolbox]
impl Notes {
    /// Reads the notes.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn read_notes() {}

    /// Adds a note.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn add_note() {}

    /// Erases the notes.
    #[failure_first_tool(
        effect(destructive),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn erase_notes() {}
}

fn notes() -> Server {
    server(Notes::tools(Notes))
}

fn guarded(server: Server) -> Server {
    server.with_policy(|_, tool| match tool.effect() {
        Effect::ReadOnly => Access::Allow,
        Effect::Additive => Access::deny("the notebook is full", "Erase a note first."),
        _ => Access::Hide,
    })
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, guarded(notes())).await;
    recording.case("the list under a policy");
    client.request("tools/list", json!({})).await;
    recording.case("a denied tool, whose arguments are not looked at");
    client.call("add_note", json!({"unknown": 1})).await;
    recording.case("a hidden tool");
    client.call("erase_notes", json!({})).await;
    recording.case("an unknown tool, near a name and far from any");
    client.call("read_note", json!({})).await;
    client.call("launch\nrockets", json!({})).await;

    recording.case("a read-only server");
    let mut client = Client::new(recording, notes().wrapping(Plain::default()).read_only()).await;
    client.call("add_note", json!({})).await;
    client.call("plain_wipe", json!({})).await;

    recording.case("a policy that panics");
    let panicking = notes().with_policy(|_, _| panic!("for the log only"));
    let mut client = Client::new(recording, panicking).await;
    client.call("read_notes", json!({})).await;
    client.request("tools/list", json!({})).await;

    let mut client = Client::new(recording, notes().wrapping(Plain::default())).await;
    for tool in ["plain_health", "plain_failure", "plain_error", "plain_panic", "plain_unknown"] {
        recording.case(&format!("wrapped: {tool}"));
        client.call(tool, json!({})).await;
    }

    recording.case("wrapped tools under a policy: listed, allowed, hidden and unknown");
    let mut client = Client::new(recording, guarded(notes().wrapping(Plain::default()))).await;
    client.request("tools/list", json!({})).await;
    for tool in ["plain_health", "plain_wipe", "plain_unknown"] {
        client.call(tool, json!({})).await;
    }

    recording.case("merged into a router: a success, a fault, a denial and a hidden tool");
    let mut plain = Plain::default();
    guarded(notes()).merge_into(&mut plain.router).unwrap();
    let mut client = Client::new(recording, plain).await;
    client.call("read_notes", json!({})).await;
    client.call("read_notes", json!({"unknown": 1})).await;
    client.call("add_note", json!({})).await;
    client.call("erase_notes", json!({})).await;
}
