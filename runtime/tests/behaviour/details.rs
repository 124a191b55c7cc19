//! The text that an author adds to a failure with `with_details`.

use failure_first::prelude::*;
use rmcp::ServiceError;
use rmcp::model::{ReadResourceRequestParams, Resource};
use serde_json::json;

use crate::session::{Session, server};

const LABEL: &str = "\nDETAILS:\n";

fn log(lines: usize) -> String {
    (0..lines).map(|line| format!("é line {line}\r\n")).collect()
}

fn broken(details: String) -> Failure {
    Failure::rejected("the build failed", "Fix it.").with_details(details)
}

macro_rules! builds {
    ($($name:ident($timeout:tt, $keep:ident);)*) => {$(
        /// Fails with a log.
        #[failure_first_tool(effect(read_only), timeout $timeout, truncate(max_bytes = 700, keep = $keep))]
        async fn $name(
            /// How long the log is.
            #[bounds(min = 0, max = 100_000)]
            lines: usize,
        ) -> Result<String, Failure> {
            Err(broken(log(lines)))
        }
    )*};
}

builds! {
    head((cancel, after = "30s"), head);
    tail((cancel, after = "30s"), tail);
    ends((cancel, after = "30s"), ends);
    later((async, max_run = "30s"), tail);
}

/// What is shown before and after the marker, and how many bytes it counts.
fn parts(text: &str) -> (&str, usize, &str) {
    let (_, details) = text.split_once(LABEL).unwrap();
    let (before, rest) = details.split_once("[...").unwrap();
    let (missing, after) = rest.split_once(" bytes cut...]").unwrap();
    (before, missing.parse().unwrap(), after)
}

#[tokio::test]
async fn details_follow_the_librarys_lines_as_they_are() {
    let session = Session::of(tools![head]).await;
    let lines = "EXEC_REJECTED: the build failed. Fix it.\n\
        Stage: execution. Nothing was changed.\n\
        There is no result yet. Reply with only a corrected tool call that does what the user asked, if there is one.";
    let reply = session.call("head", json!({"lines": 2})).await;
    assert_eq!(reply.text(), format!("{lines}\nDETAILS:\né line 0\r\né line 1\r\n"));
    assert_eq!(reply.failure()["faults"][0]["message"], "the build failed");
    assert_eq!(session.call("head", json!({"lines": 0})).await.text(), lines);
}

#[tokio::test]
async fn details_are_cut_as_the_tool_declares_and_every_byte_is_accounted_for() {
    let session = Session::of(tools![head, tail, ends]).await;
    for (tool, keeps) in [("head", (true, false)), ("tail", (false, true)), ("ends", (true, true))]
    {
        for lines in (40..60).chain([100_000]) {
            let whole = log(lines);
            let reply = session.call(tool, json!({"lines": lines})).await;
            let text = reply.text();
            assert!((450..=700).contains(&text.len()), "{tool} {lines}: {text}");
            if text.ends_with(&whole) {
                continue;
            }
            let (before, missing, after) = parts(text);
            assert_eq!((!before.is_empty(), !after.is_empty()), keeps, "{text}");
            assert!(whole.starts_with(before) && whole.ends_with(after), "{text}");
            assert_eq!(before.len() + missing + after.len(), whole.len());
        }
    }
}

#[tokio::test]
async fn a_task_keeps_its_details() {
    let session = Session::of(tools![later]).await;
    let handle = session.ok("later", json!({"lines": 500})).await;
    let wait = json!({"task_id": handle["task_id"], "wait_seconds": 30});
    let reply = session.call("task_status", wait).await;
    assert!(reply.text().len() <= 700 && reply.text().ends_with("é line 499\r\n"));
    assert!(parts(reply.text()).1 > 0);
}

crate::tool!(
    truncate(max_bytes = 512)
    async fn leak(
        /// A token.
        #[bounds(min_len = 1, max_len = 100, secret)]
        token: String,
        /// What comes before it.
        #[bounds(min = 0, max = 1_000)]
        padding: usize,
    ) -> Result<(), Failure> {
        Err(broken(format!("{}{token}{}", ".".repeat(padding), ".".repeat(1_000))))
    }
);

#[tokio::test]
async fn no_cut_leaves_a_part_of_a_secret() {
    let session = Session::of(tools![leak]).await;
    for padding in (0..500).step_by(20) {
        let reply =
            session.call("leak", json!({"token": "Z".repeat(60), "padding": padding})).await;
        assert!(!reply.text().contains('Z'), "{}", reply.text());
        assert!(padding > 200 || reply.text().contains("[secret]"), "{}", reply.text());
    }
}

crate::tool!(
    async fn build_each() -> Batch<usize> {
        let build = async |lines| if lines == 0 { Ok(lines) } else { Err(broken(log(lines))) };
        Batch::run([0, 1, 10_000], build).await
    }
);

#[tokio::test]
async fn an_item_of_a_batch_has_its_details_in_its_message() {
    let reply = Session::of(tools![build_each]).await.ok("build_each", json!({})).await;
    assert_eq!(reply["failed"][0]["message"], r"the build failed. DETAILS: é line 0\r\n");
    let long = reply["failed"][1]["message"].as_str().unwrap();
    assert!(long.len() <= 600 && long.ends_with(" bytes cut...]"), "{long}");
}

#[tokio::test]
async fn details_that_no_truncate_applies_to_are_bounded_too() {
    let server = server(tools![head]);
    let handle = server.handle();
    let read = || async { Err(broken(log(10_000))) };
    handle.add_resource(Resource::new("test://log", "log"), read).unwrap();
    let session = Session::with(server).await;
    let read_error = async || {
        let request = ReadResourceRequestParams::new("test://log");
        match session.client.peer().read_resource(request).await {
            Err(ServiceError::McpError(error)) => error.message,
            other => panic!("{other:?}"),
        }
    };
    let of_resource = read_error().await;
    handle.disable_resource("test://log", broken(log(10_000))).unwrap();
    handle.disable_tool("head", broken(log(10_000))).unwrap();
    let of_disabled_tool = session.call("head", json!({"lines": 1})).await;
    for text in [&of_resource, &read_error().await, of_disabled_tool.text()] {
        let (before, missing, after) = parts(text);
        assert!(text.len() <= 2_000 && !before.is_empty() && !after.is_empty(), "{text}");
        assert_eq!(before.len() + missing + after.len(), log(10_000).len());
    }
}
