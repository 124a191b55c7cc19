//! The protocol's tasks extension, for what the official suite does not ask of a declared tool.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use failure_first::Access;
use serde_json::{Value, json};

use crate::client::{Client, MODERN, OLDER, code, data};
use crate::shop::Shop;
use crate::soon;

async fn order(client: &Client, arguments: Value) -> Value {
    let created = client.call("order", arguments).await;
    assert_eq!((&created["resultType"], &created["status"]), (&json!("task"), &json!("working")));
    json!({"taskId": created["taskId"]})
}

async fn poll(client: &Client, task: &Value, until: impl Fn(&Value) -> bool) -> Value {
    soon(async {
        loop {
            let details = client.result("tasks/get", task.clone()).await;
            if until(&details) {
                return details;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await
}

async fn ended(client: &Client, task: &Value) -> Value {
    poll(client, task, |details| details["status"] != "working").await
}

#[tokio::test]
async fn a_task_shows_its_progress_and_then_the_reply_of_its_tool() {
    let shop = Shop::open(|server| server).await;
    let client = shop.client(MODERN).with_native_tasks();
    let task = order(&client, json!({"in_stock": true})).await;
    poll(&client, &task, |details| details["statusMessage"] == "waiting").await;
    shop.serve_one();
    let details = ended(&client, &task).await;
    assert_eq!(details["status"], "completed");
    assert_eq!(*data(&details["result"]), json!({"complete": true, "text": "served"}));
}

#[tokio::test]
async fn a_failure_of_the_tool_completes_the_task() {
    let shop = Shop::open(|server| server).await;
    let client = shop.client(MODERN).with_native_tasks();
    let task = order(&client, json!({"in_stock": false})).await;
    shop.serve_one();
    let details = ended(&client, &task).await;
    assert_eq!(details["status"], "completed");
    assert_eq!(details["result"]["isError"], true);
    assert_eq!(code(&details["result"]), "EXEC_NOT_FOUND");
}

#[tokio::test]
async fn a_cancel_stops_the_body() {
    let shop = Shop::open(|server| server).await;
    let client = shop.client(MODERN).with_native_tasks();
    let task = order(&client, json!({})).await;
    shop.until(|tally| tally.started == 1).await;
    client.result("tasks/cancel", task.clone()).await;
    assert_eq!(ended(&client, &task).await["status"], "cancelled");
    assert_eq!((shop.tally().dropped, shop.tally().finished), (1, 0));
}

#[tokio::test]
async fn every_request_for_a_task_is_authorised() {
    let is_dismissed = Arc::new(AtomicBool::new(false));
    let seen = is_dismissed.clone();
    let policy = move |_: &_, _: &failure_first::ToolInfo<'_>| match seen.load(SeqCst) {
        true => Access::Hide,
        false => Access::Allow,
    };
    let shop = Shop::open(|server| server.with_policy(policy)).await;
    let client = |name| shop.client(MODERN).user(name).with_native_tasks();
    let mut task = order(&client("clerk"), json!({})).await;
    task["inputResponses"] = json!({});

    for (name, dismissed) in [("owner", false), ("clerk", true)] {
        is_dismissed.store(dismissed, SeqCst);
        for method in ["tasks/get", "tasks/update", "tasks/cancel"] {
            let answer = client(name).ask(method, task.clone()).await;
            assert_eq!(answer["error"]["code"], -32602, "{method} by {name}: {answer}");
        }
    }
    is_dismissed.store(false, SeqCst);
    shop.serve_one();
    assert_eq!(ended(&client("clerk"), &task).await["status"], "completed");
}

#[tokio::test]
async fn the_older_revision_gets_a_handle_even_if_it_declares_the_extension() {
    let shop = Shop::open(|server| server).await;
    let client = shop.client(OLDER).with_native_tasks().connect().await;
    assert_eq!(data(&client.call("order", json!({})).await)["status"], "working");
}
