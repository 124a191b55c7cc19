//! Several servers on one store, and what happens when one of them, or the store, fails.

use rustix::process::Signal;
use serde_json::json;

use crate::joins::a_hundred_join;
use crate::rig::{Stage, eventually, is_alive, until};

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn any_replica_gives_progress_and_the_result() {
    let stage = Stage::with_redis();
    let servers = [stage.serve_router(""), stage.serve_router("")];
    let [here, there] = servers.each_ref().map(|server| server.named("ada"));
    let task = here.job("background", "a").task();
    assert_eq!(there.progress(&task), json!({"done": 1, "total": 3, "message": "waiting"}));
    there.named("bob").cancel(&task).is("EXEC_NOT_FOUND");
    let waiting = there.send("task_status", json!({"task_id": task, "wait_seconds": 45}));
    stage.open("a");
    assert_eq!(*waiting.reply().did("a"), here.result(&task));
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn any_replica_cancels() {
    let stage = Stage::with_redis();
    let here = stage.serve("");
    let there = stage.serve("");
    let task = here.call("background", json!({"name": "a", "style": "family"})).task();
    let family = stage.processes(3);
    there.settle(there.cancel(&task)).is("TASK_CANCELLED");
    assert!(!family.into_iter().any(is_alive));
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn retries_across_replicas_run_the_work_once() {
    let stage = Stage::with_redis();
    let servers = [stage.serve_router(""), stage.serve_router("")];
    let clients = servers.each_ref().map(|server| server.named("ada"));
    for tool in ["lasting", "background", "background_alone"] {
        a_hundred_join(&stage, &clients, tool);
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn the_capacity_is_for_all_replicas_together() {
    let stage = Stage::with_redis();
    let here = stage.serve("--capacity 1");
    let there = stage.serve("--capacity 1");
    here.job("background", "a").is_working();
    there.job("background", "b").is("EXEC_BUSY");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn outcomes_survive_a_restart() {
    let stage = Stage::with_redis();
    let mut old = stage.serve("--grace 50");
    let [done, stopped] = ["a", "b"].map(|name| old.job("background", name).task());
    let stuck = old.call("background", json!({"name": "c", "style": "blocking"})).task();
    stage.wait_for("start b");
    stage.wait_for("start c");
    stage.open("a");
    until("the task to end", || old.job("background", "a").data()["status"] == "completed");
    old.signal(Signal::TERM);
    assert!(old.exit().success());

    let new = stage.serve("");
    assert_eq!(new.job("background", "a").task(), done, "a retry still joins");
    new.status(&done).did("a");
    new.result(&stopped).is("TASK_CANCELLED").says("the server shut down");
    new.result(&stuck).is("TASK_LOST");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn the_task_of_a_killed_replica_is_lost() {
    let stage = Stage::with_redis();
    let doomed = stage.serve("--lease 2000");
    let survivor = stage.serve("--lease 2000");
    let spared = survivor.job("background", "b").task();
    let task = doomed.job("background", "a").task();
    stage.wait_for("start a");
    doomed.signal(Signal::KILL);

    let lost = survivor.result(&task);
    assert_eq!(lost.is("TASK_LOST").says("outcome is unknown").failure()["retry"], "unsafe");
    assert_eq!(survivor.cancel(&task), lost);
    assert_eq!(stage.count("start a"), 1, "nothing runs it again unasked");
    survivor.status(&spared).is_working();

    stage.open("a");
    survivor.result(&survivor.job("background", "a").task()).did("a");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_replica_that_wakes_after_its_lease_is_fenced_off() {
    let stage = Stage::with_redis();
    let sleeper = stage.serve("--lease 1000");
    let other = stage.serve("");
    let stopping = sleeper.job("background", "a").task();
    let finishing = sleeper.call("background", json!({"name": "b", "style": "blocking"})).task();
    stage.wait_for("start a");
    stage.wait_for("start b");
    sleeper.signal(Signal::STOP);
    let lost = [&stopping, &finishing].map(|task| other.result(task).is("TASK_LOST").clone());
    stage.open("b");
    sleeper.signal(Signal::CONT);

    stage.wait_for("stop a");
    stage.wait_for("done b");
    for server in [&sleeper, &other] {
        assert_eq!([&stopping, &finishing].map(|task| server.result(task)), lost);
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_store_that_is_down_refuses_tasks_before_they_start_and_recovers() {
    let stage = Stage::with_redis();
    let connected = stage.serve("");
    connected.wait_for_store();
    stage.valkey().stop();
    let servers = [connected, stage.serve("")];
    stage.open("a");
    stage.open("plain");
    for server in &servers {
        for tool in ["background", "lasting"] {
            let reply = server.job(tool, "a");
            reply.is("EXEC_UNAVAILABLE").says("The tool did not run for this call");
            assert_eq!(reply.failure()["retry"], "later");
        }
        server.status("unknown").is("EXEC_UNAVAILABLE");
        server.job("patient", "plain").did("plain");
        assert_eq!(server.log().matches("the task store is down").count(), 1);
    }
    assert_eq!(stage.count("start a"), 0);

    stage.valkey().resume();
    for server in &servers {
        server.wait_for_store();
        server.job("lasting_patient", "a").did("a");
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_store_that_answers_too_late_leaves_no_task_without_work() {
    let stage = Stage::with_redis();
    let server = stage.serve("--capacity 1");
    server.wait_for_store();
    stage.valkey().signal(Signal::STOP);
    server.job("background", "a").is("EXEC_UNAVAILABLE");
    server.status("unknown").is("EXEC_UNAVAILABLE");
    stage.valkey().signal(Signal::CONT);
    server.wait_for_store();

    let retry = server.job("background", "a");
    assert!(!retry.is_working().is_joined());
    stage.open("a");
    server.result(&retry.task()).did("a");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn an_outage_drops_neither_work_nor_its_result() {
    let stage = Stage::with_redis();
    let here = stage.serve("");
    let there = stage.serve("");
    let [finished, running] = ["a", "b"].map(|name| here.job("background", name).task());
    stage.valkey().stop();
    stage.open("a");
    here.result(&finished).did("a");
    here.status(&running).is_working();

    // It comes back empty, and the replica fills it in again.
    stage.valkey().resume();
    let known =
        |task| eventually("the task", || Some(there.status(task)).filter(|it| it.code() == "OK"));
    known(&finished).did("a");
    known(&running).is_working();
    assert_eq!(there.job("background", "b").task(), running, "a retry still joins");
    stage.open("b");
    there.result(&running).did("b");
}

#[test]
fn a_bad_url_is_refused_at_the_start_without_its_password() {
    let output = Stage::new().command("--redis redsi://:hunter2@127.0.0.1").output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());
    assert!(error.contains("write redis://") && !error.contains("hunter2"), "{error}");
}
