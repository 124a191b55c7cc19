//! How many sessions there are, how long they last, and what they keep.

use std::time::Duration;

use failure_first::{Http, Server};
use serde_json::json;

use super::shop::Shop;
use crate::rig::Revision::{Modern, Older};
use crate::rig::{Client, Exchange, eventually, opening, until};

fn open(http: Http) -> Shop {
    Shop::open(|server| server.with_http(http))
}

/// Asking does not count as a use of the session, since the event id is refused before that.
pub fn is_open(session: &Client) -> bool {
    session.with_header("last-event-id", "none").http("GET", "/mcp", "").status() != 404
}

#[track_caller]
pub fn assert_busy(refusal: Exchange, setting: &str) {
    assert_eq!(refusal.status(), 503);
    assert_eq!(refusal.header("retry-after"), Some("1"));
    assert!(refusal.text().contains(setting));
}

#[test]
fn at_the_cap_the_session_that_has_been_idle_longest_gives_way() {
    let shop = open(Http::new().max_sessions(3));
    let [listening, used, abandoned] = [(); 3].map(|()| shop.client(Older).connect());
    let _stream = listening.listen();
    used.sync();
    let new = shop.client(Older).connect();
    assert_eq!([&listening, &used, &abandoned, &new].map(is_open), [true, true, false, true]);
}

#[test]
fn a_new_session_is_refused_only_while_all_are_busy() {
    let shop = open(Http::new().max_sessions(2));
    let _stream = shop.client(Older).connect().listen();
    let calling = shop.client(Older).connect();
    drop(calling.exchange("tools/call", json!({"name": "queue"})));
    shop.until(|tally| tally.started == 1);

    assert_busy(shop.client(Older).hello(), "max_sessions");
    shop.client(Modern).call("who", json!({})).is("OK");
    shop.serve_one();
    until("a new session", || shop.client(Older).hello().status() == 200);
    assert!(!is_open(&calling));
}

#[test]
fn a_request_that_may_not_open_a_session_ends_none() {
    let shop = open(Http::new().max_sessions(1));
    let session = shop.client(Older).connect();
    assert_eq!(shop.client(Older).with_header("host", "shop.example").hello().status(), 403);
    assert!(is_open(&session));
}

#[test]
fn only_a_session_with_no_call_and_no_stream_expires() {
    let shop = open(Http::new().session_idle_time(Duration::from_secs(2)));
    let listening = shop.client(Older).connect();
    let stream = listening.listen();
    let calling = shop.client(Older).connect();
    drop(calling.exchange("tools/call", json!({"name": "queue"})));
    shop.until(|tally| tally.started == 1);

    let idle = shop.client(Older).connect();
    until("the idle session to expire", || !is_open(&idle));
    assert!(is_open(&listening) && is_open(&calling));
    assert_eq!(shop.tally().dropped, 0);

    drop(stream);
    shop.serve_one();
    until("the others to expire", || !is_open(&listening) && !is_open(&calling));
}

#[test]
fn calls_whose_client_has_hung_up_still_count_as_open() {
    let shop = open(Http::new().max_connections(4));
    let client = shop.client(Older).connect();
    for started in 1..=4 {
        let call = || client.exchange("tools/call", json!({"name": "queue"}));
        until("a place", || call().status() == 200);
        shop.until(|tally| tally.started == started);
    }
    assert_busy(shop.client(Modern).hello(), "max_connections");
    shop.serve_one();
    until("a place", || shop.client(Modern).hello().status() == 200);
}

#[test]
fn a_session_does_not_keep_a_large_initialize() {
    let shop = Shop::open(|server| server);
    let [mut initialize, _] = opening();
    initialize["params"]["capabilities"] =
        json!({"experimental": {"wide": {"list": vec![json!({"a": 1}); 1_000]}}});
    for client in [shop.client(Older), shop.client(Older).connect()] {
        let refusal = client.post(initialize.clone());
        assert_eq!(refusal.status(), 413);
        assert!(refusal.text().contains("capabilities"));
    }
}

#[test]
fn a_second_initialize_does_not_double_the_notifications() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    assert!(client.hello().response()["result"].is_object());
    let mut stream = client.listen();
    shop.handle.remove_tool("refund").unwrap();
    assert_eq!(stream.next_message().unwrap()["method"], "notifications/tools/list_changed");
    client.sync();
    client.http("DELETE", "/mcp", "");
    assert_eq!(stream.next_message(), None);
}

#[test]
fn later_responses_push_out_one_that_was_sent_but_not_one_that_was_missed() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    let resume = |event: &str| client.with_header("last-event-id", event).listen().next_message();

    let mut missed = client.exchange("tools/call", json!({"name": "queue"}));
    let missed_event = missed.next_event_id();
    drop(missed);
    let mut sent = client.exchange("tools/call", json!({"name": "who"}));
    let sent_event = sent.next_event_id();
    let response = sent.response();
    assert_eq!(resume(&sent_event), Some(response));
    shop.serve_one();
    shop.until(|tally| tally.finished == 1);

    for _ in 0..9 {
        client.call("catalogue", json!({})).is("OK");
    }
    until("the response to be forgotten", || resume(&sent_event).is_none());
    let kept = eventually("the missed response", || resume(&missed_event));
    assert_eq!(kept["result"]["structuredContent"]["text"], "served");
}

#[test]
fn an_answered_request_is_replayed_from_any_of_its_events_and_only_in_its_session() {
    let shop = Shop::open(|server| server);
    let client = shop.client(Older).connect();
    let mut stream = client.with_progress("p").exchange("tools/call", json!({"name": "queue"}));
    let opening_event = stream.next_event_id();
    let progress_event = stream.next_event_id();
    shop.serve_one();
    let response = stream.response();
    client.sync();

    let resume = |client: &Client, event: &str| {
        let mut stream = client.with_header("last-event-id", event).listen();
        Vec::from_iter(std::iter::from_fn(|| stream.next_message()))
    };
    let all = resume(&client, &opening_event);
    assert_eq!(all[0]["method"], "notifications/progress");
    assert_eq!(all.last(), Some(&response));
    assert_eq!(resume(&client, &progress_event), all[1..]);
    assert_eq!(resume(&shop.client(Older).connect(), &opening_event), all[..0]);
}

#[test]
fn a_limit_of_zero_keeps_the_server_from_starting_and_a_huge_one_works() {
    let http = Http::new().max_sessions(0).transfer_timeout(Duration::ZERO);
    let error = Server::new("shop", "1.0.0").with_http(http).into_router::<()>("/mcp").unwrap_err();
    let error = error.to_string();
    assert!(error.contains("max_sessions") && error.contains("transfer_timeout"), "{error}");

    let http = Http::new()
        .max_sessions(usize::MAX)
        .max_connections(usize::MAX)
        .max_held_bytes(usize::MAX)
        .session_idle_time(Duration::MAX)
        .transfer_timeout(Duration::MAX);
    let shop = open(http);
    shop.client(Older).connect().call("weigh", json!({"goods": "x".repeat(100_000)})).is("OK");
}
