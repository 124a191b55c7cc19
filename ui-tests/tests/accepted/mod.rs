//! Declarations that must compile without a warning, and what they then do.

mod attributes;
mod constants;
mod crates;
mod failures;
mod macro_made;
mod names;
mod parameters;
mod patterns;
mod toolboxes;

use failure_first::testing::{Client, Reply};
use failure_first::{Server, ToolSet};
use serde_json::Value;

async fn connect(tools: ToolSet) -> Client {
    Client::connect(Server::new("accepted", "0").with_tools(tools)).await.unwrap()
}

/// Calls the first tool of the set.
async fn call(tools: ToolSet, arguments: Value) -> Reply {
    let name = tools.names().next().unwrap().to_owned();
    connect(tools).await.call(&name, arguments).await
}

/// The `value` or the `text` that a call succeeds with.
async fn answer(tools: ToolSet, arguments: Value) -> Value {
    let reply = call(tools, arguments).await;
    assert!(!reply.is_error(), "{}", reply.text());
    reply.json().get("value").unwrap_or(&reply.json()["text"]).clone()
}

/// The fields that a call is refused for, as out of range.
async fn out_of_range(tools: ToolSet, arguments: Value) -> Vec<Value> {
    let reply = call(tools, arguments).await;
    let faults = reply.failure()["faults"].as_array().expect("a refusal");
    assert!(faults.iter().all(|it| it["code"] == "PARAM_OUT_OF_RANGE"), "{}", reply.text());
    faults.iter().map(|fault| fault["field"].clone()).collect()
}
