//! `Http::stateless`: no sessions, even on the older revision.

use failure_first::{Http, Server};
use hyper::Method;
use serde_json::json;

use crate::client::{BOTH, MODERN, OLDER, code, data};
use crate::confirmation::confirming;
use crate::shop::Shop;

fn stateless(server: Server) -> Server {
    server.with_http(Http::new().stateless())
}

#[tokio::test]
async fn only_by_default_does_the_older_revision_get_a_session() {
    let (keeping, forgetting) = (Shop::open(|server| server).await, Shop::open(stateless).await);
    assert!(keeping.client(OLDER).hello().await.header("mcp-session-id").is_some());
    assert_eq!(keeping.client(MODERN).hello().await.header("mcp-session-id"), None);
    assert_eq!(forgetting.client(OLDER).hello().await.header("mcp-session-id"), None);
    let stream = forgetting.client(OLDER).send(Method::GET, "/mcp", String::new()).await;
    assert_eq!(stream.status(), 405);
}

#[tokio::test]
async fn a_replica_that_saw_no_handshake_takes_a_call() {
    let (first, second) = (Shop::open(stateless).await, Shop::open(stateless).await);
    for revision in BOTH {
        let connected = first.client(revision).user("clerk").connect().await;
        let mut moved = second.client(revision);
        moved.headers = connected.headers;
        assert_eq!(data(&moved.call("who", json!({})).await)["value"], "clerk");
    }
}

#[tokio::test]
async fn only_the_modern_revision_can_still_confirm() {
    let shop = Shop::open(|server| confirming(stateless(server))).await;
    let older = shop.client(OLDER).able_to_ask().connect().await;
    assert_eq!(code(&older.call("refund", json!({"order": 1})).await), "EXEC_DENIED");
    let modern = shop.client(MODERN).able_to_ask();
    assert_eq!(modern.call("refund", json!({"order": 1})).await["resultType"], "input_required");
    assert_eq!(shop.tally().started, 0);
}

#[tokio::test]
async fn the_modern_revision_still_hears_of_changes() {
    let shop = Shop::open(stateless).await;
    let mut stream = shop.client(MODERN).listen().await;
    shop.handle.remove_tool("refund").unwrap();
    assert_eq!(stream.next().await.unwrap()["method"], "notifications/tools/list_changed");
}
