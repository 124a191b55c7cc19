//! Keys that a toolbox declares once, and durations that are constants.

use std::time::Duration;

use failure_first::prelude::*;
use serde_json::{Value, json};

use crate::session::Session;

const UPSTREAM: Duration = Duration::from_secs(20);

struct Shop;

#[toolbox(
    timeout(continue, after = UPSTREAM, max_run = Self::LONGEST),
    truncate(max_bytes = 2_000, max_items = 4, default_items = 3, keep = head, paging = offset),
    errors(not_found, remedy = "List the orders."),
)]
impl Shop {
    const LONGEST: Duration = Duration::from_secs(120);

    /// Lists.
    #[failure_first_tool(effect(read_only))]
    fn list(&self) -> Vec<u8> {
        (1..=9).collect()
    }

    /// Lists fewer than the block's default.
    #[failure_first_tool(effect(read_only), truncate(max_items = 2), timeout(after = "1s"))]
    fn list_few(&self) -> Vec<u8> {
        (1..=9).collect()
    }

    /// Reads.
    #[failure_first_tool(effect(read_only), truncate(keep = tail), timeout(async))]
    fn read(&self) -> String {
        "text".into()
    }

    /// Writes, and lists what it wrote.
    #[failure_first_tool(effect(additive), timeout(cancel))]
    async fn write(&self) -> Vec<u8> {
        (1..=9).collect()
    }

    /// Counts, from an `offset` of its own.
    #[failure_first_tool(
        effect(read_only),
        rate(calls = 5, per = UPSTREAM.saturating_mul(3)),
        breaker(failures = 2, cooldown = Duration::from_millis(1_500)),
    )]
    fn count(
        &self,
        /// Where to start.
        #[bounds(min = 0, max = 9)]
        offset: u8,
    ) -> u8 {
        offset + 1
    }

    /// Does several things.
    #[failure_first_tool(effect(destructive))]
    fn batch(&self) -> Batch<u8> {
        Batch::run_blocking(1..=9, Ok::<u8, Failure>)
    }

    /// Fails as the block says.
    #[failure_first_tool(effect(read_only))]
    fn fail(&self) -> Result<(), String> {
        Err("no order 7".into())
    }

    /// Fails with a class of its own.
    #[failure_first_tool(effect(read_only), errors(denied))]
    fn fail_with_class(&self) -> Result<(), String> {
        self.fail()
    }

    /// Fails with a remedy of its own.
    #[failure_first_tool(effect(read_only), errors(remedy = "Ask."))]
    fn fail_with_remedy(&self) -> Result<(), String> {
        self.fail()
    }

    /// Fails in private.
    #[failure_first_tool(effect(read_only), errors(internal))]
    fn fail_in_private(&self) -> Result<(), String> {
        self.fail()
    }
}

async fn shop() -> Session {
    Session::of(Shop::tools(Shop)).await
}

async fn contract(session: &Session, tool: &str) -> Value {
    session.listed(tool).await["_meta"]["failure-first/contract"].take()
}

#[tokio::test]
async fn a_tool_has_the_keys_of_its_block() {
    let session = shop().await;
    let page = session.ok("list", json!({})).await;
    assert_eq!(page["items"], json!([1, 2, 3]));
    assert_eq!(page["next_offset"], 3);
    let timeout = json!({"mode": "continue", "after_ms": 20_000, "max_run_ms": 120_000});
    assert_eq!(contract(&session, "list").await["timeout"], timeout);
}

#[tokio::test]
async fn a_tools_own_keys_win_one_by_one() {
    let session = shop().await;
    let few = contract(&session, "list_few").await;
    assert_eq!(
        few["timeout"],
        json!({"mode": "continue", "after_ms": 1_000, "max_run_ms": 120_000})
    );
    assert_eq!(few["truncate"]["max_bytes"], 2_000);
    let read = contract(&session, "read").await;
    assert_eq!(read["timeout"], json!({"mode": "async", "max_run_ms": 120_000}));
    let write = contract(&session, "write").await;
    assert_eq!(write["timeout"], json!({"mode": "cancel", "after_ms": 20_000}));
}

#[tokio::test]
async fn a_key_that_does_not_apply_is_passed_over() {
    let session = shop().await;
    assert_eq!(session.ok("list_few", json!({})).await["items"], json!([1, 2]));
    assert_eq!(session.ok("count", json!({"offset": 4})).await["value"], 5);

    let written = session.ok("write", json!({})).await;
    assert_eq!(written["items"], json!([1, 2, 3]));
    assert_eq!(written.get("next_offset"), None);

    let of_text = json!({"max_bytes": 2_000, "keep": "tail", "paging": "none"});
    assert_eq!(contract(&session, "read").await["truncate"], of_text);
}

#[tokio::test]
async fn max_items_applies_to_a_batch() {
    let session = shop().await;
    assert_eq!(session.ok("batch", json!({})).await["succeeded"], json!([1, 2, 3, 4]));
    assert_eq!(contract(&session, "batch").await["truncate"].get("default_items"), None);
}

#[tokio::test]
async fn a_class_and_a_remedy_are_inherited_apart() {
    let session = shop().await;
    for (tool, start) in [
        ("fail", "EXEC_NOT_FOUND: no order 7. List the orders."),
        ("fail_with_class", "EXEC_DENIED: no order 7. List the orders."),
        ("fail_with_remedy", "EXEC_NOT_FOUND: no order 7. Ask."),
        ("fail_in_private", "EXEC_INTERNAL: the tool has a fault of its own"),
    ] {
        let reply = session.call(tool, json!({})).await;
        assert!(reply.text().starts_with(start), "{}", reply.text());
    }
}

#[tokio::test]
async fn a_rate_and_a_breaker_take_constant_durations() {
    let count = contract(&shop().await, "count").await;
    assert_eq!(count["rate"]["per_ms"], 60_000);
    assert_eq!(count["breaker"]["cooldown_ms"], 1_500);
}

struct Slow<const MILLIS: u64>;

#[toolbox(
    timeout(cancel, after = Duration::from_millis(MILLIS)),
    truncate(max_bytes = 512, max_items = 2, paging = cursor),
)]
impl<const MILLIS: u64> Slow<MILLIS> {
    /// Never ends.
    #[failure_first_tool(effect(read_only))]
    async fn wait(&self) {
        std::future::pending().await
    }

    /// Has no cursor to pass on.
    #[failure_first_tool(effect(read_only))]
    async fn list(&self) -> Vec<u8> {
        vec![1, 2, 3]
    }

    /// Has one.
    #[failure_first_tool(effect(read_only))]
    async fn page(&self, _window: Window) -> Page<u8> {
        Page::new(vec![1])
    }
}

#[tokio::test]
async fn the_keys_of_a_generic_block_may_name_its_parameters() {
    let session = Session::of(Slow::tools(Slow::<20>)).await;
    let reply = session.call("wait", json!({})).await;
    assert_eq!(reply.code(), Some("TIMEOUT_CANCELLED"));
    assert!(reply.text().contains("20ms"), "{}", reply.text());
}

#[tokio::test]
async fn only_a_tool_that_can_page_by_cursor_inherits_that() {
    let session = Session::of(Slow::tools(Slow::<9_000>)).await;
    assert_eq!(contract(&session, "page").await["truncate"]["paging"], "cursor");
    assert_eq!(session.ok("list", json!({})).await["next_offset"], 2);
}

struct Logs;

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = 512, keep = tail))]
impl Logs {
    /// Gives the end.
    #[failure_first_tool(effect(read_only))]
    async fn last() -> String {
        format!("start{}end", " ".repeat(900))
    }

    /// Gives the start.
    #[failure_first_tool(effect(read_only), truncate(keep = head))]
    async fn first() -> String {
        Self::last().await
    }

    /// Gives it all, page by page.
    #[failure_first_tool(effect(read_only), truncate(paging = offset))]
    async fn paged() -> String {
        Self::last().await
    }
}

#[tokio::test]
async fn a_tool_that_asks_to_page_its_text_keeps_the_head() {
    let session = Session::of(Logs::tools(Logs)).await;
    for (tool, kept) in [("last", "end"), ("first", "start"), ("paged", "start")] {
        assert_eq!(session.ok(tool, json!({})).await["text"].as_str().unwrap().trim(), kept);
    }
}
