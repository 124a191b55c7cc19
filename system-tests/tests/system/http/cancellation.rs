//! What stops a `timeout(cancel)` body, and what does not.

use failure_first::Http;
use serde_json::json;

use super::shop::{Shop, Tally};
use crate::rig::Revision;
use crate::rig::Revision::{Modern, Older};

const STOPPED: Tally = Tally { started: 1, finished: 0, dropped: 1 };

#[test]
fn on_the_modern_revision_a_disconnect_stops_the_body() {
    let shop = Shop::open(|server| server);
    let call = shop.client(Modern).send("queue", json!({}));
    shop.until(|tally| tally.started == 1);
    assert_eq!(call.reply_so_far(), None, "it ended by itself");
    call.cancel();
    assert_eq!(shop.until(|tally| tally.dropped == 1), STOPPED);
}

#[test]
fn so_does_a_disconnect_from_a_reply_that_has_begun_to_stream() {
    let shop = Shop::open(|server| server);
    let call = json!({"name": "queue", "_meta": {"progressToken": 1}});
    let mut reply = shop.client(Modern).exchange("tools/call", call);
    assert_eq!(reply.next_message().unwrap()["method"], "notifications/progress");
    drop(reply);
    assert_eq!(shop.until(|tally| tally.dropped == 1), STOPPED);
}

#[test]
fn without_sessions_a_disconnect_stops_the_body_on_either_revision() {
    for revision in Revision::BOTH {
        let shop = Shop::open(|server| server.with_http(Http::new().stateless()));
        let call = shop.client(revision).connect().send("queue", json!({}));
        shop.until(|tally| tally.started == 1);
        call.cancel();
        assert_eq!(shop.until(|tally| tally.dropped == 1), STOPPED);
    }
}

#[test]
fn without_sessions_a_notification_stops_nothing() {
    let stateless = || Http::new().stateless();
    for (revision, http) in [(Older, stateless()), (Modern, stateless()), (Modern, Http::new())] {
        let shop = Shop::open(|server| server.with_http(http));
        let client = shop.client(revision).connect();
        let call = client.send("queue", json!({}));
        shop.until(|tally| tally.started == 1);
        assert_eq!(client.post(call.cancel_notice()).status(), 202);
        client.call("who", json!({})).is("OK");
        shop.serve_one();
        assert_eq!(call.reply().data()["text"], "served");
    }
}

#[test]
fn in_a_session_a_disconnect_stops_nothing_and_the_client_can_resume() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    let mut reply = client.exchange("tools/call", json!({"name": "queue"}));
    let last_event = reply.next_event_id();
    shop.until(|tally| tally.started == 1);
    drop(reply);
    client.call("who", json!({})).is("OK");
    shop.serve_one();
    let resumed = client.with_header("last-event-id", &last_event).listen();
    assert_eq!(resumed.response()["result"]["structuredContent"]["text"], "served");
}

#[test]
fn on_the_older_revision_a_notification_stops_the_body() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    let _reply =
        client.post(json!({"id": "q", "method": "tools/call", "params": {"name": "queue"}}));
    shop.until(|tally| tally.started == 1);
    client.post(json!({"method": "notifications/cancelled", "params": {"requestId": "q"}}));
    assert_eq!(shop.until(|tally| tally.dropped == 1), STOPPED);
}

#[test]
fn the_end_of_a_session_stops_its_bodies() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    let _reply = client.exchange("tools/call", json!({"name": "queue"}));
    shop.until(|tally| tally.started == 1);
    client.http("DELETE", "/mcp", "");
    assert_eq!(shop.until(|tally| tally.dropped == 1), STOPPED);
}

#[test]
fn a_task_outlives_the_connection_that_started_it() {
    let shop = Shop::open(|server| server);
    let id = shop.client(Modern).call("order", json!({})).is("OK").task();
    shop.until(|tally| tally.started == 1);
    shop.serve_one();
    let wait = json!({"task_id": id, "wait_seconds": 45});
    assert_eq!(shop.client(Modern).call("task_status", wait).data()["text"], "served");
}
