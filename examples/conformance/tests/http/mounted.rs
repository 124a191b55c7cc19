//! `into_router`, in an application with routes of its own.

use failure_first::Server;
use hyper::Method;
use serde_json::json;

use crate::client::{BOTH, MODERN, OLDER, code, data};
use crate::shop::Shop;

#[tokio::test]
async fn it_serves_beside_the_routes_of_the_application() {
    let shop = Shop::open(|server| server).await;
    for revision in BOTH {
        let client = shop.client(revision).connect().await;
        assert_eq!(data(&client.call("refund", json!({"order": 7})).await)["value"], 7);
        // The check of `Host` is for our route alone.
        let visitor = client.header("host", "shop.example");
        assert_eq!(visitor.send(Method::GET, "/health", String::new()).await.text().await, "well");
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

#[tokio::test]
async fn a_shutdown_ends_the_streams_that_would_keep_axum_waiting() {
    let shop = Shop::open(|server| server).await;
    let mut session = shop.client(OLDER).connect().await.listen().await;
    let subscription = shop.client(MODERN).listen().await;
    shop.close().await;
    assert_eq!(session.next().await, None);
    assert!(subscription.answer().await["result"].is_object());
}

#[tokio::test]
async fn a_shutdown_refuses_new_calls_and_lets_a_running_one_answer() {
    for revision in BOTH {
        let shop = Shop::open(|it| it.with_shutdown_grace(std::time::Duration::MAX)).await;
        let client = shop.client(revision).connect().await;
        let (running, ()) = tokio::join!(client.call("queue", json!({})), async {
            shop.until(|tally| tally.started == 1).await;
            tokio::join!(biased; shop.handle.shutdown(), async {
                assert_eq!(code(&client.call("who", json!({})).await), "EXEC_UNAVAILABLE");
                shop.serve_one();
            });
        });
        assert_eq!(data(&running)["text"], "served");
    }
}
