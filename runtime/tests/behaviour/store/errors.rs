//! The details and the partial of an error.

use failure_first::prelude::*;
use serde_json::json;

use super::{MAX_BYTES, NOT_KEPT, follow, log, whole};
use crate::session::Session;

/// Fails with a log.
#[failure_first_tool(
    effect(additive),
    timeout(cancel, after = "30s"),
    truncate(max_bytes = MAX_BYTES, store = 20_000)
)]
async fn build(
    /// How long the log is.
    #[bounds(min = 0, max = 5_000)]
    lines: usize,
    /// A key, which ends the log and each step.
    #[bounds(min_len = 1, max_len = 50, secret)]
    key: Option<String>,
    /// How many steps were done.
    #[bounds(min = 0, max = 500)]
    steps: Option<usize>,
    context: Context,
) -> Result<(), Failure> {
    let key = key.unwrap_or_default();
    if let Some(steps) = steps {
        context.partial((vec![&key; steps], log(steps) + &key));
    }
    Err(Failure::rejected("the build failed", "Fix it.").with_details(log(lines) + &key))
}

/// Is told to stop, and returns its log all the same.
#[failure_first_tool(
    effect(additive),
    timeout(cancel, after = "30s"),
    truncate(max_bytes = MAX_BYTES, store = 20_000)
)]
async fn stopped(
    /// A key, which ends the log.
    #[bounds(min_len = 1, max_len = 50, secret)]
    key: String,
    context: Context,
) -> String {
    context.cancel();
    assert!(context.is_cancelled());
    log(500) + &key
}

#[tokio::test]
async fn what_a_body_returns_after_a_stop_is_kept_as_its_partial() {
    let session = Session::of(tools![stopped]).await;
    let reply = session.call("stopped", json!({"key": "hunter2"})).await;
    assert_eq!(reply.code(), Some("TASK_CANCELLED"));
    assert_eq!(whole(&session, reply.failure()).await, log(500) + "[secret]");
}

#[tokio::test]
async fn the_details_are_read_on_from_where_they_were_cut() {
    let session = Session::of(tools![build]).await;
    let reply = session.call("build", json!({"lines": 500})).await;
    assert!(reply.text().len() <= MAX_BYTES);
    let (lines, details) = reply.text().split_once("\nDETAILS:\n").unwrap();
    assert!(lines.lines().nth_back(1).unwrap().starts_with("Stage: execution."));
    assert!(lines.contains(reply.failure()["result_id"].as_str().unwrap()));
    let (shown, _) = details.split_once("[...").unwrap();
    assert_eq!(shown.to_owned() + &follow(&session, lines).await, log(500));
}

#[tokio::test]
async fn details_that_are_whole_or_past_the_store_name_no_result() {
    let session = Session::of(tools![build]).await;
    for (lines, is_cut) in [(5, false), (5_000, true)] {
        let reply = session.call("build", json!({"lines": lines, "steps": 2})).await;
        assert!(reply.text().len() <= MAX_BYTES);
        assert_eq!(reply.text().contains(NOT_KEPT), is_cut, "{}", reply.text());
        assert!(reply.failure()["result_id"].is_null() && !reply.text().contains("read_result"));
    }
}

#[tokio::test]
async fn what_is_kept_of_an_error_has_lost_its_secrets() {
    let session = Session::of(tools![build]).await;
    let reply = session.call("build", json!({"lines": 500, "key": "hunter2", "steps": 200})).await;
    assert!(reply.text().contains("TRUNCATED: PARTIAL and DETAILS are cut."), "{}", reply.text());

    let long = log(200) + "[secret]";
    let partial = json!([vec!["[secret]"; 200], "[text 1 follows]"]);
    let expected = format!(
        "{partial}\n[text 1, {} bytes]\n{long}\nDETAILS:\n{}[secret]",
        long.len(),
        log(500)
    );
    assert_eq!(whole(&session, reply.failure()).await, expected);
}
