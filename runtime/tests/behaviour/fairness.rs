//! Limits that count for each caller, and what a caller brings along.

use std::panic::{RefUnwindSafe, UnwindSafe};

use failure_first::prelude::*;
use failure_first::{Access, Caller};
use serde_json::json;

use crate::limits::Desk;
use crate::session::{Session, server};
use crate::tool;

struct Token(&'static str);

tool!(
    with(rate(calls = 2, per = "1h", by = caller))
    async fn rationed() {}
);

tool!(
    with(breaker(failures = 2, cooldown = "1h", by = caller))
    async fn fetch(context: Context) -> Result<&'static str, Failure> {
        let token = context.caller().get::<Token>();
        token.map(|token| token.0).ok_or_else(|| Failure::unavailable("it is down", "Wait."))
    }
);

async fn session(server: &Server, caller: Caller) -> Session {
    Session::with(server.clone().with_caller(caller)).await
}

#[tokio::test]
async fn each_caller_has_a_rate_of_its_own_on_all_its_connections() {
    let server = server(tools![rationed]);
    for id in ["ada", "bob"] {
        for code in [None, None, Some("EXEC_BUSY")] {
            let reply = session(&server, Caller::new(id)).await.call("rationed", json!({})).await;
            assert_eq!(reply.code(), code, "{id}");
            assert_eq!(reply.text().contains("2 calls per 1h from each caller"), code.is_some());
        }
    }
    let listed = Session::with(server).await.listed("rationed").await;
    assert!(listed["description"].as_str().unwrap().contains("2 calls per 1h from each caller"));
    let rate = json!({"calls": 2, "per_ms": 3_600_000, "by": "caller"});
    assert_eq!(listed["_meta"]["failure-first/contract"]["rate"], rate);
}

#[tokio::test]
async fn one_callers_failures_pause_the_tool_for_that_caller_alone() {
    let server = server(tools![fetch]);
    let ada = session(&server, Caller::new("ada")).await;
    let bob = session(&server, Caller::new("bob").with(Token("b"))).await;
    for cause in ["it is down", "it is down", "paused for you"] {
        let reply = ada.call("fetch", json!({})).await;
        assert!(reply.text().contains(cause), "{}", reply.text());
        assert_eq!(bob.ok("fetch", json!({})).await["text"], "b");
    }
}

#[tokio::test]
async fn a_caller_at_its_cap_leaves_room_for_others() {
    let desk = Desk::new();
    let server = server(Desk::tools(desk.clone())).with_max_running(2);
    let server = server.with_max_running_per_caller(1);
    let ada = session(&server, Caller::new("ada")).await;
    let bob = session(&server, Caller::new("bob")).await;
    let meanwhile = async {
        let reply = ada.call("rare", json!({})).await;
        assert!(reply.text().starts_with("EXEC_BUSY: you are at your limit of 1 call at a time"));
        bob.ok("rare", json!({})).await;
    };
    desk.during(ada.ok("hold", json!({})), meanwhile).await;
    ada.ok("rare", json!({})).await;
}

#[tokio::test]
async fn a_policy_sees_the_latest_value_of_a_type() {
    let server = server(tools![fetch]).with_policy(|caller, _| match caller.get() {
        Some(Token("valid")) => Access::Allow,
        _ => Access::Hide,
    });
    let expired = Caller::new("ada").with(Token("expired")).with(7_u8);
    assert!(session(&server, expired.clone()).await.names().await.is_empty());
    let renewed = expired.with(Token("valid"));
    assert_eq!((renewed.get::<u8>(), renewed.get::<u16>()), (Some(&7), None));
    assert_eq!(session(&server, renewed).await.names().await, ["fetch"]);
}

#[test]
fn a_callers_values_are_neither_shown_nor_compared() {
    fn shown(caller: impl std::fmt::Debug + UnwindSafe + RefUnwindSafe) -> String {
        format!("{caller:?}")
    }
    let caller = Caller::new("ada").with("hunter2".to_owned());
    assert_eq!(caller, Caller::new("ada"));
    assert!(!shown(caller).contains("hunter2"));
}
