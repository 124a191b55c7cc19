//! What the model is told of an upstream's HTTP status.

use std::time::Duration;

use failure_first::prelude::*;
use serde_json::json;

use crate::session::Session;

fn failure(status: u16) -> Failure {
    Failure::from_status(status, "the tracker said no", "Ask again")
}

macro_rules! upstream {
    ($($name:ident($($keys:tt)*);)*) => {$(
        /// Fails.
        #[failure_first_tool($($keys)*, timeout(cancel, after = "30s"), truncate(max_bytes = 512))]
        async fn $name(
            /// The upstream's answer.
            #[bounds(min = 0, max = 65_535)]
            status: u16,
        ) -> Result<(), Failure> {
            Err(failure(status).retry_after(Duration::from_secs(3)))
        }
    )*};
}

upstream! {
    get(effect(read_only));
    put(effect(destructive, idempotent));
    post(effect(additive));
    guarded(effect(read_only), breaker(failures = 2, cooldown = "1m"));
}

/// Fails for each item.
#[failure_first_tool(effect(additive), timeout(cancel, after = "30s"), truncate(max_bytes = 2_000))]
async fn post_each(
    /// The upstream's answers.
    #[bounds(min_items = 1, max_items = 5, each(min = 0, max = 999))]
    statuses: Vec<u16>,
) -> Batch<u8> {
    Batch::run(statuses, async |status| Err(failure(status))).await
}

#[tokio::test]
async fn a_status_has_a_class_and_the_authors_words_reach_the_model() {
    let session = Session::of(tools![get, put, post]).await;
    let classes: [(&[u16], _, _, _); 6] = [
        (&[404, 410], "EXEC_NOT_FOUND", "after_fix", "after_fix"),
        (&[401, 403, 407, 451], "EXEC_DENIED", "never", "never"),
        (&[400, 409, 422, 499, 501, 505], "EXEC_REJECTED", "after_fix", "after_fix"),
        (&[408, 425, 429, 503], "EXEC_UNAVAILABLE", "later", "later"),
        (&[500, 502, 504, 599], "EXEC_UNAVAILABLE", "later", "unsafe"),
        (&[0, 100, 200, 302, 399, 600, 65_535], "EXEC_INTERNAL", "safe", "unsafe"),
    ];
    for (statuses, code, if_repeatable, if_not) in classes {
        for status in statuses {
            for (tool, retry) in [("get", if_repeatable), ("put", if_repeatable), ("post", if_not)]
            {
                let reply = session.call(tool, json!({"status": status})).await;
                let text = reply.text();
                assert!(text.starts_with(&format!("{code}: the tracker said no")), "{text}");
                assert!(text.contains(". Ask again.\n"), "{text}");
                assert_eq!(reply.failure()["retry"], retry, "{tool} {status}");
                assert_eq!(text.ends_with("check before you retry."), retry == "unsafe", "{text}");
                assert_eq!(text.contains("Retry in 3s.\n"), retry == "later", "{text}");
            }
        }
    }
}

#[tokio::test]
async fn an_item_that_may_have_landed_says_so_and_makes_a_retry_of_its_batch_unsafe() {
    let session = Session::of(tools![post_each]).await;
    for (statuses, retry) in [([429, 503], "later"), ([502, 503], "unsafe"), ([502, 504], "unsafe")]
    {
        let reply = session.call("post_each", json!({"statuses": statuses})).await;
        assert_eq!(reply.failure()["retry"], retry, "{statuses:?}");
        let fix = reply.failure()["partial"]["failed"][0]["fix"].as_str().unwrap();
        assert_eq!(fix.starts_with("It may have taken effect"), retry == "unsafe", "{fix}");
    }
}

#[tokio::test]
async fn a_rate_limit_upstream_opens_the_breaker_and_a_callers_mistake_does_not() {
    let session = Session::of(tools![guarded]).await;
    for status in [404, 403, 422, 429, 429] {
        let reply = session.call("guarded", json!({"status": status})).await;
        assert!(reply.text().contains("the tracker said no"), "{}", reply.text());
    }
    let reply = session.call("guarded", json!({"status": 404})).await;
    assert!(reply.text().contains("paused"), "{}", reply.text());
}

/// Is asked for a pause at its second item.
#[failure_first_tool(effect(additive), timeout(cancel, after = "30s"), truncate(max_bytes = 2_000))]
async fn throttled() -> Batch<u8> {
    let pause = failure(429).retry_after(Duration::from_millis(2_500));
    Batch::run([1, 2], async |item| if item == 1 { Ok(item) } else { Err(pause.clone()) }).await
}

#[tokio::test]
async fn an_item_of_a_batch_says_how_long_to_wait() {
    let reply = Session::of(tools![throttled]).await.ok("throttled", json!({})).await;
    assert_eq!(reply["failed"][0]["fix"], "Wait 3s first. Ask again");
}
