//! `Access::Confirm`: a request inside the call on the older revision, a second call on the modern one.

use failure_first::{Access, Effect, Server};
use serde_json::{Value, json};

use crate::client::{BOTH, Client, MODERN, OLDER, code, data};
use crate::shop::Shop;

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
    call["requestState"] = asked["requestState"].clone();
    call
}

async fn refund_and_answer(shop: &Shop, revision: &'static str, action: &str) -> Value {
    let check = |question: &Value| {
        assert_eq!(question["method"], "elicitation/create");
        let message = question["params"]["message"].as_str().unwrap();
        assert!(message.contains("refund") && message.contains("417"), "{message}");
        assert_eq!(shop.tally().started, 0);
    };
    let client = shop.client(revision).user("owner").able_to_ask().connect().await;
    if revision == OLDER {
        let mut reply = client.start("tools/call", refund(417)).await.messages();
        let question = reply.next().await.unwrap();
        check(&question);
        client
            .post(json!({"id": question["id"], "result": {"action": action, "content": {}}}))
            .await;
        return reply.answer().await["result"].take();
    }
    let asked = client.result("tools/call", refund(417)).await;
    check(&asked["inputRequests"]["confirm"]);
    client.result("tools/call", answering(refund(417), &asked, action)).await
}

#[tokio::test]
async fn an_accepted_call_runs_once() {
    for revision in BOTH {
        let shop = Shop::open(confirming).await;
        assert_eq!(data(&refund_and_answer(&shop, revision, "accept").await)["value"], 417);
        assert_eq!(shop.tally().started, 1);
    }
}

#[tokio::test]
async fn a_declined_or_dismissed_call_does_not_run() {
    let shop = Shop::open(confirming).await;
    for revision in BOTH {
        for action in ["decline", "cancel"] {
            assert_eq!(code(&refund_and_answer(&shop, revision, action).await), "EXEC_DENIED");
        }
    }
    assert_eq!(shop.tally().started, 0);
}

#[tokio::test]
async fn a_client_that_cannot_ask_is_refused() {
    let shop = Shop::open(confirming).await;
    for revision in BOTH {
        let client = shop.client(revision).connect().await;
        assert_eq!(code(&client.result("tools/call", refund(1)).await), "EXEC_DENIED");
    }
    assert_eq!(shop.tally().started, 0);
}

#[tokio::test]
async fn bad_arguments_are_refused_before_the_user_is_asked() {
    let shop = Shop::open(confirming).await;
    for revision in BOTH {
        let client = shop.client(revision).able_to_ask().connect().await;
        let first = client.start("tools/call", refund(0)).await.messages().next().await.unwrap();
        assert_eq!(code(&first["result"]), "PARAM_OUT_OF_RANGE");
    }
}

#[tokio::test]
async fn an_answer_counts_only_for_its_arguments_and_its_caller() {
    let shop = Shop::open(confirming).await;
    let client = |name| -> Client { shop.client(MODERN).user(name).able_to_ask() };
    let asked = client("owner").result("tools/call", refund(1)).await;
    for (name, order) in [("owner", 2), ("clerk", 1)] {
        let again = answering(refund(order), &asked, "accept");
        assert_eq!(client(name).result("tools/call", again).await["resultType"], "input_required");
    }
    assert_eq!(shop.tally().started, 0);
}
