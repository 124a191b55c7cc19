//! `Http::stateless`: no sessions, even on the older revision.

use failure_first::Http;
use failure_first::prelude::*;
use serde_json::json;

use super::confirmation::confirming;
use super::shop::{self, Shop};
use crate::rig::Revision;
use crate::rig::Revision::{Modern, Older};

fn stateless(server: Server) -> Server {
    server.with_http(Http::new().stateless())
}

#[test]
fn only_by_default_does_the_older_revision_get_a_session() {
    let keeping = Shop::open(|server| server);
    let forgetting = Shop::open(stateless);
    assert!(keeping.client(Older).hello().header("mcp-session-id").is_some());
    for hello in [keeping.client(Modern).hello(), forgetting.client(Older).hello()] {
        assert_eq!(hello.status(), 200);
        assert_eq!(hello.header("mcp-session-id"), None);
    }
    let stream = forgetting.client(Older).http("GET", "/mcp", "");
    assert_eq!(stream.status(), 405);
}

#[test]
fn a_replica_that_saw_no_handshake_takes_a_call() {
    let first = Shop::open(stateless);
    let second = Shop::open(stateless);
    for revision in Revision::BOTH {
        let connected = first.client(revision).named("clerk").connect();
        let mut moved = second.client(revision);
        moved.headers = connected.headers;
        assert_eq!(moved.call("who", json!({})).data()["value"], "clerk");
    }
}

#[test]
fn only_the_modern_revision_can_still_confirm() {
    let shop = Shop::open(|server| confirming(stateless(server)));
    let older = shop.client(Older).able_to_ask().connect();
    older.call("refund", json!({"order": 1})).is("EXEC_DENIED");
    let modern = shop.client(Modern).able_to_ask();
    assert_eq!(modern.call("refund", json!({"order": 1})).0["resultType"], "input_required");
    assert_eq!(shop.tally().started, 0);
}

/// Counts the stock.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 512))]
async fn count() -> u32 {
    7
}

#[test]
fn a_group_on_demand_is_there_from_the_start_unless_it_is_disabled() {
    let stock = |name| tools![count].prefixed(name).on_demand(name, "Counts things.");
    let shop = Shop::open(|server| stateless(server).with_tools(stock("early")));
    shop.handle.add_tools(stock("late")).unwrap();
    for revision in Revision::BOTH {
        let client = shop.client(revision).connect();
        for tool in ["early_count", "late_count"] {
            assert!(client.has_tool(tool));
            assert_eq!(client.call(tool, json!({})).data()["value"], 7);
        }
        assert!(!client.has_tool("enable_tools"));
        client.call("enable_tools", json!({"group": "early"})).is("OK").says("early_count");
    }
    shop.handle.disable_group("early", Failure::denied("closed", "Ask later.")).unwrap();
    shop.client(Modern).call("early_count", json!({})).is("EXEC_DENIED");
}

#[test]
fn the_modern_revision_still_hears_of_changes() {
    let shop = Shop::open(stateless);
    let mut stream = shop::listen(&shop.client(Modern));
    shop.handle.remove_tool("refund").unwrap();
    assert_eq!(stream.next_message().unwrap()["method"], "notifications/tools/list_changed");
}
