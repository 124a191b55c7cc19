//! `continue`, `async`, `task_status` and `task_cancel`.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::rig::{Server, Stage, eventually, until};

on_both_stores![
    continue_replies_at_its_deadline_and_goes_on,
    continue_within_its_deadline_is_an_ordinary_call,
    async_replies_at_once_and_status_follows_it,
    status_waits_as_long_as_it_is_asked_to,
    status_gives_the_very_reply_of_the_call,
    max_run_stops_the_work,
    cancel_stops_the_work,
    cancel_of_a_finished_task_gives_its_result,
    a_task_goes_on_when_its_client_cancels,
    a_task_goes_on_when_its_client_hangs_up,
    unknown_and_foreign_ids_get_the_same_failure,
    a_result_is_kept_until_it_expires,
    a_full_store_refuses_new_work_and_drops_none,
    fetched_tasks_give_way_oldest_first,
    the_wait_for_a_slot_is_the_time_until_a_result_expires,
    a_refused_call_gives_its_slot_back,
];

fn continue_replies_at_its_deadline_and_goes_on(stage: Stage) {
    let server = stage.serve("");
    let reply = server.job("lasting", "a");
    let task = reply.task();
    reply.is("TIMEOUT_STILL_RUNNING").says(&format!("Call task_status with task_id \"{task}\""));
    server.status(&task).is_working();
    stage.open("a");
    server.result(&task).did("a");
    assert_eq!(stage.journal(), ["start a", "done a"]);
}

fn continue_within_its_deadline_is_an_ordinary_call(stage: Stage) {
    let server = stage.serve("--capacity 1");
    stage.open("a");
    for _ in 0..3 {
        let reply = server.job("lasting_patient", "a");
        assert_eq!(reply.did("a").data().get("task_id"), None);
    }
    assert_eq!(stage.count("done a"), 3);
}

fn async_replies_at_once_and_status_follows_it(stage: Stage) {
    let server = stage.serve("");
    let reply = server.job("background", "a");
    let task = reply.is("OK").is_working().says("Call task_status").task();
    assert_eq!(reply.data()["complete"], false);
    assert_eq!(server.progress(&task), json!({"done": 1, "total": 3, "message": "waiting"}));
    stage.open("a");
    server.result(&task).did("a");
}

fn status_waits_as_long_as_it_is_asked_to(stage: Stage) {
    let server = stage.serve("");
    let task = server.job("background", "a").task();
    let wait = |seconds: f64| json!({"task_id": task, "wait_seconds": seconds});
    let long = server.send("task_status", wait(45.0));
    server.call("task_status", wait(0.1)).is_working();
    server.call("task_status", wait(46.0)).is("PARAM_OUT_OF_RANGE");
    assert_eq!(long.reply_so_far(), None);
    stage.open("a");
    long.reply().did("a");
}

fn status_gives_the_very_reply_of_the_call(stage: Stage) {
    let server = stage.serve("");
    stage.open("a");
    let task = server.job("background", "a").task();
    let direct = server.job("patient", "a");
    assert_eq!(server.result(&task), *direct.did("a"));
    assert_eq!(server.status(&task), direct, "a second time");

    let task = server.call("background", json!({"name": "a", "style": "panicking"})).task();
    let failed = server.result(&task);
    assert_eq!(failed.is("EXEC_INTERNAL").failure()["retry"], "unsafe");
    assert_eq!(server.status(&task), failed);
}

fn max_run_stops_the_work(stage: Stage) {
    let server = stage.serve("");
    let calls = [("lasting_limited", "a"), ("background_limited", "b")];
    for (name, reply) in calls.map(|(tool, name)| (name, server.job(tool, name))) {
        let reply = if reply.code() == "OK" { server.result(&reply.task()) } else { reply };
        server.settle(reply).is("TIMEOUT_CANCELLED").says("within 1s");
        assert_eq!(stage.count(&format!("stop {name}")), 1);
    }
}

fn cancel_stops_the_work(stage: Stage) {
    let server = stage.serve("");
    let task = server.job("background", "a").task();
    stage.wait_for("start a");
    let reply = server.settle(server.cancel(&task));
    reply.is("TASK_CANCELLED").says("check before you retry");
    assert_eq!(stage.journal(), ["start a", "stop a"]);
    assert_eq!(server.status(&task), reply);
    assert_eq!(server.cancel(&task), reply);
}

fn cancel_of_a_finished_task_gives_its_result(stage: Stage) {
    let server = stage.serve("");
    stage.open("a");
    let task = server.job("background", "a").task();
    stage.wait_for("done a");
    server.settle(server.cancel(&task)).did("a");
}

fn a_task_goes_on_when_its_client_cancels(stage: Stage) {
    let server = stage.serve("");
    let call = server.send("lasting_patient", json!({"name": "a"}));
    stage.wait_for("start a");
    call.cancel();
    server.logged(&["call tool=lasting_patient code=TIMEOUT_STILL_RUNNING"]);
    stage.open("a");
    stage.wait_for("done a");
    assert!(server.job("lasting_patient", "a").did("a").is_joined());
    assert_eq!(stage.journal(), ["start a", "done a"]);
}

fn a_task_goes_on_when_its_client_hangs_up(stage: Stage) {
    let server = stage.serve_router("");
    let ada = server.named("ada");
    let call = ada.send("lasting_patient", json!({"name": "a"}));
    stage.wait_for("start a");
    call.cancel();
    server.logged(&["call tool=lasting_patient code=TIMEOUT_STILL_RUNNING"]);
    stage.open("a");
    assert!(ada.job("lasting_patient", "a").did("a").is_joined());
    assert_eq!(stage.journal(), ["start a", "done a"]);
}

fn unknown_and_foreign_ids_get_the_same_failure(stage: Stage) {
    let server = stage.serve_router("");
    let ada = server.named("ada");
    let bob = server.named("bob");
    let unknown = ada.status("0123456789abcdef0123456789abcdef");
    assert_eq!(
        unknown.is("EXEC_NOT_FOUND").says("Check the task_id").failure()["retry"],
        "after_fix"
    );
    assert_eq!(ada.status("* {x}\r\n\u{0}é"), unknown);

    let task = ada.job("background", "a").task();
    for other in [&bob, &server] {
        assert_eq!(other.status(&task), unknown);
        assert_eq!(other.cancel(&task), unknown);
    }
    stage.open("a");
    ada.result(&task).did("a");
    assert_eq!(bob.status(&task), unknown);
}

fn a_result_is_kept_until_it_expires(stage: Stage) {
    let server = stage.serve("--retention 1500 --capacity 2");
    let [running, finished] = ["a", "b"].map(|name| server.job("background", name).task());
    let opened = Instant::now();
    stage.open("b");
    let result = server.result(&finished);
    result.did("b");
    let expired =
        eventually("expiry", || Some(server.status(&finished)).filter(|it| *it != result));
    expired.is("EXEC_NOT_FOUND").says("has expired");
    assert!(opened.elapsed().as_millis() >= 1490, "it expired early");

    // Running work is older than that, and stays. The expired task's slot is free.
    server.status(&running).is_working();
    until("a free slot", || server.job("background", "c").code() == "OK");
}

/// Lets the task `name` end. A retry tells of that, and does not fetch the result.
fn finish_unfetched(stage: &Stage, server: &Server, name: &str) {
    stage.open(name);
    until("the task to end", || server.job("background", name).data()["status"] == "completed");
}

fn a_full_store_refuses_new_work_and_drops_none(stage: Stage) {
    let server = stage.serve("--capacity 2");
    let [a, b] = ["a", "b"].map(|name| server.job("background", name).task());
    let refused = server.job("lasting", "c");
    refused.is("EXEC_BUSY").says("The tool did not run.");
    assert_eq!(refused.failure()["retry_after_ms"], 10_000);
    assert_eq!(server.job("background", "a").task(), a, "a retry needs no slot");

    finish_unfetched(&stage, &server, "a");
    server.job("background", "c").is("EXEC_BUSY");
    server.status(&a).did("a");
    server.status(&b).is_working();
    assert_eq!(stage.count("start c"), 0);
}

fn fetched_tasks_give_way_oldest_first(stage: Stage) {
    let server = stage.serve("--capacity 4");
    let names = ["running", "unfetched", "older", "newer"];
    let [running, unfetched, older, newer] = names.map(|it| server.job("background", it).task());
    for name in &names[1..] {
        finish_unfetched(&stage, &server, name);
        // A store's clock counts milliseconds.
        std::thread::sleep(Duration::from_millis(2));
    }
    server.result(&newer).did("newer");
    server.result(&older).did("older");

    server.job("background", "first").is_working();
    server.status(&older).is("EXEC_NOT_FOUND");
    server.status(&newer).did("newer");
    server.job("background", "second").is_working();
    server.status(&newer).is("EXEC_NOT_FOUND");

    server.job("background", "third").is("EXEC_BUSY").says("get their results with task_status");
    server.status(&running).is_working();
    server.status(&unfetched).did("unfetched");
    server.job("background", "third").is_working();
}

fn the_wait_for_a_slot_is_the_time_until_a_result_expires(stage: Stage) {
    let server = stage.serve("--capacity 2");
    server.job("background", "running").is_working();
    let since = Instant::now();
    finish_unfetched(&stage, &server, "a");
    let refused = server.job("background", "b");
    let wait = refused.is("EXEC_BUSY").failure()["retry_after_ms"].as_u64().unwrap();
    let hour = 3_600_000;
    let least = hour - since.elapsed().as_millis() as u64 - 1;
    assert!((least..=hour + 1).contains(&wait), "{wait}");
}

fn a_refused_call_gives_its_slot_back(stage: Stage) {
    let server = stage.serve("--capacity 2");
    let first = server.job("background_alone", "a").task();
    for _ in 0..3 {
        assert!(!server.job("background_alone", "b").is("EXEC_BUSY").says("this tool").is_joined());
    }
    stage.open("a");
    server.result(&first).did("a");
    assert!(!server.job("background_alone", "b").is_working().is_joined());
}

#[test]
fn a_description_says_what_its_timeout_means() {
    let stage = Stage::new();
    let tools = stage.serve("").tools();
    let expected = [
        ("brief", "Stops after 1s."),
        ("lasting", "After 100ms it continues as a task, up to 10m."),
        ("background", "Runs in the background, up to 10m."),
    ];
    for (name, words) in expected {
        let description = &tools.iter().find(|tool| tool["name"] == name).unwrap()["description"];
        assert!(description.as_str().unwrap().contains(words), "{description}");
    }
}

#[test]
fn the_task_tools_are_listed_when_a_tool_makes_tasks() {
    let stage = Stage::new();
    let task_tools = |flags| {
        let tools = stage.serve(flags).tools();
        assert!(!tools.is_empty());
        let names = tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned());
        names.filter(|name| name.starts_with("task_")).collect::<Vec<_>>()
    };
    assert_eq!(task_tools(""), ["task_status", "task_cancel"]);
    assert_eq!(task_tools("--no-tasks"), [""; 0]);
}

#[test]
fn the_task_tools_work_on_a_busy_server() {
    let stage = Stage::new();
    let server = stage.serve("--max-running 1");
    let task = server.job("background", "a").task();
    server.job("patient", "b").is("EXEC_BUSY");
    server.status(&task).is_working();
    server.settle(server.cancel(&task)).is("TASK_CANCELLED");
}

#[test]
fn task_ids_follow_no_pattern() {
    let stage = Stage::new();
    let servers = [stage.serve(""), stage.serve("")];
    let calls =
        servers.iter().flat_map(|it| (0..20).map(|name| it.job("background", &name.to_string())));
    let ids: HashSet<_> = calls.map(|reply| reply.task()).collect();
    assert_eq!(ids.len(), 40);
    let digits_at = |place| ids.iter().map(|id| id.as_bytes()[place]).collect::<HashSet<_>>().len();
    assert!((0..32).filter(|place| digits_at(*place) > 4).count() >= 30, "{ids:?}");
}

#[test]
fn progress_reaches_a_client_that_asks_before_the_reply() {
    let stage = Stage::new();
    for (server, tool) in
        [(stage.serve(""), "patient"), (stage.serve_router(""), "lasting_patient")]
    {
        let call = server.with_progress("p").send(tool, json!({"name": tool}));
        until("a notification", || !server.wire.others().is_empty());
        stage.open(tool);
        call.reply().did(tool);
        server.job(tool, tool).did(tool);

        let sent: Vec<_> = server.wire.others().iter().map(|it| it["params"].clone()).collect();
        let step = |done: f64, message| json!({"progressToken": "p", "progress": done, "total": 3.0, "message": message});
        assert_eq!(sent, [step(1.0, "waiting"), step(3.0, "finished")]);
    }
}

#[test]
fn progress_reaches_a_client_that_waits_in_task_status() {
    let stage = Stage::new();
    let server = stage.serve("");
    let task = server.job("background", "a").task();
    let wait = json!({"task_id": task, "wait_seconds": 45});
    let call = server.with_progress("p").send("task_status", wait);
    let notification = eventually("a notification", || server.wire.others().pop());
    assert_eq!(notification["params"]["message"], "waiting");
    stage.open("a");
    call.reply().did("a");
}
