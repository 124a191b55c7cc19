//! What stops a `timeout(cancel)` body, and what does not.

use serde_json::json;

use crate::client::{MODERN, OLDER, data};
use crate::shop::{Shop, Tally};

const STOPPED: Tally = Tally { started: 1, finished: 0, dropped: 1 };

#[tokio::test]
async fn on_the_modern_revision_a_disconnect_stops_the_body() {
    let shop = Shop::open(|server| server).await;
    let client = shop.client(MODERN);
    tokio::select! {
        result = client.call("queue", json!({})) => panic!("it ended by itself: {result}"),
        _ = shop.until(|tally| tally.started == 1) => {}
    }
    assert_eq!(shop.until(|tally| tally.dropped == 1).await, STOPPED);
}

#[tokio::test]
async fn so_does_a_disconnect_from_a_reply_that_has_begun_to_stream() {
    let shop = Shop::open(|server| server).await;
    let call = json!({"name": "queue", "_meta": {"progressToken": 1}});
    let mut reply = shop.client(MODERN).start("tools/call", call).await.messages();
    assert_eq!(reply.next().await.unwrap()["method"], "notifications/progress");
    drop(reply);
    assert_eq!(shop.until(|tally| tally.dropped == 1).await, STOPPED);
}

#[tokio::test]
async fn on_the_older_revision_a_notification_stops_the_body() {
    let shop = Shop::open(|server| server).await;
    let client = shop.client(OLDER).connect().await;
    let _reply =
        client.post(json!({"id": "q", "method": "tools/call", "params": {"name": "queue"}})).await;
    shop.until(|tally| tally.started == 1).await;
    client.post(json!({"method": "notifications/cancelled", "params": {"requestId": "q"}})).await;
    assert_eq!(shop.until(|tally| tally.dropped == 1).await, STOPPED);
}

#[tokio::test]
async fn the_end_of_a_session_stops_its_bodies() {
    let shop = Shop::open(|server| server).await;
    let client = shop.client(OLDER).connect().await;
    let _reply = client.start("tools/call", json!({"name": "queue"})).await;
    shop.until(|tally| tally.started == 1).await;
    client.send(hyper::Method::DELETE, "/mcp", String::new()).await;
    assert_eq!(shop.until(|tally| tally.dropped == 1).await, STOPPED);
}

#[tokio::test]
async fn a_task_outlives_the_connection_that_started_it() {
    let shop = Shop::open(|server| server).await;
    let id = data(&shop.client(MODERN).call("order", json!({})).await)["task_id"].clone();
    shop.until(|tally| tally.started == 1).await;
    shop.serve_one();
    let wait = json!({"task_id": id, "wait_seconds": 45});
    assert_eq!(data(&shop.client(MODERN).call("task_status", wait).await)["text"], "served");
}
