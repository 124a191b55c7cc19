//! Every item of a batch is accounted for.

use failure_first::prelude::*;
use serde_json::{Value, json};

use crate::session::Session;

/// Handles items, each as its first letter says.
#[failure_first_tool(effect(additive), timeout(cancel, after = "30s"), truncate(max_bytes = 1_500))]
async fn handle(
    /// The items.
    #[bounds(min_items = 0, max_items = 500, each(min_len = 1, max_len = 20))]
    items: Vec<String>,
) -> Result<Batch<Text>, Failure> {
    let batch = Batch::new(&items);
    for (index, item) in items.iter().enumerate() {
        match &item[..1] {
            "s" => continue,
            "r" => batch.fail(index, Failure::rejected("it is odd", "Make it even.")),
            "l" => batch.succeed(index, "long ".repeat(1_000).into()),
            "e" => {
                batch.start(index);
                return Err(Failure::unavailable("the link dropped", "Retry the rest."));
            }
            _ => batch.succeed(index, item.as_str().into()),
        }
    }
    Ok(batch)
}

fn reasons(account: &Value) -> Vec<String> {
    let failed = account["failed"].as_array().unwrap().iter();
    failed
        .map(|it| format!("{} {}", it["item"].as_str().unwrap(), it["reason"].as_str().unwrap()))
        .collect()
}

#[tokio::test]
async fn some_failing_is_a_complete_success_that_says_so() {
    let session = Session::of(tools![handle]).await;
    let reply = session.ok("handle", json!({"items": ["a", "r1", "skipped", "b"]})).await;
    assert!(
        reply["complete"] == true
            && reply["notice"].as_str().unwrap().starts_with("PARTIAL: 2 of 4"),
        "{reply}"
    );
    assert_eq!((&reply["total"], &reply["succeeded"]), (&json!(4), &json!(["a", "b"])));
    assert_eq!(
        reply["failed"][0],
        json!({"item": "r1", "reason": "EXEC_REJECTED", "message": "it is odd", "fix": "Make it even."})
    );
    assert_eq!(reasons(&reply)[1], "skipped NOT_ATTEMPTED");

    let reply = session.call("handle", json!({"items": []})).await;
    assert_eq!(reply.text(), r#"{"complete":true,"total":0,"failed":[],"succeeded":[]}"#);
}

#[tokio::test]
async fn an_error_reply_gives_the_same_account() {
    let session = Session::of(tools![handle]).await;
    let reply = session.call("handle", json!({"items": ["r1", "r2"]})).await;
    assert_eq!(
        [&reply.failure()["code"], &reply.failure()["retry"]],
        ["EXEC_ALL_FAILED", "after_fix"]
    );
    assert_eq!(reasons(&reply.failure()["partial"]), ["r1 EXEC_REJECTED", "r2 EXEC_REJECTED"]);

    let reply = session.call("handle", json!({"items": ["a", "early", "b"]})).await;
    let partial = &reply.failure()["partial"];
    assert_eq!((reply.code(), &partial["succeeded"]), (Some("EXEC_UNAVAILABLE"), &json!(["a"])));
    assert_eq!(reasons(partial), ["early OUTCOME_UNKNOWN", "b NOT_ATTEMPTED"]);
    let in_text = reply.text().lines().nth(1).unwrap().strip_prefix("PARTIAL: ").unwrap();
    assert_eq!(&serde_json::from_str::<Value>(in_text).unwrap(), partial);
}

#[tokio::test]
async fn failures_are_the_last_thing_to_be_cut_and_the_counts_add_up() {
    let session = Session::of(tools![handle]).await;
    for (long, short, failing) in [(3, 0, 1), (0, 400, 3), (40, 40, 5), (1, 1, 400)] {
        let items = [("long", long), ("ok-ok-ok", short), ("r", failing)];
        let items: Vec<_> = items
            .iter()
            .flat_map(|(name, count)| (0..*count).map(move |n| format!("{name}{n}")))
            .collect();
        let reply = session.ok("handle", json!({"items": items})).await;
        let shown = |list: &str| reply[list].as_array().unwrap().len() as u64;
        let omitted = |list: &str| reply["omitted"][list].as_u64().unwrap_or(0);
        assert!(
            reply["complete"] == false
                && reply["notice"].as_str().unwrap().starts_with("TRUNCATED:"),
            "{reply}"
        );
        assert!(reply["notice"].as_str().unwrap().contains("PARTIAL:"));
        assert_eq!(
            [shown("failed") + omitted("failed"), shown("succeeded") + omitted("succeeded")],
            [failing, long + short]
        );
        assert!(omitted("failed") == 0 || shown("succeeded") == 0, "{reply}");
        assert!(shown("failed") >= failing.min(8), "{reply}");
    }
}

#[tokio::test]
async fn the_function_can_be_called_directly() {
    let outcomes = handle(vec!["a".into(), "r".into(), "s".into()]).await.unwrap().into_outcomes();
    let outcomes: Vec<_> = outcomes
        .iter()
        .map(|(label, outcome)| (&**label, outcome.as_ref().map(Result::is_ok)))
        .collect();
    assert_eq!(outcomes, [("a", Some(true)), ("r", Some(false)), ("s", None)]);
}
