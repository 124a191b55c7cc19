//! `into_router`, in an application with routes of its own.

use std::time::Duration;

use failure_first::Server;
use serde_json::json;

use super::shop::Shop;
use crate::rig::Revision;
use crate::rig::Revision::{Modern, Older};

#[test]
fn it_serves_beside_the_routes_of_the_application() {
    let shop = Shop::open(|server| server);
    for revision in Revision::BOTH {
        let client = shop.client(revision).connect();
        assert_eq!(client.call("refund", json!({"order": 7})).data()["value"], 7);
        // The check of `Host` is for our route alone.
        let visitor = client.with_header("host", "shop.example");
        assert_eq!(visitor.http("GET", "/health", "").text(), "well");
    }
}

#[test]
fn a_path_without_a_slash_is_an_error() {
    let error = Server::new("shop", "1.0.0").into_router::<()>("mcp").unwrap_err();
    assert!(error.to_string().contains("must start with a slash"), "{error}");
}

#[test]
fn a_router_can_be_made_before_there_is_a_runtime() {
    assert!(Server::new("shop", "1.0.0").into_router::<()>("/mcp").unwrap().has_routes());
}

#[test]
fn a_shutdown_ends_the_streams_that_would_keep_axum_waiting() {
    let shop = Shop::open(|server| server);
    let mut session = shop.client(Older).connect().listen();
    let subscription = shop.client(Modern).listen();
    shop.close();
    assert_eq!(session.next_message(), None);
    assert!(subscription.response()["result"].is_object());
}

#[test]
fn a_shutdown_refuses_new_calls_and_lets_a_running_one_answer() {
    for revision in Revision::BOTH {
        let shop = Shop::open(|server| server.with_shutdown_grace(Duration::MAX));
        let client = shop.client(revision).connect();
        let running = client.send("queue", json!({}));
        shop.until(|tally| tally.started == 1);
        shop.shut_down_while(|| {
            client.call("who", json!({})).is("EXEC_UNAVAILABLE");
            shop.serve_one();
        });
        assert_eq!(running.reply().data()["text"], "served");
    }
}
