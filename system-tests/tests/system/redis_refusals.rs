//! A store that is full, or that takes no writes, and what is said while a store is of no use.

use std::collections::HashMap;

use rustix::process::Signal;
use serde_json::json;

use crate::rig::{Reply, Server, Stage, Valkey, until};

fn key(task: &str) -> String {
    format!("failure-first:{{fixture}}:task:{task}")
}

fn stored(store: &Valkey, task: &str) -> HashMap<String, String> {
    store.run(&["HGETALL", &key(task)])
}

fn lease_end(store: &Valkey, task: &str) -> u64 {
    stored(store, task)["lease"].parse().unwrap()
}

/// Waits until the store's clock, in milliseconds, has passed what `time` gives.
fn wait_until(store: &Valkey, time: impl Fn() -> u64) {
    until("the time to pass", || {
        let (seconds, micros): (u64, u64) = store.run(&["TIME"]);
        seconds * 1000 + micros / 1000 > time()
    });
}

fn fill(store: &Valkey) {
    store.run::<()>(&["SCRIPT", "FLUSH"]);
    store.set("maxmemory", "1");
}

#[track_caller]
fn claims_nothing(reply: &Reply) {
    reply.says("The work may be running or done: do not start it again without checking.");
    assert!(!reply.text().contains("did not run"), "{}", reply.text());
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_full_store_refuses_new_tasks_and_sees_to_those_it_has() {
    let stage = Stage::with_redis();
    let store = stage.valkey();
    let [here, there] = [stage.serve(""), stage.serve("")];
    let [finished, cancelled] = ["a", "b"].map(|name| here.job("background", name).task());
    fill(store);

    for tool in ["background", "lasting"] {
        let refused = there.job(tool, "c");
        refused.is("EXEC_UNAVAILABLE").says("out of memory").says("The tool did not run.");
        assert_eq!(refused.failure().get("retry_after_ms"), None);
    }
    there.logged(&["the task store is out of memory"]);
    let before = lease_end(store, &finished);
    until("a renewal", || lease_end(store, &finished) > before);
    assert_eq!(there.progress(&finished)["message"], "waiting");
    assert_eq!(there.job("background", "a").task(), finished, "a retry still joins");

    there.settle(there.cancel(&cancelled)).is("TASK_CANCELLED");
    stage.open("a");
    there.result(&finished).did("a");
    there.job("background", "a").is("EXEC_UNAVAILABLE").says("out of memory");

    assert_eq!(stage.count("start c"), 0);
    store.set("maxmemory", "0");
    there.job("background", "c").is_working();
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_full_store_loses_the_task_of_a_dead_replica_but_not_of_one_that_it_shuts_out() {
    let stage = Stage::with_redis();
    let store = stage.valkey();
    let doomed = stage.serve("--lease 500");
    let survivor = stage.serve("--lease 500");
    let [task, released] = ["a", "b"].map(|name| doomed.job("background", name).task());
    doomed.signal(Signal::KILL);
    wait_until(store, || lease_end(store, &task).max(lease_end(store, &released)));
    // Version 0.1.0 gives a task a whole score, and cannot renew it in a full store.
    store.run::<()>(&["ZADD", "failure-first:{fixture}:all", "9999999999999", &key(&released)]);
    fill(store);

    survivor.status(&task).is("TASK_LOST");
    claims_nothing(survivor.status(&released).is("EXEC_UNAVAILABLE").says("out of memory"));
    store.set("maxmemory", "0");
    survivor.status(&released).is("TASK_LOST");
}

/// The store takes no writes for longer than a lease, while one task runs and another ends.
fn outlasts_its_leases(refuse: impl Fn(&Valkey), accept: impl Fn(&Valkey)) {
    let stage = Stage::with_redis();
    let store = stage.valkey();
    let here = stage.serve("--lease 1000");
    let there = stage.serve("");
    let [stored, unstored, running] = ["a", "b", "c"].map(|it| here.job("background", it).task());
    stage.open("a");
    there.result(&stored).did("a");

    refuse(store);
    there.job("background", "d").is("EXEC_UNAVAILABLE").says("refused");
    there.status(&stored).did("a");
    stage.open("b");
    here.result(&unstored).did("b");
    wait_until(store, || lease_end(store, &running).max(lease_end(store, &unstored)));
    claims_nothing(there.status(&running).is("EXEC_UNAVAILABLE"));

    // The other replica is the first to find that the store takes writes again.
    here.signal(Signal::STOP);
    accept(store);
    let asked = store.count_calls("hmget");
    let calls = [&unstored, &running].map(|it| there.send("task_status", json!({"task_id": it})));
    until("both leases to be seen", || store.count_calls("hmget") >= asked + 2);
    here.signal(Signal::CONT);
    let [unstored, running] = calls.map(|call| call.reply());
    unstored.did("b");
    running.is_working();
    assert_eq!(stage.count("start d"), 0);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn no_task_is_lost_to_a_store_without_enough_replicas() {
    outlasts_its_leases(
        |store| store.set("min-replicas-to-write", "1"),
        |store| store.set("min-replicas-to-write", "0"),
    );
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn no_task_is_lost_to_a_store_that_is_read_only() {
    outlasts_its_leases(Valkey::demote, |store| store.run(&["REPLICAOF", "NO", "ONE"]));
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn no_task_is_lost_to_a_store_that_cannot_save() {
    outlasts_its_leases(Valkey::fail_to_save, |store| store.set("save", ""));
}

fn about(server: &Server, task: &str) -> [Reply; 3] {
    [
        server.status(task),
        server.cancel(task),
        server.call("read_result", json!({"result_id": task})),
    ]
}

#[test]
fn an_unknown_id_is_no_news_of_the_work() {
    let stage = Stage::new();
    for reply in about(&stage.serve("--logs"), "unknown") {
        claims_nothing(reply.is("EXEC_NOT_FOUND"));
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_store_that_is_down_is_no_news_of_the_work() {
    let stage = Stage::with_redis();
    let [here, there] = [stage.serve(""), stage.serve("--logs")];
    let task = here.job("background", "a").task();
    let _first = here.send("lasting_patient", json!({"name": "b"}));
    stage.wait_for("start b");
    let joined = there.with_progress("p").send("lasting_patient", json!({"name": "b"}));
    until("the retry to join", || !there.wire.others().is_empty());
    stage.valkey().stop();

    for reply in about(&there, &task) {
        claims_nothing(reply.is("EXEC_UNAVAILABLE").says("Retry this request in 2s."));
    }
    let joined = joined.reply();
    claims_nothing(joined.is("EXEC_UNAVAILABLE"));
    assert!(joined.is_joined() && joined.failure()["task_id"].is_string());
    for server in [&here, &there] {
        let retry = server.job("background", "a");
        retry.is("EXEC_UNAVAILABLE").says("an earlier call with the same arguments may be running");
    }
    // An anonymous call is never a retry.
    stage.serve_router("").job("background", "a").says("The tool did not run.");
}
