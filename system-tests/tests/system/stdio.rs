//! The streams of a stdio server: who may use them, and what is answered on them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::thread;

use serde_json::{Value, json};

use crate::rig::{Pending, Reply, Server, Stage, opening};

#[derive(Clone, Copy, Debug)]
enum Streams {
    Pipes,
    Sockets,
    Files,
}

/// Gives a server all of `input` and then its end. Returns its responses by id, and its log.
fn feed(stage: &Stage, streams: Streams, input: &str) -> (BTreeMap<u64, Value>, String) {
    let [requests, responses, log] = ["requests", "responses", "log"].map(|name| stage.path(name));
    let mut command = stage.command("--grace 60000");
    command.stderr(File::create(&log).unwrap());
    let mut output = String::new();
    let status = thread::scope(|scope| match streams {
        Streams::Pipes => {
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let mut stdin = child.stdin.take().unwrap();
            scope.spawn(move || stdin.write_all(input.as_bytes()).unwrap());
            child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
            child.wait()
        }
        Streams::Sockets => {
            let [(mut near_in, far_in), (mut near_out, far_out)] =
                [(); 2].map(|()| UnixStream::pair().unwrap());
            command.stdin(OwnedFd::from(far_in)).stdout(OwnedFd::from(far_out));
            let mut child = command.spawn().unwrap();
            drop(command);
            scope.spawn(move || {
                near_in.write_all(input.as_bytes()).unwrap();
                near_in.shutdown(Shutdown::Write).unwrap();
            });
            near_out.read_to_string(&mut output).unwrap();
            child.wait()
        }
        Streams::Files => {
            fs::write(&requests, input).unwrap();
            command.stdin(File::open(&requests).unwrap()).stdout(File::create(&responses).unwrap());
            let status = command.status();
            output = fs::read_to_string(&responses).unwrap();
            status
        }
    });
    assert!(status.unwrap().success());
    let messages = output.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
    let by_id: BTreeMap<_, _> = messages.map(|it| (it["id"].as_u64().unwrap(), it)).collect();
    assert_eq!(by_id.len(), output.lines().count(), "a request is answered twice");
    (by_id, fs::read_to_string(log).unwrap())
}

fn call(id: u64, tool: &str, arguments: impl std::fmt::Display) -> String {
    let params = format!(r#"{{"name":"{tool}","arguments":{arguments}}}"#);
    format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":{id}}}"#)
}

/// Without a line end after the last line.
fn session(lines: impl IntoIterator<Item = String>) -> String {
    opening().iter().map(Value::to_string).chain(lines).collect::<Vec<_>>().join("\n")
}

fn nested(depth: usize) -> String {
    format!(r#"{{"name":{}{}}}"#, "[".repeat(depth), "]".repeat(depth))
}

#[test]
fn nothing_else_writes_to_the_protocol_or_reads_from_it() {
    for streams in [Streams::Pipes, Streams::Sockets, Streams::Files] {
        let stage = Stage::new();
        // More than any buffer holds, so that there is input left to steal.
        let padding = format!("{}\n", " ".repeat(1_000)).repeat(1_000);
        let input = session([call(1, "noise", "{}"), padding, call(2, "noise", "{}")]);
        let (mut responses, log) = feed(&stage, streams, &input);
        for id in [1, 2] {
            assert_eq!(Reply::of(responses.remove(&id).unwrap()).data()["value"], 0, "{streams:?}");
        }
        for noise in ["from println", "without a line end", "from a child"] {
            assert_eq!(log.matches(noise).count(), 2, "{streams:?}: {log}");
        }
    }
}

#[test]
fn a_body_that_reads_stdin_does_not_wait_for_the_client() {
    let stage = Stage::new();
    let server = stage.serve("");
    assert_eq!(server.call("noise", json!({})).data()["value"], 0);
    assert_eq!(server.wire.others(), [Value::Null; 0]);
}

#[test]
fn requests_just_before_the_end_of_the_input_are_answered() {
    for streams in [Streams::Pipes, Streams::Sockets, Streams::Files] {
        let stage = Stage::new();
        stage.open("a");
        let calls = (1..=200).map(|id| call(id, "patient", json!({"name": "a"})));
        let (responses, _) = feed(&stage, streams, &session(calls));
        assert_eq!(responses.len(), 201, "{streams:?}");
        responses.into_values().skip(1).for_each(|response| _ = Reply::of(response).did("a"));
    }
}

#[test]
fn a_line_that_cannot_be_read_is_answered_and_the_session_goes_on() {
    let stage = Stage::new();
    stage.open("a");
    let long = format!(r#"{{"name":"{}"}}"#, "x".repeat(17 << 20));
    let input = session([
        call(1, "patient", nested(100_000)),
        call(2, "patient", "{'name': oops}"),
        r#"{"method":"no message at all"}"#.to_owned(),
        call(3, "patient", nested(40)),
        format!("\u{feff}{}\r", call(4, "patient", json!({"name": "a"}))),
        call(5, "patient", &long),
        call(6, "patient", json!({"name": "a"})),
        call(7, "patient", &long),
    ]);
    let (responses, log) = feed(&stage, Streams::Pipes, &input);
    for (id, code) in [(1, -32600), (2, -32700), (5, -32600), (7, -32600)] {
        let error = &responses[&id]["error"];
        assert_eq!(error["code"], code);
        assert!(error["message"].as_str().unwrap().contains("Nothing was run"), "{error}");
    }
    Reply::of(responses[&3].clone()).says("Stage: validation. The tool did not run.");
    assert_eq!(stage.count("done a"), 2);
    assert_eq!(log.matches("skipped a line of input").count(), 1, "{log}");
}

#[test]
fn a_line_that_cannot_be_read_is_answered_before_any_session() {
    for streams in [Streams::Pipes, Streams::Files] {
        let (responses, _) = feed(&Stage::new(), streams, &call(1, "patient", nested(1_000)));
        assert_eq!(responses[&1]["error"]["code"], -32600);
    }
}

#[test]
fn methods_that_the_server_does_not_know_do_no_harm() {
    let stage = Stage::new();
    let server = stage.serve("");
    server.wire.write_line(r#"{"jsonrpc":"2.0","method":"notifications/other","params":{"a":1}}"#);
    assert_eq!(server.request("other/method", json!({}))["error"]["code"], -32601);
    assert_eq!(server.wire.others(), [Value::Null; 0]);
    assert!(!server.log().contains("skipped"));
}

#[test]
fn a_client_that_never_reads_stderr_is_still_answered() {
    let stage = Stage::new();
    let (_unread, stderr) = std::io::pipe().unwrap();
    let mut server = Server::with_stderr(stage.command(""), Some(stderr.into()));
    server.initialize();
    stage.open("a");
    // The log of these fills a pipe several times over.
    for _ in 0..20 {
        let panic = || server.send("patient", json!({"name": "a", "style": "panicking"}));
        let calls: Vec<_> = std::iter::repeat_with(panic).take(50).collect();
        calls.into_iter().map(Pending::reply).for_each(|reply| _ = reply.is("EXEC_INTERNAL"));
    }
    server.wire.close_input();
    assert!(server.exit().success());
}
