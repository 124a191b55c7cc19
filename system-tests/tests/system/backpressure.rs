//! A client on stdio that writes faster than it reads, or stops reading.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, ChildStdin, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use rustix::fs::{OFlags, fcntl_getfl};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::rig::{Stage, eventually, opening, until};

/// A server whose output is read only when the test says so.
struct Unread {
    child: Child,
    stage: Stage,
}

impl Unread {
    fn start(flags: &str) -> (Self, ChildStdin) {
        let stage = Stage::new();
        let mut command = stage.command(&format!("--wide {flags}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(File::create(stage.path("log")).unwrap()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        opening().iter().for_each(|message| write(&mut input, message));
        until("the server to start", || {
            fs::read_to_string(stage.path("log")).unwrap().contains("loaded")
        });
        (Self { child, stage }, input)
    }

    /// The responses to come, but for that to `initialize`.
    fn responses(&mut self) -> impl Iterator<Item = Value> + use<> {
        let lines = BufReader::new(self.child.stdout.take().unwrap()).lines();
        lines.skip(1).map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    fn peak_kib(&self) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.split_whitespace().next().unwrap().parse().unwrap()
    }

    fn exit(&mut self) -> ExitStatus {
        eventually("the server to exit", || self.child.try_wait().unwrap())
    }

    fn log(&self) -> String {
        fs::read_to_string(self.stage.path("log")).unwrap()
    }
}

impl Drop for Unread {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn write(input: &mut impl Write, message: &Value) {
    input.write_all(format!("{message}\n").as_bytes()).unwrap();
}

fn call(id: usize, tool: &str, arguments: Value) -> Value {
    let params = json!({"name": tool, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

fn page(id: usize, length: usize) -> Value {
    call(id, "page", json!({"length": length}))
}

fn cancel(id: usize) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

#[track_caller]
fn assert_each_once(responses: impl Iterator<Item = Value>, count: usize) {
    let mut ids = BTreeSet::new();
    responses.for_each(|it| assert!(ids.insert(it["id"].as_u64().unwrap() as usize), "{it}"));
    assert_eq!((ids.len(), ids.first(), ids.last()), (count, Some(&1), Some(&count)));
}

#[test]
fn unread_replies_take_bounded_memory_and_all_arrive() {
    const CALLS: usize = 100_000;
    let (mut server, mut input) = Unread::start("");
    (1..=CALLS).for_each(|id| write(&mut input, &page(id, 10)));
    assert_each_once(server.responses().take(CALLS), CALLS);
    let peak = server.peak_kib();
    eprintln!("unread: {} MiB", peak / 1024);
    assert!(peak < 64 * 1024, "{peak} KiB");
}

#[test]
fn with_its_buffers_full_the_server_stops_reading() {
    const CALLS: usize = 5_000;
    let (mut server, mut input) = Unread::start("--stdio-buffer 10000");
    let written = AtomicUsize::new(0);
    thread::scope(|scope| {
        scope.spawn(|| {
            for id in 1..=CALLS {
                write(&mut input, &page(id, 1_000));
                written.store(id, SeqCst);
            }
        });
        // Two pipes, the buffers and the requests in flight hold fewer than this between them.
        let responses = server.responses().take(CALLS).enumerate().map(|(read, response)| {
            assert!(written.load(SeqCst) < read + 2_500);
            if read < 50 {
                thread::sleep(Duration::from_millis(20));
            }
            response
        });
        assert_each_once(responses, CALLS);
    });
}

#[test]
fn a_cancel_is_heard_behind_requests_that_wait() {
    let (mut server, mut input) = Unread::start("--stdio-buffer 300000");
    write(&mut input, &call(5_001, "patient", json!({"name": "running"})));
    server.stage.wait_for("start running");
    (1..=1_000).for_each(|id| write(&mut input, &page(id, 10_000)));
    write(&mut input, &call(5_002, "patient", json!({"name": "waiting"})));
    write(&mut input, &cancel(5_002));
    write(&mut input, &cancel(5_001));
    server.stage.wait_for("stop running");
    drop(input);
    assert_each_once(server.responses(), 1_000);
    assert_eq!(server.stage.count("start waiting"), 0);
}

#[test]
fn large_requests_wait_for_those_in_flight() {
    let (mut server, mut input) = Unread::start("--stdio-buffer 1000000");
    // Each takes 1.3 MB as a tree.
    let goods = json!({"goods": {"numbers": vec![1; 20_000]}});
    write(&mut input, &call(1, "hold", goods.clone()));
    write(&mut input, &call(9, "patient", json!({"name": "a"})));
    server.stage.wait_for("start a");
    write(&mut input, &call(2, "take", goods));
    write(&mut input, &cancel(9));
    server.stage.wait_for("stop a");
    server.stage.open("hold");
    let ids: Vec<_> = server.responses().take(2).map(|response| response["id"].clone()).collect();
    assert_eq!(ids, [1, 2]);
}

#[test]
fn requests_that_a_shutdown_overtakes_are_answered() {
    const CALLS: usize = 2_000;
    let (mut server, mut input) = Unread::start("--grace 50 --stdio-buffer 1000000");
    // The first takes all the room in flight, so the second waits, and the rest behind it.
    write(&mut input, &call(1, "hold", json!({"goods": {"numbers": vec![1; 20_000]}})));
    write(&mut input, &call(CALLS + 1, "patient", json!({"name": "a"})));
    server.stage.wait_for("start a");
    write(&mut input, &call(2, "take", json!({"goods": {"numbers": vec![1; 1_000]}})));
    (3..=CALLS).for_each(|id| write(&mut input, &page(id, 1)));
    write(&mut input, &cancel(CALLS + 1));
    server.stage.wait_for("stop a");
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    let lines: Vec<_> = BufReader::new(server.child.stdout.take().unwrap()).lines().collect();
    let responses = lines.into_iter().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
    assert_each_once(responses.skip(1), CALLS);
}

#[test]
fn a_slow_reader_gets_every_reply_after_the_input_ends() {
    for flags in ["--grace 50", "--grace 50 --stdio-buffer 100000"] {
        let (mut server, mut input) = Unread::start(flags);
        (1..=100).for_each(|id| write(&mut input, &page(id, 10_000)));
        drop(input);
        let slowly = server.responses().inspect(|_| thread::sleep(Duration::from_millis(70)));
        assert_each_once(slowly, 100);
        assert!(server.exit().success());
    }
}

#[test]
fn replies_that_are_given_up_are_an_error() {
    let (mut server, mut input) = Unread::start("--stdio-buffer 300000");
    (1..=1_000).for_each(|id| write(&mut input, &page(id, 10_000)));
    drop(input);
    assert!(!server.exit().success());
    assert!(server.log().contains("failure-first: replies were lost, as the client has stopped"));
}

#[test]
fn a_signal_does_not_wait_for_a_reader() {
    let (mut server, mut input) = Unread::start("--grace 600000");
    (1..=100).for_each(|id| write(&mut input, &page(id, 10_000)));
    write(&mut input, &call(101, "patient", json!({"name": "a"})));
    server.stage.open("a");
    server.stage.wait_for("done a");
    drop(input);
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    assert!(!server.exit().success());
    assert!(server.log().contains("replies were lost, as a signal came"));
}

#[test]
fn a_reader_that_has_closed_its_end_is_no_error() {
    let (mut server, mut input) = Unread::start("");
    (1..=100).for_each(|id| write(&mut input, &page(id, 10_000)));
    drop((input, server.child.stdout.take()));
    assert!(server.exit().success(), "{}", server.log());
}

#[test]
fn an_output_that_cannot_be_written_is_an_error() {
    let stage = Stage::new();
    fs::write(stage.path("requests"), opening()[0].to_string()).unwrap();
    let mut command = stage.command("");
    command.stdin(File::open(stage.path("requests")).unwrap());
    let output =
        command.stdout(File::options().write(true).open("/dev/full").unwrap()).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot be written"));
}

#[test]
fn the_flags_of_shared_streams_are_left_alone() {
    let pipe = || {
        let (reader, writer) = std::io::pipe().unwrap();
        (OwnedFd::from(reader), OwnedFd::from(writer))
    };
    let sockets = || {
        let (reader, writer) = UnixStream::pair().unwrap();
        (OwnedFd::from(reader), OwnedFd::from(writer))
    };
    for pair in [pipe, sockets] {
        let (stdin, input) = pair();
        let (output, stdout) = pair();
        let stage = Stage::new();
        let mut command = stage.command("");
        command.stdin(stdin.try_clone().unwrap()).stdout(stdout.try_clone().unwrap());
        let mut child = command.stderr(stdout.try_clone().unwrap()).spawn().unwrap();
        let mut input = File::from(input);
        write(&mut input, &opening()[0]);
        let mut lines = BufReader::new(File::from(output)).lines();
        assert!(lines.any(|line| line.unwrap().contains("protocolVersion")));
        for shared in [&stdin, &stdout] {
            assert!(!fcntl_getfl(shared).unwrap().contains(OFlags::NONBLOCK));
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}
