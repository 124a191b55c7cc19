//! The caller that the application's middleware names.

use failure_first::{Access, Effect, Server};
use hyper::Method;
use serde_json::{Value, json};

use crate::client::{BOTH, MODERN, OLDER, code, data};
use crate::shop::Shop;

fn refunds_for_managers(server: Server) -> Server {
    server.with_policy(|caller, tool| match tool.effect() {
        Effect::Destructive if caller.is_anonymous() => Access::Hide,
        Effect::Destructive if !caller.has_role("manager") => {
            Access::deny("only a manager refunds", "Ask a manager.")
        }
        _ => Access::Allow,
    })
}

#[tokio::test]
async fn a_body_sees_its_caller() {
    let shop = Shop::open(|server| server).await;
    for revision in BOTH {
        let clerk = shop.client(revision).user("clerk").connect().await;
        let visitor = shop.client(revision).connect().await;
        assert_eq!(data(&clerk.call("who", json!({})).await)["value"], "clerk");
        assert_eq!(data(&visitor.call("who", json!({})).await)["value"], Value::Null);
    }
}

#[tokio::test]
async fn the_policy_decides_for_each_caller() {
    for revision in BOTH {
        let shop = Shop::open(refunds_for_managers).await;
        let visitor = shop.client(revision).connect().await;
        assert!(visitor.has_tool("who").await && !visitor.has_tool("refund").await);
        let hidden = visitor.ask("tools/call", json!({"name": "refund"})).await;
        assert_eq!(hidden["error"]["code"], -32602);

        let clerk = shop.client(revision).user("clerk").connect().await;
        assert!(clerk.has_tool("refund").await);
        assert_eq!(code(&clerk.call("refund", json!({"order": 1})).await), "EXEC_DENIED");
        assert_eq!(shop.tally().started, 0);

        let owner = shop.client(revision).user("owner").connect().await;
        assert_eq!(data(&owner.call("refund", json!({"order": 1})).await)["value"], 1);
    }
}

#[tokio::test]
async fn a_list_that_depends_on_the_caller_is_private() {
    let shop = Shop::open(refunds_for_managers).await;
    for client in [shop.client(MODERN), shop.client(MODERN).user("owner")] {
        assert_eq!(client.result("tools/list", json!({})).await["cacheScope"], "private");
    }
}

#[tokio::test]
async fn a_foreign_task_is_as_unknown_as_one_that_never_was() {
    for revision in BOTH {
        let shop = Shop::open(|server| server).await;
        let clerk = shop.client(revision).user("clerk").connect().await;
        let id = data(&clerk.call("order", json!({})).await)["task_id"].clone();

        for other in [shop.client(revision).user("owner"), shop.client(revision)] {
            let other = other.connect().await;
            for tool in ["task_status", "task_cancel"] {
                let foreign = other.call(tool, json!({"task_id": id})).await;
                assert_eq!(code(&foreign), "EXEC_NOT_FOUND");
                assert_eq!(foreign, other.call(tool, json!({"task_id": "0"})).await);
            }
        }
        shop.serve_one();
        let own = clerk.call("task_status", json!({"task_id": id, "wait_seconds": 45})).await;
        assert_eq!(data(&own)["text"], "served");
    }
}

#[tokio::test]
async fn only_the_same_known_caller_joins_a_task() {
    let shop = Shop::open(|server| server).await;
    let mut ids = Vec::new();
    for client in [
        shop.client(OLDER).user("clerk"),
        shop.client(MODERN).user("clerk"),
        shop.client(MODERN).user("owner"),
        shop.client(MODERN),
        shop.client(MODERN),
    ] {
        let result = client.connect().await.call("order", json!({})).await;
        ids.push(data(&result)["task_id"].as_str().unwrap().to_owned());
    }
    let first_with_id = ids.iter().map(|id| ids.iter().position(|other| other == id).unwrap());
    assert_eq!(Vec::from_iter(first_with_id), [0, 0, 2, 3, 4]);
}

#[tokio::test]
async fn a_session_belongs_to_the_caller_who_opened_it() {
    let shop = Shop::open(|server| server).await;
    let clerk = shop.client(OLDER).user("clerk").connect().await;
    let session = clerk.headers["mcp-session-id"].to_str().unwrap();
    let bare = session.split('.').next().unwrap();

    for other in [shop.client(OLDER).user("owner"), shop.client(OLDER)] {
        for id in [session, bare] {
            let other = other.clone().header("mcp-session-id", id);
            assert_eq!(other.start("tools/list", json!({})).await.status(), 404);
            assert_eq!(other.send(Method::GET, "/mcp", String::new()).await.status(), 404);
            other.send(Method::DELETE, "/mcp", String::new()).await;
        }
    }
    assert!(clerk.has_tool("who").await);
    clerk.send(Method::DELETE, "/mcp", String::new()).await;
    assert_eq!(clerk.start("tools/list", json!({})).await.status(), 404);
}
