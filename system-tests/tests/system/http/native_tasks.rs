//! The protocol's tasks extension, for what the official suite does not ask of a declared tool.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use failure_first::{Access, ToolInfo};
use serde_json::{Value, json};

use super::shop::{Shop, Tally};
use crate::rig::Revision::{Modern, Older};
use crate::rig::{Client, Reply, eventually};

fn order(client: &Client, arguments: Value) -> Value {
    let Reply(created) = client.call("order", arguments);
    assert_eq!(created["resultType"], "task");
    assert_eq!(created["status"], "working");
    json!({"taskId": created["taskId"]})
}

fn poll(client: &Client, task: &Value, holds: impl Fn(&Value) -> bool) -> Value {
    eventually("the task", || Some(client.result_of("tasks/get", task.clone())).filter(&holds))
}

fn ended(client: &Client, task: &Value) -> Value {
    poll(client, task, |details| details["status"] != "working")
}

#[test]
fn a_task_shows_its_progress_and_then_the_reply_of_its_tool() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Modern).with_native_tasks();
    let task = order(&client, json!({"in_stock": true}));
    poll(&client, &task, |details| details["statusMessage"] == "waiting");
    shop.serve_one();
    let details = ended(&client, &task);
    assert_eq!(details["status"], "completed");
    assert_eq!(*Reply::of(details).data(), json!({"complete": true, "text": "served"}));
}

#[test]
fn a_failure_of_the_tool_completes_the_task() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Modern).with_native_tasks();
    let task = order(&client, json!({"in_stock": false}));
    shop.serve_one();
    let details = ended(&client, &task);
    assert_eq!(details["status"], "completed");
    assert_eq!(details["result"]["isError"], true);
    Reply::of(details).is("EXEC_NOT_FOUND");
}

#[test]
fn a_cancel_stops_the_body() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Modern).with_native_tasks();
    let task = order(&client, json!({}));
    shop.until(|tally| tally.started == 1);
    client.result_of("tasks/cancel", task.clone());
    assert_eq!(ended(&client, &task)["status"], "cancelled");
    assert_eq!(shop.tally(), Tally { started: 1, finished: 0, dropped: 1 });
}

#[test]
fn every_request_for_a_task_is_authorised() {
    let is_dismissed = Arc::new(AtomicBool::new(false));
    let seen = is_dismissed.clone();
    let policy = move |_: &_, _: &ToolInfo<'_>| {
        if seen.load(SeqCst) { Access::Hide } else { Access::Allow }
    };
    let shop = Shop::open(|server| server.with_policy(policy));
    let client = |name| shop.client(Modern).named(name).with_native_tasks();
    let mut task = order(&client("clerk"), json!({}));
    task["inputResponses"] = json!({});

    for (name, dismissed) in [("owner", false), ("clerk", true)] {
        is_dismissed.store(dismissed, SeqCst);
        for method in ["tasks/get", "tasks/update", "tasks/cancel"] {
            let answer = client(name).request(method, task.clone());
            assert_eq!(answer["error"]["code"], -32602, "{method} by {name}: {answer}");
        }
    }
    is_dismissed.store(false, SeqCst);
    shop.serve_one();
    assert_eq!(ended(&client("clerk"), &task)["status"], "completed");
}

#[test]
fn the_older_revision_gets_a_handle_even_if_it_declares_the_extension() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).declaring_tasks().connect();
    assert_eq!(client.call("order", json!({})).data()["status"], "working");
}
