//! The `Accept` header.

use serde_json::json;

use super::confirmation::confirming;
use super::shop::Shop;
use crate::rig::Revision::{Modern, Older};
use crate::rig::{Reply, Revision};

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

#[test]
fn a_response_comes_in_a_type_that_the_client_takes() {
    let cases: [(Option<&str>, &[&str]); 9] = [
        (None, &[JSON, EVENTS]),
        (Some("*/*"), &[JSON, EVENTS]),
        (Some("text/html, */*;q=0.8"), &[JSON, EVENTS]),
        (Some("application/*"), &[JSON]),
        (Some("Application/JSON; charset=utf-8"), &[JSON]),
        (Some("*/*, text/event-stream;q=0"), &[JSON]),
        (Some("*/*;q=0, application/json"), &[JSON]),
        (Some("text/*"), &[EVENTS]),
        (Some(EVENTS), &[EVENTS]),
    ];
    let shop = Shop::open(|server| server);
    for revision in Revision::BOTH {
        for (accept, taken) in cases {
            let mut client = shop.client(revision);
            client.headers.remove("accept");
            client.headers.extend(accept.map(|accept| ("accept".to_owned(), accept.to_owned())));
            let client = client.connect();
            // The second has a notification before its response.
            for call in
                [json!({"name": "queue"}), json!({"name": "queue", "_meta": {"progressToken": 1}})]
            {
                shop.serve_one();
                let reply = client.exchange("tools/call", call);
                let sent = reply.header("content-type").unwrap();
                assert!(taken.contains(&sent), "{sent} for {accept:?} on {revision:?}");
                assert_eq!(Reply::of(reply.response()).data()["text"], "served");
            }
        }
    }
}

#[test]
fn a_client_that_takes_neither_type_is_told_which_there_are() {
    let shop = Shop::open(|server| server);
    for revision in Revision::BOTH {
        for accept in ["text/html", "*/*;q=0"] {
            let refusal = shop.client(revision).with_header("accept", accept).hello();
            assert_eq!(refusal.status(), 406);
            assert!(refusal.text().contains("application/json and text/event-stream"));
        }
    }
}

#[test]
fn notifications_need_an_event_stream() {
    let shop = Shop::open(|server| server);
    let session = shop.client(Older).connect();
    session.with_header("accept", "*/*").listen();
    let subscription = json!({"notifications": {"toolsListChanged": true}});
    for refusal in [
        session.with_header("accept", JSON).http("GET", "/mcp", ""),
        shop.client(Modern)
            .with_header("accept", JSON)
            .exchange("subscriptions/listen", subscription),
    ] {
        assert_eq!(refusal.status(), 406);
        assert!(refusal.text().contains(EVENTS));
    }
}

#[test]
fn so_does_a_confirmation_on_the_older_revision() {
    let shop = Shop::open(confirming);
    let refund = |revision| {
        let client = shop.client(revision).with_header("accept", JSON).able_to_ask().connect();
        client.call("refund", json!({"order": 1}))
    };
    refund(Older).is("EXEC_DENIED").says(EVENTS);
    assert_eq!(refund(Modern).0["resultType"], "input_required");
    assert_eq!(shop.tally().started, 0);
}
