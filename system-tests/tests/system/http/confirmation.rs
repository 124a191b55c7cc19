//! `Access::Confirm`: a request inside the call on the older revision, a second call on the modern one.

use failure_first::{Access, Effect, Server};
use serde_json::{Value, json};

use super::shop::Shop;
use crate::rig::Revision::{Modern, Older};
use crate::rig::{Client, Reply, Revision};

pub fn confirming(server: Server) -> Server {
    server.with_policy(|_, tool| match tool.effect() {
        Effect::Destructive => Access::Confirm,
        _ => Access::Allow,
    })
}

fn refund(order: u32) -> Value {
    json!({"name": "refund", "arguments": {"order": order}})
}

/// `call` again, with the user's answer to what the server has `asked`.
fn answering(mut call: Value, asked: &Value, action: &str) -> Value {
    call["inputResponses"] = json!({"confirm": {"action": action, "content": {}}});
    assert!(asked["requestState"].is_string(), "{asked}");
    call["requestState"] = asked["requestState"].clone();
    call
}

fn refund_and_answer(shop: &Shop, revision: Revision, action: &str) -> Reply {
    call_and_answer(shop, revision, refund(417), action)
}

/// `call` is a refund of order 417.
fn call_and_answer(shop: &Shop, revision: Revision, call: Value, action: &str) -> Reply {
    let check = |question: &Value| {
        assert_eq!(question["method"], "elicitation/create");
        let message = question["params"]["message"].as_str().unwrap();
        assert!(message.contains("refund") && message.contains("417"), "{message}");
        assert_eq!(shop.tally().started, 0);
    };
    let client = shop.client(revision).named("owner").able_to_ask().connect();
    if revision == Older {
        let mut reply = client.exchange("tools/call", call);
        let question = reply.next_message().unwrap();
        check(&question);
        client.post(json!({"id": question["id"], "result": {"action": action, "content": {}}}));
        return Reply::of(reply.response());
    }
    let asked = client.result_of("tools/call", call.clone());
    check(&asked["inputRequests"]["confirm"]);
    Reply(client.result_of("tools/call", answering(call, &asked, action)))
}

#[test]
fn an_accepted_call_runs_once() {
    for revision in Revision::BOTH {
        let shop = Shop::open(confirming);
        assert_eq!(refund_and_answer(&shop, revision, "accept").data()["value"], 417);
        assert_eq!(shop.tally().started, 1);
    }
}

#[test]
fn arguments_that_are_sent_as_text_are_confirmed_too() {
    let call = json!({"name": "refund", "arguments": r#"{"order": 417}"#});
    for revision in Revision::BOTH {
        let shop = Shop::open(confirming);
        call_and_answer(&shop, revision, call.clone(), "decline").is("EXEC_DENIED");
        let accepted = call_and_answer(&shop, revision, call.clone(), "accept");
        assert_eq!(accepted.data()["value"], 417);
    }
}

#[test]
fn a_declined_or_dismissed_call_does_not_run() {
    let shop = Shop::open(confirming);
    for revision in Revision::BOTH {
        for action in ["decline", "cancel"] {
            refund_and_answer(&shop, revision, action).is("EXEC_DENIED");
        }
    }
    assert_eq!(shop.tally().started, 0);
}

#[test]
fn a_client_that_cannot_ask_is_refused() {
    let shop = Shop::open(confirming);
    for revision in Revision::BOTH {
        let client = shop.client(revision).connect();
        client.call("refund", json!({"order": 1})).is("EXEC_DENIED");
    }
    assert_eq!(shop.tally().started, 0);
}

#[test]
fn bad_arguments_are_refused_before_the_user_is_asked() {
    let shop = Shop::open(confirming);
    for revision in Revision::BOTH {
        let client = shop.client(revision).able_to_ask().connect();
        let first = client.exchange("tools/call", refund(0)).next_message().unwrap();
        Reply::of(first).is("PARAM_OUT_OF_RANGE");
    }
}

#[test]
fn an_answer_counts_only_for_its_arguments_and_its_caller() {
    let shop = Shop::open(confirming);
    let client = |name| -> Client { shop.client(Modern).named(name).able_to_ask() };
    let asked = client("owner").result_of("tools/call", refund(1));
    for (name, order) in [("owner", 2), ("clerk", 1)] {
        let again = answering(refund(order), &asked, "accept");
        assert_eq!(client(name).result_of("tools/call", again)["resultType"], "input_required");
    }
    assert_eq!(shop.tally().started, 0);
}
