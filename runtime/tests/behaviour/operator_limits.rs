//! `Limits`: an operator's figures in the place of those that the tools declare.

use std::time::Duration;

use failure_first::prelude::*;
use failure_first::testing::check_boundaries;
use failure_first::{Limits, ToolLimits};
use serde_json::{Value, json};

use crate::limits::Desk;
use crate::session::{Session, server};
use crate::tool;

/// Counts to a thousand.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "30s"),
    truncate(max_bytes = 8_000, max_items = 50, default_items = 10),
    rate(calls = 600, per = "1h", by = caller)
)]
async fn numbers() -> Vec<u32> {
    (0..1_000).collect()
}

/// The same tool, as its author would have declared it with the figures of `TUNED`.
#[failure_first_tool(
    name = "numbers",
    description = "Counts to a thousand.",
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_bytes = 600, max_items = 500, default_items = 3),
    max_running = 4,
    rate(calls = 90, per = "1h", by = caller),
    breaker(failures = 5, cooldown = "30s")
)]
async fn numbers_tuned() -> Vec<u32> {
    (0..1_000).collect()
}

const TUNED: &str = r#"
    [tools.numbers]
    after = "20s"
    max_bytes = 600
    max_items = 500
    default_items = 3
    max_running = 4
    rate = { calls = 90 }
    breaker = { failures = 5, cooldown = "30s" }
"#;

/// Never ends.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1h"), truncate(max_bytes = 512))]
async fn hang() {
    std::future::pending().await
}

/// Never ends, as a task.
#[failure_first_tool(
    effect(read_only),
    timeout(continue, after = "30s", max_run = "1h"),
    truncate(max_bytes = 512)
)]
async fn linger() {
    std::future::pending().await
}

/// Writes at length, as a task.
#[failure_first_tool(effect(read_only), timeout(async, max_run = "1h"), truncate(max_bytes = 512))]
async fn essay() -> String {
    "x".repeat(5_000)
}

tool!(
    truncate(max_bytes = 1_000, store = 5_000) with(breaker(failures = 1, cooldown = "1s", hide))
    async fn log() -> String {
        String::new()
    }
);

fn limits(toml: &str) -> Limits {
    toml::from_str(toml).unwrap()
}

#[tokio::test]
async fn a_tool_is_listed_and_answers_as_if_it_had_declared_the_figures() {
    let declared = Session::of(tools![numbers_tuned]).await;
    let before = Server::new("test", "1").with_limits(limits(TUNED)).with_tools(tools![numbers]);
    let after = server(tools![numbers]).with_limits(limits(TUNED));
    for server in [before, after] {
        let tuned = Session::with(server.clone()).await;
        assert_eq!(tuned.listed("numbers").await, declared.listed("numbers").await);
        for arguments in [json!({}), json!({"limit": 500}), json!({"limit": 501})] {
            let expected = declared.call("numbers", arguments.clone()).await;
            assert_eq!(tuned.call("numbers", arguments).await.text(), expected.text());
        }
        check_boundaries(&server).await.unwrap();
    }
    let untouched = Session::of(tools![numbers]).await;
    assert_eq!(untouched.ok("numbers", json!({})).await["returned"], 10);
}

#[tokio::test]
async fn deadlines_follow() {
    let toml = "tools.hang.after = '20ms' \n tools.linger = { after = '10ms', max_run = '2s' }";
    let session = Session::with(server(tools![hang, linger]).with_limits(limits(toml))).await;
    let reply = session.call("hang", json!({})).await;
    assert!(reply.text().starts_with("TIMEOUT_CANCELLED: the work did not finish within 20ms"));

    let reply = session.call("linger", json!({})).await;
    assert!(reply.text().starts_with("TIMEOUT_STILL_RUNNING: the work did not finish within 10ms"));
    let status = json!({"task_id": reply.failure()["task_id"], "wait_seconds": 45});
    let reply = session.call("task_status", status).await;
    assert!(reply.text().starts_with("TIMEOUT_CANCELLED: the work did not finish within 2s"));
}

#[tokio::test]
async fn task_status_is_listed_with_room_for_a_larger_result() {
    let limits = Limits::new().tool("essay", ToolLimits::new().max_bytes(6_000));
    let session = Session::with(server(tools![essay]).with_limits(limits)).await;
    let task = session.ok("essay", json!({})).await["task_id"].clone();
    let result = session.ok("task_status", json!({"task_id": task, "wait_seconds": 45})).await;
    assert_eq!(result["text"].as_str().unwrap().len(), 5_000);
}

#[tokio::test]
async fn a_tool_is_named_with_its_prefix_and_keeps_its_figures_when_it_is_added_again() {
    let limits = limits("tools.b_numbers.default_items = 2");
    let both = tools![numbers].prefixed("a").and(tools![numbers].prefixed("b"));
    let server = server(both).with_limits(limits);
    let handle = server.handle();
    handle.remove_tool("b_numbers").unwrap();
    let session = Session::with(server).await;
    handle.add_tools(tools![numbers].prefixed("b")).unwrap();
    assert_eq!(session.ok("a_numbers", json!({})).await["returned"], 10);
    assert_eq!(session.ok("b_numbers", json!({})).await["returned"], 2);
}

#[tokio::test]
async fn the_servers_own_caps_can_be_set() {
    for (key, cause) in [("max_running", "the server is"), ("max_running_per_caller", "you are")] {
        let desk = Desk::new();
        let server = server(Desk::tools(desk.clone())).with_limits(limits(&format!("{key} = 1")));
        let session = Session::with(server).await;
        let refused = async {
            let reply = session.call("rare", json!({})).await;
            assert!(
                reply.text().starts_with(&format!("EXEC_BUSY: {cause} at")),
                "{}",
                reply.text()
            );
        };
        desk.during(session.ok("hold", json!({})), refused).await;
    }
}

#[tokio::test]
async fn later_limits_change_only_the_keys_that_they_have() {
    let minute = Duration::from_secs(60);
    let first =
        Limits::new().tool("hang", ToolLimits::new().rate_by_caller(5, minute).max_running(2));
    let server =
        server(tools![hang]).with_limits(first).with_limits(limits("tools.hang.rate.calls = 7"));
    let contract =
        &Session::with(server).await.listed("hang").await["_meta"]["failure-first/contract"];
    assert_eq!(contract["rate"], json!({"calls": 7, "per_ms": 60_000, "by": "caller"}));
    assert_eq!(contract["max_running"], 2);
}

#[test]
fn the_builder_has_every_key_of_a_tool() {
    let [second, hour] = [1, 3_600].map(Duration::from_secs);
    let sizes = ToolLimits::new().max_bytes(600).max_items(9).default_items(3).max_running(4);
    let built = Limits::new()
        .tool("a", sizes.after(second).max_run(hour).rate(5, hour).breaker(6, second))
        .tool("b", ToolLimits::new().breaker_by_caller(6, second));
    let read = json!({"tools": {
        "a": {
            "after": "1000ms", "max_run": "60m", "max_bytes": 600, "max_items": 9, "default_items": 3,
            "max_running": 4, "rate": {"calls": 5, "per": "1h"}, "breaker": {"failures": 6, "cooldown": "1s"},
        },
        "b": {"breaker": {"failures": 6, "cooldown": "1s", "by": "caller", "hide": false}},
    }});
    assert_eq!(serde_json::from_value::<Limits>(read).unwrap(), built);
}

#[test]
fn what_the_checklist_would_refuse_does_not_start() {
    for (setting, problem) in [
        (
            "number.after = '1s'",
            "the limits name \"number\", but the server declares no such tool: write `numbers`",
        ),
        ("task_status.after = '1s'", "the library's own have no limits to set"),
        ("numbers.after = '0s'", "in the limits of `numbers`, `after` must be from 1 ms to a year"),
        ("numbers.after = '9000h'", "`after` must be from 1 ms to a year"),
        ("numbers.max_run = '1h'", "`max_run` has no use"),
        ("essay.after = '1s'", "`after` has no use"),
        ("linger.max_run = '30s'", "`max_run` (30s) must be longer than `after` (30s)"),
        ("linger.after = '2h'", "`max_run` (1h) must be longer than `after` (2h)"),
        ("numbers.max_bytes = 511", "`max_bytes` must be at least 512"),
        ("log.max_bytes = 5000", "`max_bytes` must be less than 5000"),
        ("numbers.max_items = 0", "`max_items` must be at least 1"),
        ("numbers.max_items = 9", "`default_items` (10) is more than `max_items`: set it to 9"),
        ("numbers.default_items = 51", "`default_items` (51) is more than `max_items`"),
        ("essay.max_items = 5", "`max_items` has no use, as the tool returns no list"),
        ("essay.default_items = 5", "`default_items` has no use"),
        ("numbers.max_running = 0", "`max_running` must be at least 1"),
        ("numbers.rate.calls = 0", "`rate.calls` must be at least 1"),
        ("essay.rate.calls = 5", "declares no `rate`, so give both `calls` and `per`"),
        ("essay.breaker.failures = 5", "declares no `breaker`"),
        ("log.breaker.by = 'caller'", "set `breaker.hide` to false"),
    ] {
        let limits = limits(&format!("tools.{setting}"));
        let tools = || tools![numbers, linger, essay, log];
        let before = Server::new("test", "1").with_limits(limits.clone()).with_tools(tools());
        for server in [before, server(tools()).with_limits(limits)] {
            let error = server.check().expect_err(setting).to_string();
            assert!(error.contains(problem) && error.lines().count() == 1, "{setting}: {error}");
        }
    }
}

#[test]
fn a_key_or_a_value_that_means_nothing_is_not_read() {
    let tool = |keys: Value| json!({"tools": {"a": keys}});
    for (json, problem) in [
        (json!({"tool": {}}), "unknown field `tool`"),
        (json!({"max_running": 0}), "expected a nonzero"),
        (tool(json!({"effect": "read_only"})), "unknown field `effect`, expected one of `after`"),
        (tool(json!({"after": 5})), "a duration such as \"10s\""),
        (tool(json!({"after": "1.5s"})), "a whole number"),
        (tool(json!({"after": "9999999999999999999h"})), "a duration such as"),
        (tool(json!({"rate": 60})), "a map with calls, per and by"),
        (tool(json!({"rate": {"by": "user"}})), "expected `all` or `caller`"),
    ] {
        let error = serde_json::from_value::<Limits>(json).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}
