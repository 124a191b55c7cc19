//! Task records as a release wrote them. A store outlives the server that filled it, and replicas
//! of two versions share one, so today's server must read such records and write their like.
//!
//! `records.json` has the hashes that version 0.1.0 left in a real Valkey, each with its call.
//! `replies.json` has what a server answers when it finds them. With `RECORD_REPLIES=1`, the replies
//! are rewritten and a new scenario gets its record, but no record changes. To improve a sentence
//! that is inside a record, rename that record: it is then still read, and a new one is captured.

mod files;
mod reading;
mod scenarios;
mod writing;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::rig::{Client, Server, Stage};

/// The fields of a task in the store.
type Hash = BTreeMap<String, String>;

/// A task, and the call that made it.
#[derive(Serialize, Deserialize)]
struct Record {
    tool: String,
    arguments: Value,
    hash: Hash,
}

fn task_key(id: &str) -> String {
    format!("failure-first:{{fixture}}:task:{id}")
}

/// A replica, and a client of it that is `owner`, as a record spells that.
fn serve(stage: &Stage, owner: &str, flags: &str) -> (Server, Client) {
    let flags = format!("--stored {flags}");
    let server = if owner == "local" {
        Server::on_stdio(stage.command(&flags))
    } else {
        stage.serve_router(&flags)
    };
    let client = match owner.strip_prefix("id:") {
        Some(name) => server.modern().named(name),
        None => server.modern(),
    };
    (server, client)
}
