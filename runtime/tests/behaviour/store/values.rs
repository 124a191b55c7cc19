//! `Json` values, and their previews.

use failure_first::TaskStore;
use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{MAX_BYTES, assert_not_kept, follow, log, notice, whole};
use crate::session::{Session, server};

#[derive(Serialize, JsonSchema)]
struct Report {
    title: &'static str,
    body: String,
    rows: Vec<[usize; 2]>,
    tags: [&'static str; 3],
    id: u64,
    is_final: bool,
}

fn report(size: usize) -> Report {
    Report {
        title: "A \"report\"",
        body: "é".repeat(size),
        rows: (0..size).map(|number| [number, 0]).collect(),
        tags: ["a", "b", "c"],
        id: if size > 1 { u64::MAX } else { 1 },
        is_final: true,
    }
}

#[derive(Serialize, JsonSchema)]
struct Build<T> {
    exit_code: u8,
    log: T,
}

struct Values;

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = MAX_BYTES, store = 50_000))]
impl Values {
    /// Gives a report.
    #[failure_first_tool(effect(additive))]
    async fn report(
        /// How long it is.
        #[bounds(min = 0, max = 50_000)]
        size: usize,
    ) -> Json<Report> {
        Json(report(size))
    }

    /// Gives ids that fit, though their digits as text do not.
    #[failure_first_tool(effect(additive))]
    async fn ids() -> Json<Vec<u64>> {
        Json(vec![u64::MAX; 25])
    }

    /// Gives a log that can shrink.
    #[failure_first_tool(effect(additive))]
    async fn text() -> Json<Build<Text>> {
        Json(Build { exit_code: 1, log: Text::new(log(500)) })
    }

    /// Gives a log that cannot.
    #[failure_first_tool(effect(additive), truncate(keep = tail))]
    async fn string() -> Json<Build<String>> {
        Json(Build { exit_code: 1, log: log(500) })
    }
}

#[tokio::test]
async fn a_value_that_is_too_large_has_a_preview_with_every_short_field() {
    let session = Session::of(Values::tools(Values)).await;
    let reply = session.ok("report", json!({"size": 2_000})).await;
    assert!(reply["complete"] == false && reply.get("value").is_none());

    let preview = &reply["preview"];
    assert_eq!(preview["title"], "A \"report\"");
    assert_eq!(preview["tags"], json!(["a", "b", "c"]));
    assert_eq!(preview["id"], u64::MAX.to_string());
    assert_eq!(preview["is_final"], true);
    let (head, marker) = preview["body"].as_str().unwrap().split_once('[').unwrap();
    assert!(head.len() > 100);
    assert_eq!(marker, format!("...{} bytes cut...]", 4_000 - head.len()));
    let (marker, rows) = preview["rows"].as_array().unwrap().split_last().unwrap();
    assert_eq!(rows[10], json!([10, 0]));
    assert_eq!(*marker, format!("[...{} items cut...]", 2_000 - rows.len()));

    let kept: Value = serde_json::from_str(&follow(&session, notice(&reply)).await).unwrap();
    assert_eq!(kept, json!(report(2_000)));
}

#[tokio::test]
async fn a_value_that_fits_is_as_ever() {
    let reply = Session::of(Values::tools(Values)).await.ok("report", json!({"size": 1})).await;
    assert_eq!(reply, json!({"complete": true, "value": report(1)}));
}

#[tokio::test]
async fn a_log_in_a_value_is_kept_as_raw_text() {
    let session = Session::of(Values::tools(Values)).await;
    let log = log(500);
    let line = r#"{"exit_code":1,"log":"[text 1 follows]"}"#;
    for (tool, member, shown) in
        [("text", "value", "línea 1\t"), ("string", "preview", "línea 500")]
    {
        let reply = session.ok(tool, json!({})).await;
        assert!(reply[member]["log"].as_str().unwrap().contains(shown), "{reply}");
        let expected = format!("{line}\n[text 1, {} bytes]\n{log}", log.len());
        assert_eq!(whole(&session, &reply).await, expected);
    }
}

#[tokio::test]
async fn with_the_store_full_there_is_still_a_preview_and_past_the_store_there_is_none() {
    let full = TaskStore::memory().result_bytes_per_caller(0);
    let session = Session::with(server(Values::tools(Values)).with_task_store(full)).await;
    let reply = session.ok("report", json!({"size": 2_000})).await;
    assert_not_kept(&reply);
    assert_eq!(reply["preview"]["is_final"], true);
    assert_not_kept(&session.ok("text", json!({})).await);

    let reply = session.call("report", json!({"size": 50_000})).await;
    assert_eq!(reply.code(), Some("OUTPUT_TOO_LARGE"));
    assert!(reply.text().contains("was not kept"), "{}", reply.text());
}

#[tokio::test]
async fn integers_whose_digits_are_not_all_listed_can_be_read_exactly() {
    let session = Session::of(Values::tools(Values)).await;
    let reply = session.ok("ids", json!({})).await;
    assert_eq!(reply["value"].as_array().unwrap().len(), 25);
    assert_eq!(whole(&session, &reply).await, format!("{}\n", json!(vec![u64::MAX; 25])));
}
