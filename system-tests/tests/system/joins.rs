//! A retry joins the work that it repeats, and nothing else does.

use std::collections::HashSet;

use serde_json::json;

use crate::rig::{Client, Pending, Stage, until};

on_both_stores![
    a_hundred_retries_at_once_run_the_work_once,
    a_retry_that_waits_gets_the_result,
    equal_arguments_join_in_any_spelling,
    other_arguments_and_other_tools_do_not_join,
    other_callers_and_anonymous_ones_do_not_join,
    a_result_is_joined_until_it_is_fetched,
    a_result_is_not_joined_after_the_window,
];

/// Sends 100 equal calls, spread over `clients`, and checks that they share one run.
pub fn a_hundred_join(stage: &Stage, clients: &[Client], tool: &str) {
    let calls = clients.iter().cycle().take(100).map(|it| it.send(tool, json!({"name": tool})));
    let calls: Vec<_> = calls.collect();
    let replies: Vec<_> = calls.into_iter().map(Pending::reply).collect();
    let tasks: HashSet<_> = replies.iter().map(|reply| reply.task()).collect();
    assert_eq!(tasks.len(), 1);
    assert_eq!(replies.iter().filter(|reply| reply.is_joined()).count(), 99);
    stage.open(tool);
    for client in clients {
        client.result(&replies[0].task()).did(tool);
    }
    assert_eq!(stage.count(&format!("start {tool}")), 1);
}

fn a_hundred_retries_at_once_run_the_work_once(stage: Stage) {
    let server = stage.serve("");
    for tool in ["lasting", "background", "background_alone"] {
        a_hundred_join(&stage, std::slice::from_ref(&server), tool);
    }
}

fn a_retry_that_waits_gets_the_result(stage: Stage) {
    let server = stage.serve("");
    let call = || server.with_progress("p").send("lasting_patient", json!({"name": "a"}));
    // Each call is sent the job's progress once it is waiting.
    let calls = [1, 2].map(|count| {
        let call = call();
        until("the call to wait", || server.wire.others().len() == count);
        call
    });
    stage.open("a");
    assert_eq!(calls.map(|call| call.reply().did("a").is_joined()), [false, true]);
    assert_eq!(stage.journal(), ["start a", "done a"]);
}

fn equal_arguments_join_in_any_spelling(stage: Stage) {
    let server = stage.serve("");
    let task = server.call("order", json!({"parts": {"x": 1, "y": 2.5}})).task();
    let spellings = [
        json!({"parts": {"y": 2.5, "x": 1.0}}),
        json!({"parts": {"x": 1, "y": 2.5}, "count": 1}),
        json!({"count": "1", "parts": {"x": "1", "y": "2.50"}}),
        json!({"parts": {"x": 1, "y": 2.5}, "notes": null}),
        json!({"parts": r#"{"x": 1, "y": 2.5}"#}),
    ];
    for arguments in spellings {
        let reply = server.call("order", arguments.clone());
        assert_eq!((reply.task(), reply.is_joined()), (task.clone(), true), "{arguments}");
    }
}

fn other_arguments_and_other_tools_do_not_join(stage: Stage) {
    let server = stage.serve("");
    let orders = [
        json!({"parts": {}}),
        json!({"parts": {}, "count": 2}),
        json!({"parts": {"x": 1}}),
        json!({"parts": {"y": 1}}),
        json!({"parts": {"x": 1, "y": 2}}),
        json!({"parts": {"x": 2, "y": 1}}),
        json!({"parts": {}, "notes": []}),
        json!({"parts": {}, "notes": ["a", "b"]}),
        json!({"parts": {}, "notes": ["b", "a"]}),
        json!({"parts": {}, "notes": ["a\"\nnotes[1]=\"b"]}),
    ];
    for arguments in orders {
        assert!(!server.call("order", arguments.clone()).is_working().is_joined(), "{arguments}");
    }
    assert_ne!(server.job("background", "a").task(), server.job("background_alone", "a").task());
}

fn other_callers_and_anonymous_ones_do_not_join(stage: Stage) {
    let server = stage.serve_router("");
    let callers = ["ada", "bob", "anonymous", "local"].map(|name| server.named(name));
    for client in callers.iter().chain([&*server, &*server]) {
        assert!(!client.job("background", "a").is_working().is_joined());
    }
    assert!(callers[0].job("background", "a").is_joined());
    until("six runs", || stage.count("start a") == 6);
}

fn a_result_is_joined_until_it_is_fetched(stage: Stage) {
    let server = stage.serve("");
    stage.open("a");
    let task = server.job("background", "a").task();
    until("the task to end", || {
        let retry = server.job("background", "a");
        assert_eq!((retry.task(), retry.is_joined()), (task.clone(), true));
        retry.data()["status"] == "completed"
    });
    server.status(&task).did("a");

    let again = server.job("background", "a");
    assert!(!again.is_joined());
    server.result(&again.task()).did("a");
    assert_eq!(stage.count("done a"), 2);
}

fn a_result_is_not_joined_after_the_window(stage: Stage) {
    let server = stage.serve("--join-window 100");
    let task = server.job("background", "a").task();
    server.call("task_status", json!({"task_id": task, "wait_seconds": 0.3})).is_working();
    assert!(server.job("background", "a").is_joined(), "the window starts at the end");
    stage.open("a");
    until("the window to close", || !server.job("background", "a").is_joined());
    server.status(&task).did("a");
}
