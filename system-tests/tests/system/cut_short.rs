//! What a `Batch` or a `Lazy` list has to show when its call ends early.

use serde_json::{Value, json};

use crate::rig::{Reply, Stage};

/// Checks the account of the items `one`, `middle` and `last`, cut short in the middle.
#[track_caller]
fn assert_account(stage: &Stage, reply: &Reply, middle: &str) {
    let account = &reply.failure()["partial"];
    let failed = account["failed"].as_array().unwrap_or_else(|| panic!("{reply:?}"));
    let failed = Value::from_iter(failed.iter().map(|it| json!([it["item"], it["reason"]])));
    assert_eq!(failed, json!([[middle, "OUTCOME_UNKNOWN"], ["last", "NOT_ATTEMPTED"]]));
    assert_eq!((&account["total"], &account["succeeded"]), (&json!(3), &json!(["did one"])));

    let line = reply.text().lines().find_map(|line| line.strip_prefix("PARTIAL: ")).unwrap();
    assert_eq!(serde_json::from_str::<Value>(line).unwrap(), *account);
    assert_eq!(stage.count("start last"), 0);
}

fn around(middle: &str) -> Value {
    json!({"items": ["one", middle, "last"]})
}

#[test]
fn a_batch_at_its_deadline() {
    let stage = Stage::new();
    let server = stage.serve("");
    for call in ["batch", "batch_blocking"].map(|tool| server.send(tool, around("wait"))) {
        assert_account(&stage, server.settle(call.reply()).is("TIMEOUT_CANCELLED"), "wait");
    }
}

#[test]
fn a_batch_that_is_cancelled() {
    let stage = Stage::new();
    let server = stage.serve("");
    let task = server.call("batch_background", around("wait")).task();
    stage.wait_for("start wait");
    assert_eq!(server.progress(&task), json!({"done": 1, "total": 3}));
    assert_account(&stage, server.settle(server.cancel(&task)).is("TASK_CANCELLED"), "wait");
}

#[test]
fn a_batch_that_panics() {
    let stage = Stage::new();
    let server = stage.serve("");
    let task = server.call("batch_background", around("panic")).task();
    assert_account(&stage, server.result(&task).is("EXEC_INTERNAL"), "panic");
}

#[test]
fn a_stuck_batch_gives_its_account_so_far_and_starts_nothing_more() {
    let stage = Stage::new();
    let server = stage.serve("");
    let reply = server.call("batch", around("block"));
    assert_account(&stage, reply.is("TIMEOUT_STILL_RUNNING"), "block");
    stage.open("block");
    let ended = server.result(&reply.task());
    let account = &ended.is("TIMEOUT_CANCELLED").failure()["partial"];
    assert_eq!(account["succeeded"], json!(["did one", "did block"]));
    assert_eq!(account["failed"][0]["reason"], "NOT_ATTEMPTED");
    assert_eq!(stage.count("start last"), 0);
}

#[test]
fn an_item_that_failed_keeps_its_own_reason() {
    let stage = Stage::new();
    let server = stage.serve("");
    let task = server.call("batch_background", json!({"items": ["bad", "panic"]})).task();
    let reply = server.result(&task);
    let first = &reply.failure()["partial"]["failed"][0];
    assert_eq!(
        (&first["reason"], &first["fix"]),
        (&json!("EXEC_REJECTED"), &json!("Send a good one."))
    );
}

#[test]
fn a_lazy_list_at_its_deadline_gives_what_it_found() {
    let stage = Stage::new();
    let server = stage.serve("");
    let [slow, stuck, empty] = [(3, false), (3, true), (0, true)]
        .map(|(found, stuck)| server.send("lazy", json!({"found": found, "stuck": stuck})));

    let slow = slow.reply();
    let stuck = stuck.reply();
    for reply in [slow.says("ended early with TIMEOUT_"), stuck.says("TIMEOUT_STILL_RUNNING")] {
        let items = reply.is("OK").says("TRUNCATED:").data()["items"].as_array().unwrap();
        assert_eq!(items[..3], [0, 1, 2]);
        assert_eq!(reply.data()["complete"], false);
        assert_eq!(reply.data()["next_offset"], items.len());
    }
    empty.reply().is("TIMEOUT_STILL_RUNNING");
}
