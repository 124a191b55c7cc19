//! Lists and batches, which are kept an item a line.

use failure_first::prelude::*;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{MAX_BYTES, assert_not_kept, follow, json_lines, log, notice, whole};
use crate::session::Session;

fn row(number: usize) -> Value {
    json!({"number": number, "name": format!("row \"{number}\"")})
}

fn rows(count: usize) -> Vec<Value> {
    (0..count).map(row).collect()
}

static GATE: Notify = Notify::const_new();

struct Lists;

#[toolbox(
    timeout(cancel, after = "30s"),
    truncate(max_bytes = MAX_BYTES, max_items = 5, store = 50_000)
)]
impl Lists {
    /// Gives rows.
    #[failure_first_tool(effect(additive))]
    async fn listed(
        /// How many.
        #[bounds(min = 0, max = 9_000)]
        count: usize,
    ) -> Vec<Value> {
        rows(count)
    }

    /// Gives the rows of a source that has more.
    #[failure_first_tool(effect(read_only))]
    async fn paged() -> Page<Value> {
        Page::new(rows(100)).total(500)
    }

    /// Gives rows one by one.
    #[failure_first_tool(effect(read_only))]
    async fn lazy() -> Lazy<Value> {
        Lazy::new((0..300).filter(|_| true).map(row))
    }

    /// Gives rows, as a task, and waits for the gate halfway.
    #[failure_first_tool(effect(read_only), timeout(continue, after = "200ms", max_run = "1m"))]
    async fn halting() -> Lazy<Value> {
        Lazy::stream(stream::iter(0..100).then(|number| async move {
            if number == 50 {
                GATE.notified().await;
            }
            row(number)
        }))
    }

    /// Gives rows without end.
    #[failure_first_tool(effect(read_only))]
    async fn endless() -> Lazy<Value> {
        Lazy::new((0..).map(row))
    }

    /// Gives rows until its source fails.
    #[failure_first_tool(effect(read_only))]
    async fn failing() -> Lazy<Value> {
        let failure = Failure::unavailable("the source went away", "Wait.");
        Lazy::try_new(rows(100).into_iter().map(Ok).chain([Err(failure)]))
    }

    /// Gives an item that no page can hold, from a source that it pages.
    #[failure_first_tool(effect(read_only))]
    async fn uneven(window: Window) -> Page<String> {
        let word = |at| if at == 1 { "x".repeat(5_000) } else { format!("word {at}") };
        Page::new((window.offset()..50).take(window.fetch()).map(word)).total(50)
    }

    /// Gives texts that shrink.
    #[failure_first_tool(effect(additive))]
    async fn logs() -> Vec<(u8, Text)> {
        vec![(1, Text::new(log(100))), (2, Text::new(log(200)))]
    }

    /// Fails for some numbers.
    #[failure_first_tool(effect(additive))]
    async fn batch(
        /// How many numbers.
        #[bounds(min = 1, max = 200)]
        count: usize,
        /// Each number that this divides fails.
        #[bounds(min = 1, max = 200)]
        every: usize,
    ) -> Batch<usize> {
        Batch::run_blocking(1..=count, |number| {
            if number.is_multiple_of(every) {
                return Err(Failure::rejected(format!("{number} is refused"), "Skip it."));
            }
            Ok(number)
        })
    }

    /// Builds two things, of which one fails with a log.
    #[failure_first_tool(effect(additive), truncate(max_bytes = 1_000))]
    async fn builds() -> Batch<()> {
        let batch = Batch::new(["good", "bad"]);
        batch.succeed(0, ());
        batch.fail(1, Failure::rejected("it failed", "Fix it.").with_details(log(100)));
        batch
    }
}

async fn session() -> Session {
    Session::of(Lists::tools(Lists)).await
}

/// The items of a reply, and then those that its notice leads to.
async fn all_items(session: &Session, reply: &Value) -> Vec<Value> {
    let mut items = reply["items"].as_array().unwrap().clone();
    items.extend(json_lines(&follow(session, notice(reply)).await));
    items
}

#[tokio::test]
async fn the_notice_leads_to_the_first_item_that_was_not_shown_and_on_to_the_last() {
    let session = session().await;
    let reply = session.ok("listed", json!({"count": 300})).await;
    assert_eq!(reply["returned"], 5);
    assert_eq!(all_items(&session, &reply).await, rows(300));

    let reply = session.ok("lazy", json!({"offset": 10})).await;
    assert_eq!(reply["total"], 300);
    assert_eq!(all_items(&session, &reply).await, rows(300)[10..]);
}

#[tokio::test]
async fn a_source_that_outlasts_its_call_is_kept_to_its_end() {
    let session = session().await;
    let running = session.call("halting", json!({})).await;
    assert_eq!(running.code(), Some("TIMEOUT_STILL_RUNNING"));
    assert!(running.failure()["result_id"].is_null());

    GATE.notify_one();
    let wait = json!({"task_id": running.failure()["task_id"], "wait_seconds": 45});
    let reply = session.ok("task_status", wait).await;
    assert!(!notice(&reply).contains("ended early"), "{reply}");
    assert_eq!(all_items(&session, &reply).await, rows(100));
}

#[tokio::test]
async fn a_page_holds_whole_items_and_an_item_is_found_by_its_text() {
    let session = session().await;
    let id = &session.ok("listed", json!({"count": 300})).await["result_id"];
    let page = session.ok("read_result", json!({"result_id": id})).await;
    assert!(json_lines(page["text"].as_str().unwrap()).len() > 5);

    let found = session.ok("read_result", json!({"result_id": id, "find": "row \"77\""})).await;
    assert_eq!(found["text"], format!("offset {}: {}\n", found["offsets"][0], row(77)));
}

#[tokio::test]
async fn a_list_that_is_whole_or_past_the_store_names_no_result() {
    let session = session().await;
    let reply = session.ok("listed", json!({"count": 5})).await;
    assert!(reply["complete"] == true && reply["result_id"].is_null());
    assert_not_kept(&session.ok("listed", json!({"count": 9_000})).await);

    let endless = session.ok("endless", json!({})).await;
    assert_not_kept(&endless);
    assert_eq!(endless["next_offset"], 5);
}

#[tokio::test]
async fn what_a_source_gave_is_kept_and_is_not_said_to_be_all() {
    let session = session().await;
    for tool in ["paged", "failing"] {
        let reply = session.ok(tool, json!({})).await;
        assert_eq!(all_items(&session, &reply).await, rows(100));
        let at_end = json!({"result_id": reply["result_id"], "offset": 50_000});
        assert!(notice(&session.ok("read_result", at_end).await).contains("its source had more"));
    }
}

#[tokio::test]
async fn a_tool_that_pages_at_its_source_keeps_only_what_paging_cannot_reach() {
    let session = session().await;
    let first = session.ok("uneven", json!({})).await;
    assert_eq!(first["omitted"], json!([1]));
    assert!(notice(&first).contains("Retry with offset=5"), "{first}");
    assert_eq!(json_lines(&follow(&session, notice(&first)).await)[0], "x".repeat(5_000));

    let second = session.ok("uneven", json!({"offset": 5})).await;
    assert!(second["next_offset"] == 10 && second["result_id"].is_null());
}

#[tokio::test]
async fn texts_that_shrank_are_kept_as_they_were() {
    let session = session().await;
    let reply = session.ok("logs", json!({})).await;
    let kept = |number, log: String| {
        format!(
            "[{number},\"[text {number} follows]\"]\n[text {number}, {} bytes]\n{log}",
            log.len()
        )
    };
    assert_eq!(follow(&session, notice(&reply)).await, kept(1, log(100)) + &kept(2, log(200)));
}

fn failed(number: usize) -> Value {
    let message = format!("{number} is refused");
    json!({"item": number.to_string(), "reason": "EXEC_REJECTED", "message": message, "fix": "Skip it."})
}

fn succeeded(number: usize) -> Value {
    json!({"item": number.to_string(), "succeeded": number})
}

#[tokio::test]
async fn a_batch_whose_failures_were_cut_is_read_to_its_end() {
    let session = session().await;
    let reply = session.ok("batch", json!({"count": 200, "every": 2})).await;
    assert!(reply["omitted"]["failed"].as_u64().unwrap() > 90);
    let mut outcomes = reply["failed"].as_array().unwrap().clone();
    outcomes.extend(json_lines(&follow(&session, notice(&reply)).await));
    let expected = (2..=200).step_by(2).map(failed).chain((1..200).step_by(2).map(succeeded));
    assert_eq!(outcomes, expected.collect::<Vec<_>>());
}

#[tokio::test]
async fn a_batch_leads_to_its_first_result_that_was_not_shown_or_to_none() {
    let session = session().await;
    let reply = session.ok("batch", json!({"count": 9, "every": 9})).await;
    assert_eq!(reply["succeeded"], json!([1, 2, 3, 4, 5]));
    assert_eq!(json_lines(&follow(&session, notice(&reply)).await), [6, 7, 8].map(succeeded));

    let reply = session.ok("batch", json!({"count": 3, "every": 2})).await;
    assert!(reply["complete"] == true && reply["result_id"].is_null());
}

#[tokio::test]
async fn a_batch_in_which_all_failed_keeps_every_failure() {
    let session = session().await;
    let reply = session.call("batch", json!({"count": 200, "every": 1})).await;
    assert_eq!(reply.code(), Some("EXEC_ALL_FAILED"));
    let outcomes = json_lines(&whole(&session, reply.failure()).await);
    assert_eq!(outcomes, (1..=200).map(failed).collect::<Vec<_>>());
}

#[tokio::test]
async fn the_details_of_an_item_are_kept_whole() {
    let session = session().await;
    let reply = session.ok("builds", json!({})).await;
    assert_eq!(reply["complete"], false);
    assert!(follow(&session, notice(&reply)).await.contains(&log(100)));
}
