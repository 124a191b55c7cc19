//! Child processes that are started through `Context`.

use serde_json::json;

use crate::rig::{Stage, is_alive, until};

#[test]
fn a_deadline_kills_grandchildren_before_the_reply() {
    let stage = Stage::new();
    let server = stage.serve("");
    let calls = ["family", "family_blocking"]
        .map(|style| server.send("brief", json!({"name": style, "style": style})));
    for call in calls {
        let reply = server.settle(call.reply());
        assert_eq!(reply.is("TIMEOUT_CANCELLED").failure()["partial"]["stdout"], "so far\n");
    }
    assert!(!stage.processes(6).into_iter().any(is_alive));
}

#[test]
fn task_cancel_kills_grandchildren_before_the_reply() {
    let stage = Stage::new();
    let server = stage.serve("");
    let task = server.call("background", json!({"name": "a", "style": "family"})).task();
    let family = stage.processes(3);
    until("the family to run", || family.iter().copied().all(is_alive));
    server.settle(server.cancel(&task)).is("TASK_CANCELLED");
    assert!(!family.into_iter().any(is_alive));
}

#[test]
fn a_client_that_cancels_kills_grandchildren() {
    let stage = Stage::new();
    let server = stage.serve("");
    let call = server.send("patient", json!({"name": "a", "style": "family_blocking"}));
    let family = stage.processes(3);
    until("the family to run", || family.iter().copied().all(is_alive));
    call.cancel();
    server.logged(&["tool=patient code=TASK_CANCELLED"]);
    assert!(!family.into_iter().any(is_alive));
}

#[test]
fn a_process_that_left_the_group_is_reported_as_still_running() {
    let stage = Stage::new();
    let server = stage.serve("");
    let call = server.send("patient", json!({"name": "a", "style": "escapee"}));
    let escapee = stage.processes(1)[0];
    call.cancel();
    server.logged(&["call tool=patient code=TIMEOUT_STILL_RUNNING"]);
    assert!(is_alive(escapee));
    stage.open("a");
    server.logged(&["ended tool=patient code=TASK_CANCELLED"]);
    assert!(!is_alive(escapee));
}

#[test]
fn what_a_program_leaves_behind_is_killed_when_it_exits() {
    let stage = Stage::new();
    let server = stage.serve("");
    let reply = server.call("shell", json!({"script": "sleep 120 & echo pid $! >> journal"}));
    assert_eq!(reply.data()["value"]["exit_code"], 0);
    let left = stage.processes(1)[0];
    until("it to be gone", || !is_alive(left));
}

#[test]
fn output_is_captured_within_a_bound() {
    let stage = Stage::new();
    let server = stage.serve("");
    server.call("shell", json!({"script": "true"})).is("OK");
    let before = server.measure("VmHWM");
    let script = "echo first; yes é | head -c 60000000; echo last; echo oops >&2; exit 3";
    let reply = server.call("shell", json!({"script": script}));
    assert!(server.measure("VmHWM") < before + 20_000, "60 MB of output took over 20 MB");

    let value = &reply.data()["value"];
    let stdout = reply.data()["value"]["stdout"].as_str().unwrap();
    assert_eq!((&value["exit_code"], &value["stderr"]), (&json!(3), &json!("oops\n")));
    assert!(reply.text().len() <= 2_000 && reply.data()["complete"] == false);
    let (head, rest) = stdout.split_once("[...").unwrap();
    let (cut, tail) = rest.split_once(" bytes cut...]").unwrap();
    assert!(head.starts_with("first\né\n") && tail.ends_with("é\nlast\n"), "{stdout}");
    assert_eq!(head.len() + cut.parse::<usize>().unwrap() + tail.len(), 60_000_011);
}

#[test]
fn a_program_reads_its_own_input_and_never_the_protocol() {
    let stage = Stage::new();
    let server = stage.serve("");
    let stdout = |arguments| server.call("shell", arguments).data()["value"]["stdout"].clone();
    let input = "x".repeat(500_000);
    assert_eq!(stdout(json!({"script": "wc -c"})), "0\n");
    assert_eq!(stdout(json!({"script": "wc -c", "input": input})), "500000\n");
    assert_eq!(stdout(json!({"script": "echo unread", "input": input})), "unread\n");
}

#[test]
fn a_missing_program_is_named() {
    let stage = Stage::new();
    let server = stage.serve("");
    let reply = server.call("shell", json!({"script": "true", "program": "no-such-shell"}));
    reply.is("EXEC_NOT_FOUND").says("'no-such-shell'");
}
