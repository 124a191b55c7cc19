//! The end of a server: a grace period, then no orphans.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use serde_json::json;

use crate::rig::{Server, Stage, is_alive, until};

/// The ways to ask a stdio server to leave.
const ENDINGS: [fn(&Server); 4] = [
    |server| server.wire.close_input(),
    |server| server.signal(Signal::TERM),
    |server| server.signal(Signal::INT),
    |server| server.signal(Signal::HUP),
];

/// Asks the server to leave, and returns once it has begun to: that is when it answers a subscription.
#[track_caller]
fn begin_shutdown(server: &Server, end: fn(&Server)) {
    let params = json!({"notifications": {"toolsListChanged": true}});
    let subscription = server.modern().begin("subscriptions/listen", params);
    until("the subscription to begin", || {
        let others = server.wire.others();
        others.iter().any(|message| message["method"] == "notifications/subscriptions/acknowledged")
    });
    end(server);
    let response = subscription.response();
    assert!(response["result"].is_object(), "{response}");
}

#[test]
fn an_idle_server_does_not_sit_out_its_grace_period() {
    for end in ENDINGS {
        let stage = Stage::new();
        let mut server = stage.serve("--grace 600000");
        end(&server);
        assert!(server.exit().success());
    }
}

#[test]
fn a_server_without_a_session_leaves_too() {
    for end in ENDINGS {
        let stage = Stage::new();
        let mut server = Server::on_stdio(stage.command(""));
        server.logged(&["tools loaded"]);
        end(&server);
        assert!(server.exit().success());
    }
}

#[test]
fn work_may_finish_in_the_grace_period() {
    for end in ENDINGS {
        let stage = Stage::new();
        let mut server = stage.serve("--grace 600000");
        server.job("background", "task").is_working();
        let call = server.send("patient", json!({"name": "call"}));
        stage.wait_for("start call");
        begin_shutdown(&server, end);
        stage.open("call");
        call.reply().did("call");
        stage.open("task");
        assert!(server.exit().success());
        assert_eq!(stage.count("done task"), 1);
    }
}

/// rmcp gives up on replies five seconds after the input ends. The body takes six more from then,
/// on the server's own clock.
#[test]
fn a_long_grace_period_holds_after_the_input_ends() {
    let stage = Stage::new();
    let mut server = stage.serve("--grace 600000");
    let call = server.send("patient", json!({"name": "a", "style": "lingering"}));
    begin_shutdown(&server, |server| server.wire.close_input());
    stage.open("a");
    call.reply().did("a");
    assert!(server.exit().success());
}

#[test]
fn a_call_in_the_grace_period_is_refused() {
    let stage = Stage::new();
    let server = stage.serve("--grace 600000");
    let task = server.job("background", "a").task();
    stage.open("b");
    server.signal(Signal::TERM);
    until("a refusal", || server.job("patient", "b").code() == "EXEC_UNAVAILABLE");
    server.job("background", "c").is("EXEC_UNAVAILABLE").says("The tool did not run.");
    server.status(&task).is_working();
}

#[track_caller]
fn assert_no_orphans(stage: &Stage, mut server: Server, end: fn(&Server)) {
    server.call("background", json!({"name": "a", "style": "family"})).is_working();
    let call = server.send("patient", json!({"name": "b", "style": "family_blocking"}));
    let families = stage.processes(6);
    end(&server);
    let reply = call.reply();
    if reply.code() != "TIMEOUT_STILL_RUNNING" {
        reply.is("TASK_CANCELLED").says("the server shut down");
    }
    assert!(server.exit().success());
    until("the processes to be gone", || !families.iter().copied().any(is_alive));
}

#[test]
fn after_the_grace_period_work_is_stopped_and_leaves_no_orphans() {
    for end in ENDINGS {
        let stage = Stage::new();
        assert_no_orphans(&stage, stage.serve("--grace 50"), end);
    }
}

#[test]
fn an_http_server_leaves_no_orphans() {
    let stage = Stage::new();
    let server = Server::on_http(stage.command("--http --grace 50"));
    assert_no_orphans(&stage, server, |server| server.signal(Signal::TERM));
}

#[test]
fn work_that_will_not_stop_does_not_hold_up_the_exit() {
    let stage = Stage::new();
    let mut server = stage.serve("--grace 50");
    let call = server.send("patient", json!({"name": "a", "style": "blocking"}));
    let task = server.send("lasting_patient", json!({"name": "b", "style": "blocking"}));
    stage.wait_for("start a");
    stage.wait_for("start b");
    server.wire.close_input();
    call.reply().is("TIMEOUT_STILL_RUNNING");
    let task = task.reply();
    assert!(["TASK_LOST", "TIMEOUT_STILL_RUNNING"].contains(&task.code()), "{task:?}");
    assert!(server.exit().success());
    server.logged(&["shutting down with work that would not stop"]);
}

#[test]
fn a_server_that_is_killed_leaves_no_orphans() {
    let stage = Stage::new();
    let server = stage.serve("");
    server.call("background", json!({"name": "a", "style": "family"})).is_working();
    let family = stage.processes(3);
    until("the family to run", || family.iter().copied().all(is_alive));
    until("the guard to start", || has_guard(family[0]));
    server.signal(Signal::KILL);
    until("the processes to be gone", || !family.iter().copied().any(is_alive));
}

/// Whether the shell that kills a group for a dead server has joined the group of `leader`.
fn has_guard(leader: u32) -> bool {
    let is_guard = |process: &Path| {
        let command = fs::read_to_string(process.join("cmdline")).ok()?;
        let status = fs::read_to_string(process.join("stat")).ok()?;
        // After the name come the state, the parent and the group.
        let group = status.rsplit_once(") ")?.1.split(' ').nth(2)?;
        Some(group == leader.to_string() && command.contains("kill -s KILL 0"))
    };
    fs::read_dir("/proc").unwrap().flatten().any(|entry| is_guard(&entry.path()) == Some(true))
}

#[test]
fn a_second_signal_ends_the_grace_period() {
    let stage = Stage::new();
    let mut server = stage.serve("--grace 600000");
    let call = server.send("patient", json!({"name": "a"}));
    stage.wait_for("start a");
    begin_shutdown(&server, |server| server.signal(Signal::INT));
    // One that follows the first at once counts as the same.
    until("the work to stop", || {
        server.signal(Signal::TERM);
        stage.count("stop a") == 1
    });
    call.reply().is("TASK_CANCELLED").says("the server shut down");
    assert!(server.exit().success());
}

#[test]
fn a_read_that_hangs_does_not_hold_up_the_exit() {
    let stage = Stage::new();
    let stdio = |end| (stage.serve("--grace 50"), end);
    let http = (Server::on_http(stage.command("--http --grace 50")), ENDINGS[1]);
    let servers = [stdio(ENDINGS[0]), stdio(ENDINGS[1]), http];
    for (server, end) in &servers {
        let reply = server.call("brief", json!({"name": "fifo", "style": "reading"}));
        reply.is("TIMEOUT_CANCELLED").says("its last step may still run");
        end(server);
    }
    let wrapping = stage.serve("--wrap");
    wrapping.call("peek", json!({})).says("Elapsed");
    wrapping.signal(Signal::TERM);
    for mut server in servers.into_iter().map(|(server, _)| server).chain([wrapping]) {
        assert!(server.exit().success());
        server.logged(&["a blocking task that a tool started still runs"]);
    }
}

#[test]
fn work_is_not_said_to_continue_in_a_server_that_is_leaving() {
    let stage = Stage::new();
    let server = stage.serve("--grace 2000");
    let call = server.send("lasting", json!({"name": "a"}));
    server.wire.close_input();
    call.reply().is("TASK_CANCELLED").says("the server shut down");
}
