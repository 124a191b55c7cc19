//! A failover in the middle of a task, for each way to reach a store.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::rig::{Deployment, Server, Stage, Transport, eventually, until};

on_each_deployment!(
    a_task_outlives_a_primary_that_dies,
    a_task_outlives_a_primary_that_hangs,
    a_shared_rate_outlives_its_primary,
);

fn a_task_outlives_a_primary_that_dies(store: Deployment) {
    fail_over_in_a_task(&store, Signal::KILL);
}

fn a_task_outlives_a_primary_that_hangs(store: Deployment) {
    fail_over_in_a_task(&store, Signal::STOP);
}

fn a_shared_rate_outlives_its_primary(store: Deployment) {
    let stage = Stage::new();
    let limits = json!({"tools": {"patient": {"rate": {"calls": 2, "per": "1h"}}}});
    let [here, there] =
        [(); 2].map(|()| stage.serve(&format!("--limits {limits} {}", store.flags())));
    stage.open("a");
    here.wait_for_store();
    here.job("patient", "a").did("a");
    store.wait_for_copy_of(":rate:1:patient:all");

    store.primary.signal(Signal::KILL);
    store.fail_over();
    there.wait_for_store();
    there.job("patient", "a").did("a");
    there.job("patient", "a").is("EXEC_BUSY").says("2 calls per 1h");
}

/// Has `server` keep a result that ends in "the end", and gives its id.
fn keep_a_result(stage: &Stage, server: &Server) -> String {
    fs::write(stage.path("build.sh"), "seq 20000; echo the end").unwrap();
    let reply = server.call("make", json!({}));
    reply.data()["result_id"].as_str().expect("the result is kept").to_owned()
}

fn fail_over_in_a_task(store: &Deployment, signal: Signal) {
    let stage = Stage::new();
    let [here, there] = [(); 2].map(|()| stage.serve(&format!("--logs {}", store.flags())));
    here.wait_for_store();
    there.wait_for_store();
    let [running, ends_meanwhile] = ["a", "b"].map(|name| here.job("background", name).task());
    let kept_before = keep_a_result(&stage, &here);
    there.status(&running).is_working();
    store.wait_for_copy_of(&kept_before);

    store.primary.signal(signal);
    stage.open("b");
    stage.wait_for("done b");
    // Whether or not it was sent the scripts, it must do without them.
    store.standby.run::<()>(&["SCRIPT", "FLUSH"]);
    store.fail_over();
    here.wait_for_store();
    there.wait_for_store();

    there.status(&running).is_working();
    assert_eq!(there.job("background", "a").task(), running, "a retry still joins");
    stage.open("a");
    there.result(&running).did("a");
    there.result(&ends_meanwhile).did("b");
    assert_eq!([stage.count("start a"), stage.count("start b")], [1, 1]);

    for id in [kept_before, keep_a_result(&stage, &here)] {
        there.call("read_result", json!({"result_id": id, "find": "the end"})).says(": the end");
    }
    assert_eq!(store.standby.denied_commands(), [""; 0]);
    for server in [here, there] {
        assert!(!server.log().contains("swordfish"), "{}", server.log());
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn what_the_standby_missed_is_lost_unless_its_task_still_runs() {
    let store = Deployment::single(Transport::Plain);
    let stage = Stage::new();
    let [here, there] = [(); 2].map(|()| stage.serve(&store.flags()));
    store.standby.run::<()>(&["REPLICAOF", "NO", "ONE"]);
    let [running, ended] = ["a", "b"].map(|name| here.job("background", name).task());
    stage.open("b");
    there.result(&ended).did("b");

    store.primary.stop();
    store.fail_over();
    eventually("the task", || Some(there.status(&running)).filter(|it| it.code() == "OK"))
        .is_working();
    until("the result to be gone", || there.status(&ended).code() == "EXEC_NOT_FOUND");
    stage.open("a");
    there.result(&running).did("a");
}
