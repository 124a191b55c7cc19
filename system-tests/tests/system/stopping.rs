//! `timeout(cancel)`: what stops, and what is said of work that does not.

use serde_json::{Value, json};

use crate::rig::{Pending, Server, Stage, eventually, until};

on_both_stores![what_will_not_stop_is_a_task_and_keeps_its_slot];

fn blocking(name: &str) -> Value {
    json!({"name": name, "style": "blocking"})
}

#[test]
fn an_async_body_is_dropped_before_the_reply() {
    let stage = Stage::new();
    let server = stage.serve("");
    let call = |style| (style, server.send("brief", json!({"name": style, "style": style})));
    for (style, call) in ["awaiting", "spinning"].map(call) {
        let reply = server.settle(call.reply());
        reply.is("TIMEOUT_CANCELLED").says("did not finish within 1s, and was cancelled");
        assert_eq!(reply.failure()["retry"], "unsafe");
        assert_eq!(stage.count(&format!("stop {style}")), 1);
    }
}

#[test]
fn a_blocking_body_stops_when_it_sees_its_context() {
    let stage = Stage::new();
    let server = stage.serve("");
    let reply = server.settle(server.call("count", json!({})));
    assert_eq!(reply.is("TIMEOUT_CANCELLED").failure()["retry"], "safe");
    assert!(reply.failure()["partial"].is_u64(), "what it returned is no success: {reply:?}");
    assert_eq!(stage.journal(), ["start count", "stop count"]);
}

#[test]
fn a_client_that_cancels_or_hangs_up_stops_the_work() {
    let stage = Stage::new();
    for (server, name) in [(stage.serve(""), "stdio"), (stage.serve_router(""), "http")] {
        let call = server.send("patient", json!({"name": name}));
        stage.wait_for(&format!("start {name}"));
        call.cancel();
        stage.wait_for(&format!("stop {name}"));
        server.logged(&["tool=patient code=TASK_CANCELLED"]);
    }
}

fn what_will_not_stop_is_a_task_and_keeps_its_slot(stage: Stage) {
    let server = stage.serve("");
    let reply = server.call("brief_alone", blocking("a"));
    let task = reply.is("TIMEOUT_STILL_RUNNING").says("has not stopped").task();
    server.status(&task).is_working().says("was told to stop");
    server.job("brief_alone", "b").is("EXEC_BUSY");

    let retry = server.call("brief_alone", blocking("a"));
    assert!(retry.is("TIMEOUT_STILL_RUNNING").is_joined());
    assert_eq!(retry.task(), task);
    assert_eq!(stage.journal(), ["start a"]);

    // It got to its end after all, and a finished result wins.
    stage.open("a");
    server.result(&task).did("a");
    assert!(!server.settle(server.call("brief_alone", blocking("a"))).did("a").is_joined());
    assert_eq!(stage.count("done a"), 2);
}

#[test]
fn without_task_tools_a_retry_gets_the_result_of_what_would_not_stop() {
    let stage = Stage::new();
    let server = stage.serve("--no-tasks");
    let reply = server.call("brief", blocking("a"));
    reply.is("TIMEOUT_STILL_RUNNING").says("check whether it took effect");
    assert_eq!(reply.failure().get("task_id"), None);
    assert!(server.call("brief", blocking("a")).is("TIMEOUT_STILL_RUNNING").is_joined());

    stage.open("a");
    let retry = || Some(server.call("brief", blocking("a"))).filter(|reply| reply.code() == "OK");
    assert!(eventually("the result", retry).did("a").is_joined());
    assert_eq!(stage.journal(), ["start a", "done a"]);
}

#[test]
fn a_retry_right_after_a_cancel_does_not_run_beside_the_work() {
    let stage = Stage::new();
    let server = stage.serve("");
    let first = server.send("patient", blocking("a"));
    stage.wait_for("start a");
    first.cancel();
    assert!(server.call("patient", blocking("a")).is("TIMEOUT_STILL_RUNNING").is_joined());
    assert_eq!(stage.journal(), ["start a"]);
}

#[test]
fn a_retry_gets_a_success_that_came_just_after_the_cancel() {
    let stage = Stage::new();
    let server = stage.serve("");
    let first = server.send("patient", blocking("a"));
    stage.wait_for("start a");
    first.cancel();
    server.sync();
    stage.open("a");
    server.settle(server.call("patient", blocking("a"))).did("a");
    assert_eq!(stage.journal(), ["start a", "done a"]);
}

#[test]
fn a_retry_runs_once_the_cancelled_work_has_stopped() {
    let stage = Stage::new();
    let server = stage.serve("");
    let first = server.send("patient", json!({"name": "a"}));
    stage.wait_for("start a");
    first.cancel();
    let mut retry = server.send("patient", json!({"name": "a"}));
    until("a second run", || {
        if let Some(reply) = retry.reply_so_far() {
            reply.is("TIMEOUT_STILL_RUNNING");
            retry = server.send("patient", json!({"name": "a"}));
        }
        stage.count("start a") == 2
    });
    assert_eq!(stage.journal(), ["start a", "stop a", "start a"]);
}

#[test]
fn two_equal_calls_that_are_both_awaited_are_two_calls() {
    let stage = Stage::new();
    let server = stage.serve("");
    let calls = [(); 2].map(|()| server.send("patient", json!({"name": "a"})));
    until("both to run", || stage.count("start a") == 2);
    stage.open("a");
    assert_eq!(calls.map(|call| call.reply().did("a").is_joined()), [false, false]);
}

#[test]
fn task_cancel_does_not_claim_a_stop_that_did_not_happen() {
    let stage = Stage::new();
    let server = stage.serve("");
    let task = server.call("background", blocking("a")).task();
    stage.wait_for("start a");
    assert_eq!(server.cancel(&task).is("TIMEOUT_STILL_RUNNING").task(), task);
    stage.open("a");
    server.result(&task).did("a");
}

#[test]
fn a_flood_of_stuck_bodies_takes_bounded_threads() {
    const CAP: usize = 32;
    let stage = Stage::new();
    let server = stage.serve(&format!("--max-running {CAP}"));
    let before = server.measure("Threads");
    let mut tasks = Vec::new();
    for wave in 0..4 {
        let send = |number| server.send("brief", blocking(&format!("{wave}-{number}")));
        let calls: Vec<_> = (0..250).map(send).collect();
        for reply in calls.into_iter().map(Pending::reply) {
            match reply.code() {
                "TIMEOUT_STILL_RUNNING" => tasks.push(reply.task()),
                // A slow machine may not have got round to the body by its deadline.
                _ => _ = reply.says("The tool did not run."),
            }
        }
        assert!(server.measure("Threads") <= before + CAP + 2);
    }
    assert!(tasks.len() >= CAP);
    assert_eq!(stage.journal().len(), CAP);

    for line in stage.journal() {
        stage.open(line.strip_prefix("start ").unwrap());
    }
    let finished = tasks.iter().filter(|task| server.result(task).code() == "OK");
    assert_eq!(finished.count(), CAP);
    stage.open("a");
    server.job("patient", "a").did("a");
}

#[test]
fn a_call_that_gets_no_thread_is_refused_and_is_not_still_running() {
    let stage = Stage::new();
    let mut command = stage.command("--current-thread");
    // No system has room for such a stack.
    command.env("RUST_MIN_STACK", (1_u64 << 60).to_string());
    let server = Server::on_stdio(command);
    server.initialize();
    for tool in ["brief_alone", "brief_alone", "lasting", "background"] {
        server.job(tool, "a").is("EXEC_BUSY").says("no thread").says("The tool did not run.");
    }
    assert_eq!(stage.count("start a"), 0);
}
