//! A `secret` value reaches no reply, notification, log or store.

use serde_json::{Value, json};

use crate::rig::{Reply, Server, Stage};

/// With a quote, so that it is spelt in more than one way. Every spelling has the [`CORE`].
const TOKEN: &str = "tok\"hunter2";
const CORE: &str = "hunter2";

const SLIPS: [(&str, &str); 4] = [
    ("failure", "EXEC_DENIED"),
    ("chain", "EXEC_INTERNAL"),
    ("rejection", "EXEC_REJECTED"),
    ("panic", "EXEC_INTERNAL"),
];

/// At the trace level, rmcp logs every request whole.
const LOGS: [&str; 2] = ["", "--log debug"];

#[track_caller]
fn assert_kept(server: &Server, reply: &Reply) {
    let others = Value::from(server.wire.others());
    let log = server.log();
    assert!(log.contains("tools loaded"), "this is not the server's log: {log}");
    for text in [reply.0.to_string(), others.to_string(), log] {
        assert!(!text.contains(CORE), "{text}");
    }
}

#[test]
fn not_in_a_fault_of_the_arguments() {
    let faults = [
        (json!({"token": CORE}), "PARAM_OUT_OF_RANGE"),
        (json!({"token": CORE.repeat(2)}), "PARAM_INVALID"),
        (json!({"token": {CORE: [CORE]}}), "PARAM_TYPE_MISMATCH"),
        (json!({"tokne": TOKEN}), "PARAM_"),
        (json!({"token": TOKEN, "factor": [CORE]}), "PARAM_INVALID"),
        (json!({"token": TOKEN, "factor": CORE}), "EXEC_INTERNAL"),
    ];
    for flags in LOGS {
        let stage = Stage::new();
        let server = stage.serve(flags);
        stage.open("sign_in");
        for (mut arguments, code) in faults.clone() {
            arguments["slip"] = json!("failure");
            assert_kept(&server, server.call("sign_in", arguments).says(code));
        }
    }
}

#[test]
fn not_in_a_request_that_cannot_be_read() {
    let stage = Stage::new();
    let server = stage.serve("--log debug");
    let params = json!({"name": "sign_in", "arguments": {"token": TOKEN}});
    let request = json!({"jsonrpc": "1.0", "id": "x", "method": "tools/call", "params": params});
    server.wire.write_line(&request.to_string());
    server.sync();
    assert_eq!(server.wire.others()[0]["error"]["code"], -32600);
    assert_kept(&server, &Reply(Value::Null));
}

#[test]
fn not_in_a_failure_an_error_chain_or_a_panic() {
    for flags in LOGS {
        let stage = Stage::new();
        let server = stage.serve(flags);
        stage.open("sign_in");
        for (slip, code) in SLIPS {
            let arguments = json!({"token": TOKEN, "slip": slip});
            let reply = server.with_progress(slip).call("sign_in", arguments);
            assert_eq!(reply.is(code).failure()["partial"], json!(["sent [secret]"]));
            assert_kept(&server, &reply);
        }
        server.logged(&["signing in with [secret]: \"[secret]\" was refused"]);
        server.logged(&["panicked at", "\"[secret]\" was refused"]);
        assert_eq!(server.wire.others()[0]["params"]["message"], "trying [secret]");
    }
}

#[test]
fn not_in_the_output_of_a_program_that_was_stopped() {
    let stage = Stage::new();
    let server = stage.serve("");
    stage.open("sign_in");
    let task = server.call("sign_in_background", json!({"token": TOKEN, "slip": "output"})).task();
    stage.wait_for("start output");
    let reply = server.settle(server.cancel(&task));
    assert_eq!(reply.failure()["partial"]["stdout"], "[secret]\n");
    assert_kept(&server, &reply);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn not_in_anything_that_redis_is_sent() {
    let stage = Stage::with_redis();
    let monitor = stage.valkey().monitor();
    let server = stage.serve("");
    let other = stage.serve("");
    let tasks = SLIPS.map(|(slip, code)| {
        let task = server.call("sign_in_background", json!({"token": TOKEN, "slip": slip})).task();
        assert_eq!(other.progress(&task)["message"], "trying [secret]");
        (task, code)
    });
    stage.open("sign_in");
    for (task, code) in tasks {
        assert_kept(&server, other.result(&task).is(code));
    }
    let sent = monitor();
    assert!(sent.contains("trying [secret]") && sent.contains("EXEC_DENIED"), "{sent}");
    assert!(!sent.contains(CORE), "{sent}");
}
