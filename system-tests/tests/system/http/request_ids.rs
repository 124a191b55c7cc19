//! A client that uses one request id twice in a session.

use serde_json::{Value, json};

use super::shop::Shop;
use crate::rig::Revision::Older;
use crate::rig::{Client, Exchange};

fn call(client: &Client, id: &Value, tool: &str, arguments: Value) -> Exchange {
    let params = json!({"name": tool, "arguments": arguments});
    client.post(json!({"id": id, "method": "tools/call", "params": params}))
}

fn cancel(client: &Client, id: &Value) {
    let notice = json!({"method": "notifications/cancelled", "params": {"requestId": id}});
    assert_eq!(client.post(notice).status(), 202);
}

#[track_caller]
fn assert_refused(reply: Exchange, words: &str) {
    let response = reply.response();
    assert_eq!(response["error"]["code"], -32600, "{response}");
    assert!(response["error"]["message"].as_str().unwrap().contains(words), "{response}");
}

#[track_caller]
fn assert_text(reply: Exchange, id: &Value, text: &str) {
    let response = reply.response();
    assert_eq!(response["id"], *id);
    assert_eq!(response["result"]["structuredContent"]["text"], text, "{response}");
}

#[test]
fn an_id_that_is_in_flight_is_refused_and_the_first_call_gets_its_own_result() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    let id = json!(7);
    let first = call(&client, &id, "fetch", json!({"label": "first"}));
    assert_refused(call(&client, &id, "refund", json!({"order": 1})), "same id");
    shop.let_one_fetch();
    assert_text(first, &id, "first");
    assert_eq!(shop.tally().started, 1);
}

#[test]
fn it_is_in_flight_after_a_hang_up_too() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    let id = json!("a");
    drop(call(&client, &id, "queue", json!({})));
    shop.until(|tally| tally.started == 1);
    assert_refused(call(&client, &id, "refund", json!({"order": 1})), "same id");
}

#[test]
fn it_is_free_once_it_has_its_response() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    for order in 1..=100 {
        let response = call(&client, &json!(1), "refund", json!({"order": order})).response();
        assert_eq!(response["id"], 1);
        assert_eq!(response["result"]["structuredContent"]["value"], order);
    }
}

/// The earlier cancels of the second case are more than a session tells apart.
#[test]
fn the_late_result_of_a_cancelled_call_never_reaches_the_next_with_its_id() {
    for (id, earlier_cancels) in [(json!(7), 0), (json!("a:\"b\""), 70)] {
        let shop = Shop::open(|server| server);
        let client = shop.client(Older).connect();
        for earlier in 0..earlier_cancels {
            let _reply = call(&client, &json!(earlier), "queue", json!({}));
            cancel(&client, &json!(earlier));
        }
        let waiting = |count| shop.until(|tally| tally.started - tally.dropped == count);
        waiting(0);

        let _first = call(&client, &id, "fetch", json!({"label": "first"}));
        waiting(1);
        cancel(&client, &id);
        let second = call(&client, &id, "queue", json!({}));
        waiting(2);
        shop.let_one_fetch();
        shop.until(|tally| tally.finished == 1);
        client.sync();
        shop.serve_one();
        assert_text(second, &id, "served");
    }
}

#[test]
fn the_next_can_be_cancelled_by_that_id_too() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    for round in 1..=3 {
        let mut reply = call(&client, &json!(1), "queue", json!({}));
        shop.until(|tally| tally.started == round);
        cancel(&client, &json!(1));
        assert_eq!(reply.next_message(), None);
        shop.until(|tally| tally.dropped == round);
    }
}

#[test]
fn an_id_that_is_too_long_to_keep_is_refused() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    assert_refused(call(&client, &json!("x".repeat(257)), "who", json!({})), "256 bytes");
    let longest = call(&client, &json!("x".repeat(256)), "who", json!({}));
    assert!(longest.response()["result"].is_object());
}
