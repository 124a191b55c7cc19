//! A reply names the call to make next, to the model and in `_meta`, and that call works.

use std::future::pending;
use std::time::Duration;

use failure_first::prelude::*;
use failure_first::testing::Reply;
use serde_json::{Value, json};

use crate::session::{Session, server};
use crate::tool;

const REST: &str = "Unless this part is enough, do not answer yet. Reply with only a tool call to";
const ONCE: &str =
    "Unless you have retried already, do not answer yet. Reply with only a tool call to";

fn next_call(reply: &Reply) -> Value {
    let meta = reply.result().meta.as_ref();
    meta.and_then(|meta| meta.get("failure-first/next")).cloned().unwrap_or_default()
}

fn last_line(reply: &Reply) -> &str {
    reply.text().lines().last().unwrap()
}

/// The replies from `first` on, of a program that makes each next call as it is given.
async fn follow(session: &Session, first: Reply) -> Vec<Reply> {
    let mut next = next_call(&first);
    let mut replies = vec![first];
    while let Some(name) = next["name"].as_str() {
        assert!(replies.len() < 100, "the calls do not end");
        let reply = session.call(name, next["arguments"].clone()).await;
        assert!(!reply.is_error(), "{}", reply.text());
        next = next_call(&reply);
        replies.push(reply);
    }
    replies
}

fn document() -> String {
    (0..300).map(|line| format!("line \"{line}\"\n")).collect()
}

tool!(truncate(max_items = 4, max_bytes = 1_000) async fn numbers(
    /** A tag. */ #[bounds(min_len = 1, max_len = 5_000)] tag: String,
) -> Vec<u32> {
    drop(tag);
    (0..10).collect()
});

tool!(truncate(max_items = 4, max_bytes = 1_000, paging = cursor) async fn upstream(window: Window) -> Page<u32> {
    let start: u32 = window.cursor().map_or(0, |token| token.parse().unwrap());
    let next = if start < 5 { "5" } else { "" };
    Page::new(start..start + 5).next(next)
});

tool!(truncate(max_bytes = 900) async fn text() -> String { document() });
tool!(truncate(max_bytes = 900) with(plain) async fn plain_text() -> String { document() });
tool!(truncate(max_bytes = 900, paging = none, store = 9_000) async fn kept() -> String { document() });

tool!(truncate(max_items = 4, max_bytes = 1_000) async fn private(
    /** A key. */ #[bounds(min_len = 1, max_len = 50, secret)] key: String,
) -> Vec<u32> {
    drop(key);
    (0..10).collect()
});

#[tokio::test]
async fn the_next_calls_of_a_list_give_each_item_once() {
    let session = Session::of(tools![numbers, upstream].prefixed("our")).await;
    for (tool, arguments) in [
        ("our_numbers", json!({"tag": "a \"b\""})),
        ("our_numbers", json!({"tag": "a", "limit": "1"})),
        ("our_upstream", json!({})),
    ] {
        let pages = follow(&session, session.call(tool, arguments).await).await;
        let items = pages.iter().flat_map(|page| page.json()["items"].as_array().unwrap().clone());
        assert_eq!(Value::from_iter(items), Value::from_iter(0..10), "{tool}");

        let (last, earlier) = pages.split_last().unwrap();
        assert!(last.json().get("next").is_none() && last.result().meta.is_none());
        for page in earlier {
            let sentence = format!("{REST} {tool} with {}", next_call(page)["arguments"]);
            assert!(page.text().ends_with(&format!(r#","next":{}}}"#, json!(sentence))));
        }
    }
}

#[tokio::test]
async fn the_next_calls_of_a_text_give_all_of_it() {
    let session = Session::of(tools![text, plain_text, kept]).await;
    for (tool, reader) in [("text", "text"), ("plain_text", "plain_text"), ("kept", "read_result")]
    {
        let pages = follow(&session, session.call(tool, json!({})).await).await;
        assert_eq!(pages.iter().map(Reply::body).collect::<String>(), document(), "{tool}");
        for page in &pages[..pages.len() - 1] {
            let sentence = format!("{REST} {reader} with {}", next_call(page)["arguments"]);
            assert_eq!(page.json()["next"], sentence);
            let is_last_line = page.text().contains(&format!("\nNEXT: {sentence}\n\n"));
            assert_eq!(is_last_line, tool == "plain_text");
        }
    }
}

#[tokio::test]
async fn a_search_of_a_kept_result_goes_on_with_its_text() {
    let session = Session::of(tools![kept]).await;
    let id = session.ok("kept", json!({})).await["result_id"].clone();
    let first = session.call("read_result", json!({"result_id": id, "find": "line"})).await;
    let pages = follow(&session, first).await;
    let places = pages.iter().map(|page| page.json()["offsets"].as_array().unwrap().len());
    assert_eq!(places.sum::<usize>(), 300);
}

#[tokio::test]
async fn arguments_that_must_not_or_cannot_be_repeated_are_called_the_same() {
    let server = server(tools![numbers, private]);
    let session = Session::with(server).await;
    for (tool, arguments) in [
        ("private", json!({"key": "hunter2"})),
        ("numbers", json!({"tag": "hunter2".repeat(400)})),
        ("numbers", json!({"tag": "hunter2", "Offset": 0})),
        ("numbers", json!({"args": {"tag": "hunter2"}})),
    ] {
        let reply = session.call(tool, arguments).await;
        let sentence = format!(r#"{REST} {tool} with the same arguments, but {{"offset":4}}"#);
        assert_eq!(reply.json()["next"], sentence);
        assert_eq!(next_call(&reply), json!({"name": tool, "changed_arguments": {"offset": 4}}));
        assert!(!json!(reply.result()).to_string().contains("hunter2"));
    }
}

#[tokio::test]
async fn a_sentence_is_one_short_line_even_where_a_program_gets_the_whole_call() {
    let session = Session::of(tools![numbers]).await;
    for tag in ["x".repeat(400), "a\u{2028}b".to_owned()] {
        let reply = session.call("numbers", json!({"tag": tag})).await;
        assert!(reply.json()["next"].as_str().unwrap().ends_with(r#"but {"offset":4}"#));
        assert_eq!(next_call(&reply)["arguments"], json!({"tag": tag, "offset": 4}));
    }
}

#[tokio::test]
async fn a_key_that_the_client_adds_is_not_shown_to_the_model() {
    let session = Session::with(server(tools![numbers]).with_ignored_keys(["session"])).await;
    let reply = session.call("numbers", json!({"tag": "a", "session": "hunter2"})).await;
    assert_eq!(next_call(&reply)["arguments"], json!({"tag": "a", "offset": 4}));
}

tool!(truncate(max_items = 4, max_bytes = 512) async fn wide() -> Vec<String> {
    vec!["x".repeat(300); 2]
});

#[tokio::test]
async fn the_only_item_of_a_page_does_not_make_way_for_the_sentence() {
    let reply = Session::of(tools![wide]).await.call("wide", json!({})).await;
    assert_eq!(reply.json()["returned"], 1);
    assert!(reply.json().get("next").is_none());
    assert_eq!(next_call(&reply), json!({"name": "wide", "arguments": {"offset": 1}}));
}

/// Fails as `how` says.
async fn fail(how: &str) -> Result<String, Failure> {
    let down = || Failure::unavailable("it is down", "Try again.");
    match how {
        "down" => Err(down()),
        "paused" => Err(down().retry_after(Duration::from_secs(90))),
        "unknown" => Err(Failure::from_status(502, "no answer", "Try again.")),
        "missing" => Err(Failure::not_found("it is not there", "Pick another.")),
        "denied" => Err(Failure::denied("no", "Ask the user.")),
        "broken" => Err(Failure::internal("oops")),
        "loud" => Err(down().with_details("x".repeat(4_000))),
        "slow" => pending().await,
        _ => Ok(how.to_owned()),
    }
}

#[derive(ToolInput)]
struct How(#[bounds(min_len = 1, max_len = 20)] String);

struct Failing;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 2_000))]
impl Failing {
    /// Reads.
    #[failure_first_tool(effect(read_only))]
    async fn reads(
        /** How. */
        how: How,
    ) -> Result<String, Failure> {
        fail(&how.0).await
    }

    /// Writes.
    #[failure_first_tool(effect(additive))]
    async fn writes(
        /** How. */
        how: How,
    ) -> Result<String, Failure> {
        fail(&how.0).await
    }

    /// Writes, once a minute.
    #[failure_first_tool(effect(additive), rate(calls = 1, per = "1m"))]
    async fn rationed(
        /** How. */
        how: How,
    ) -> String {
        how.0
    }

    /// Works long.
    #[failure_first_tool(effect(additive), timeout(continue, after = "1s", max_run = "1h"))]
    async fn continues() {
        tokio::time::sleep(Duration::from_secs(5)).await;
    }

    /// Works in the background.
    #[failure_first_tool(effect(additive), timeout(async, max_run = "1h"))]
    async fn starts() {
        tokio::time::sleep(Duration::from_secs(5)).await;
    }

    /// Adds several.
    #[failure_first_tool(effect(additive))]
    async fn add_all(
        /** How. */
        #[bounds(min_items = 1, max_items = 9, each(min_len = 1, max_len = 20))]
        items: Vec<String>,
        /** One for each. */
        #[bounds(min_items = 0, max_items = 9, each(min = 0, max = 9))]
        weights: Option<Vec<u8>>,
    ) -> Batch<String> {
        drop(weights);
        Batch::run(items, async |how| fail(&how).await).await
    }

    /// Sets two or more.
    #[failure_first_tool(effect(destructive, idempotent))]
    async fn set_all(
        /** How. */
        #[bounds(min_items = 2, max_items = 9, each(min_len = 1, max_len = 20))]
        items: Vec<String>,
    ) -> Batch<String> {
        Batch::run(items, async |how| fail(&how).await).await
    }

    /// Adds several, and then one thing more.
    #[failure_first_tool(effect(additive))]
    async fn publish(
        /** How. */
        #[bounds(min_items = 1, max_items = 9, each(min_len = 1, max_len = 20))]
        items: Vec<String>,
    ) {
        Batch::run(items, async |how| fail(&how).await).await;
    }

    /// Adds several, in another order than they were sent in.
    #[failure_first_tool(effect(additive))]
    async fn add_reversed(
        /** How. */
        #[bounds(min_items = 1, max_items = 9, each(min_len = 1, max_len = 20))]
        items: Vec<String>,
    ) -> Batch<String> {
        Batch::run(items.into_iter().rev(), async |how| fail(&how).await).await
    }
}

async fn failing() -> Session {
    Session::of(Failing::tools(Failing)).await
}

#[tokio::test(start_paused = true)]
async fn the_same_call_is_named_only_if_it_may_succeed_and_cannot_repeat_a_write() {
    let session = failing().await;
    for (how, after_read, after_write) in [
        ("down", true, true),
        ("unknown", true, false),
        ("slow", true, false),
        ("denied", false, false),
        ("broken", false, false),
    ] {
        for (tool, is_named) in [("reads", after_read), ("writes", after_write)] {
            let arguments = json!({"how": how});
            let reply = session.call(tool, arguments.clone()).await;
            if is_named {
                let line = format!("There is no result yet. {ONCE} {tool} with {arguments}");
                assert_eq!(last_line(&reply), line);
                assert_eq!(next_call(&reply), json!({"name": tool, "arguments": arguments}));
            } else {
                assert!(last_line(&reply).starts_with("Stage: "), "{}", reply.text());
                assert_eq!(next_call(&reply), Value::Null);
            }
        }
    }
}

#[tokio::test]
async fn a_long_wait_gets_no_order_to_call_at_once() {
    let session = failing().await;
    session.ok("rationed", json!({"how": "paused"})).await;
    for tool in ["reads", "rationed"] {
        let reply = session.call(tool, json!({"how": "paused"})).await;
        let line = format!(r#"After that wait, call {tool} with {{"how":"paused"}}"#);
        assert_eq!(last_line(&reply), format!("There is no result yet. {line}"));
        assert_eq!(next_call(&reply)["name"], tool);
    }
}

#[tokio::test]
async fn a_call_that_only_the_model_can_correct_is_asked_for_and_not_named() {
    let session = failing().await;
    let refused = session.call("reads", json!({"how": 5})).await;
    assert_eq!(
        refused.text(),
        "PARAM_TYPE_MISMATCH: field 'how' expected string, got number(5). Retry with a string value.\n\
         Stage: validation. The tool did not run.\n\
         There is no result yet. Reply with only a corrected tool call to reads that does what the user asked."
    );
    let missing = session.call("reads", json!({"how": "missing"})).await;
    assert!(last_line(&missing).ends_with("that does what the user asked, if there is one."));
    let unknown_task = session.call("task_status", json!({"task_id": "a"})).await;
    assert!(last_line(&unknown_task).starts_with("Stage: "));
    for reply in [refused, missing, unknown_task] {
        assert_eq!(next_call(&reply), Value::Null);
    }
}

#[tokio::test]
async fn details_follow_the_sentence_and_the_error_still_fits() {
    let reply = failing().await.call("reads", json!({"how": "loud"})).await;
    assert!(reply.text().contains("reads with {\"how\":\"loud\"}\nDETAILS:\nxxx"));
    assert!((1_900..=2_000).contains(&reply.text().len()), "{}", reply.text().len());
}

#[tokio::test(start_paused = true)]
async fn work_that_goes_on_is_followed_to_its_result() {
    let session = failing().await;
    for tool in ["continues", "starts"] {
        let first = session.call(tool, json!({})).await;
        assert!(first.text().contains("There is no result yet."), "{}", first.text());
        assert_eq!(next_call(&first)["name"], "task_status");
        let replies = follow(&session, first).await;
        assert_eq!(replies.last().unwrap().json(), &json!({"complete": true, "value": null}));
    }
}

#[tokio::test]
async fn a_tool_of_a_group_that_is_off_names_the_call_that_enables_it() {
    let session = Session::of(tools![text].on_demand("texts", "Long texts")).await;
    let refused = session.call("text", json!({})).await;
    assert!(last_line(&refused).ends_with(r#"enable_tools with {"group":"texts"}"#));
    follow(&session, refused).await;
    session.ok("text", json!({})).await;
}

#[tokio::test(start_paused = true)]
async fn a_batch_names_the_items_that_are_worth_sending_again_and_safe_to() {
    let session = failing().await;
    for (tool, items, expected) in [
        ("add_all", json!(["a", "down", "denied", "unknown", "paused"]), json!(["down"])),
        ("add_all", json!(["down", "denied"]), json!(["down"])),
        ("add_all", json!(["a", "slow", "b"]), json!(["b"])),
        ("set_all", json!(["a", "slow", "b"]), json!(["slow", "b"])),
        ("set_all", json!(["a", "unknown", "down"]), json!(["unknown", "down"])),
    ] {
        let reply = session.call(tool, json!({"items": items})).await;
        let arguments = json!({"items": expected});
        assert_eq!(next_call(&reply), json!({"name": tool, "arguments": arguments}), "{items}");
        let said = reply.json()["next"].as_str().unwrap_or_else(|| last_line(&reply));
        assert_eq!(said, format!("{ONCE} {tool} with {arguments}"));
    }
}

#[tokio::test]
async fn a_batch_names_no_call_that_is_a_guess_or_would_be_refused() {
    let session = failing().await;
    for (tool, arguments) in [
        ("add_all", json!({"items": ["a", "denied"]})),
        ("add_all", json!({"items": ["a", "down"], "weights": [1, 2]})),
        ("add_reversed", json!({"items": ["a", "down"]})),
        ("set_all", json!({"items": ["a", "down"]})),
    ] {
        let reply = session.call(tool, arguments).await;
        assert_eq!(reply.json()["failed"].as_array().unwrap().len(), 1, "{}", reply.text());
        assert!(reply.json().get("next").is_none(), "{}", reply.text());
        assert_eq!(next_call(&reply), Value::Null);
    }
}

#[tokio::test(start_paused = true)]
async fn an_error_names_no_items_that_would_repeat_other_work_or_must_wait() {
    let session = failing().await;
    for (tool, items) in [("publish", ["a", "slow", "b"]), ("set_all", ["paused"; 3])] {
        let reply = session.call(tool, json!({"items": items})).await;
        assert_eq!(reply.failure()["partial"]["total"], 3, "{}", reply.text());
        assert!(last_line(&reply).starts_with("Stage: "), "{}", reply.text());
        assert_eq!(next_call(&reply), Value::Null);
    }
}
