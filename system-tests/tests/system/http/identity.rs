//! The caller that the application's middleware names.

use failure_first::{Access, Effect, Server};
use serde_json::{Value, json};

use super::shop::Shop;
use crate::rig::Revision;
use crate::rig::Revision::{Modern, Older};

fn refunds_for_managers(server: Server) -> Server {
    server.with_policy(|caller, tool| match tool.effect() {
        Effect::Destructive if caller.is_anonymous() => Access::Hide,
        Effect::Destructive if !caller.has_role("manager") => {
            Access::deny("only a manager refunds", "Ask a manager.")
        }
        _ => Access::Allow,
    })
}

#[test]
fn a_body_sees_its_caller() {
    let shop = Shop::open(|server| server);
    for revision in Revision::BOTH {
        let clerk = shop.client(revision).named("clerk").connect();
        let visitor = shop.client(revision).connect();
        assert_eq!(clerk.call("who", json!({})).data()["value"], "clerk");
        assert_eq!(visitor.call("who", json!({})).data().get("value"), Some(&Value::Null));
    }
}

#[test]
fn the_policy_decides_for_each_caller() {
    for revision in Revision::BOTH {
        let shop = Shop::open(refunds_for_managers);
        let visitor = shop.client(revision).connect();
        assert!(visitor.has_tool("who") && !visitor.has_tool("refund"));
        let hidden = visitor.request("tools/call", json!({"name": "refund"}));
        assert_eq!(hidden["error"]["code"], -32602);

        let clerk = shop.client(revision).named("clerk").connect();
        assert!(clerk.has_tool("refund"));
        clerk.call("refund", json!({"order": 1})).is("EXEC_DENIED");
        assert_eq!(shop.tally().started, 0);

        let owner = shop.client(revision).named("owner").connect();
        assert_eq!(owner.call("refund", json!({"order": 1})).data()["value"], 1);
    }
}

#[test]
fn a_list_that_depends_on_the_caller_is_private() {
    let shop = Shop::open(refunds_for_managers);
    for client in [shop.client(Modern), shop.client(Modern).named("owner")] {
        assert_eq!(client.result_of("tools/list", json!({}))["cacheScope"], "private");
    }
}

#[test]
fn a_foreign_task_is_as_unknown_as_one_that_never_was() {
    for revision in Revision::BOTH {
        let shop = Shop::open(|server| server);
        let clerk = shop.client(revision).named("clerk").connect();
        let id = clerk.call("order", json!({})).is("OK").task();

        for other in [shop.client(revision).named("owner"), shop.client(revision)] {
            let other = other.connect();
            for tool in ["task_status", "task_cancel"] {
                let foreign = other.call(tool, json!({"task_id": id}));
                foreign.is("EXEC_NOT_FOUND");
                assert_eq!(foreign, other.call(tool, json!({"task_id": "0"})));
            }
        }
        shop.serve_one();
        let own = clerk.call("task_status", json!({"task_id": id, "wait_seconds": 45}));
        assert_eq!(own.data()["text"], "served");
    }
}

#[test]
fn only_the_same_known_caller_joins_a_task() {
    let shop = Shop::open(|server| server);
    let mut ids = Vec::new();
    for client in [
        shop.client(Older).named("clerk"),
        shop.client(Modern).named("clerk"),
        shop.client(Modern).named("owner"),
        shop.client(Modern),
        shop.client(Modern),
    ] {
        let result = client.connect().call("order", json!({}));
        ids.push(result.is("OK").task());
    }
    let first_with_id = ids.iter().map(|id| ids.iter().position(|other| other == id).unwrap());
    assert_eq!(Vec::from_iter(first_with_id), [0, 0, 2, 3, 4]);
}

#[test]
fn a_session_belongs_to_the_caller_who_opened_it() {
    let shop = Shop::open(|server| server);
    let clerk = shop.client(Older).named("clerk").connect();
    let session = clerk.headers["mcp-session-id"].as_str();
    let bare = session.split('.').next().unwrap();

    for other in [shop.client(Older).named("owner"), shop.client(Older)] {
        for id in [session, bare] {
            let other = other.with_header("mcp-session-id", id);
            assert_eq!(other.exchange("tools/list", json!({})).status(), 404);
            assert_eq!(other.http("GET", "/mcp", "").status(), 404);
            other.http("DELETE", "/mcp", "");
        }
    }
    assert!(clerk.has_tool("who"));
    clerk.http("DELETE", "/mcp", "");
    assert_eq!(clerk.exchange("tools/list", json!({})).status(), 404);
}
