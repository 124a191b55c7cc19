use std::process::Command;

use serde_json::json;

use crate::run::{PROGRAM, Run, program, wait_until};
use crate::scripted::Scripted;

fn call(server: &Scripted, flags: &[&str]) -> Run {
    program(&[&["call", "--server", &server.command()], flags, &["tools/call", "t", "{}"]].concat())
}

fn with_handlers(handlers: &str) -> Scripted {
    Scripted::new(json!([]), handlers)
}

#[test]
fn an_error_reply_is_printed_and_fails() {
    let run = call(&with_handlers("on_call() { refuse 'no such row'; }"), &[]);
    run.assert_failed(1, &["TOOL_ERROR: no such row"]);
    assert_eq!(run.json()["isError"], true);

    let unknown = r#"on_call() { error '{"code":-32602,"message":"no such tool"}'; }"#;
    let run = call(&with_handlers(unknown), &[]);
    run.assert_failed(1, &["RPC_ERROR: no such tool"]);
    assert_eq!(run.json()["code"], -32602);
}

#[test]
fn every_page_of_the_list_is_printed_as_written() {
    let server = with_handlers(
        r#"on_list() { case $line in
            *page2*) result '{"tools":[{"name":"b","inputSchema":true}]}' ;;
            *) result '{"tools":[{"name":"a","extra":1}],"nextCursor":"page2"}' ;;
        esac; }"#,
    );
    let run = program(&["call", "--server", &server.command(), "tools/list"]);
    let tools = json!([{"name": "a", "extra": 1}, {"name": "b", "inputSchema": true}]);
    assert_eq!(run.json()["tools"], tools);
}

#[test]
fn a_list_that_never_ends_is_refused() {
    let server = with_handlers(r#"on_list() { result '{"tools":[],"nextCursor":"again"}'; }"#);
    let run = program(&["call", "--server", &server.command(), "tools/list"]);
    run.assert_failed(7, &["PROTOCOL_ERROR", "pages never end"]);
}

#[test]
fn a_server_without_initialize_is_reached() {
    let server = with_handlers(
        r#"on_initialize() { error '{"code":-32601,"message":"no such method"}'; }
        on_discover() { result '{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"ttlMs":0,"cacheScope":"private"}'; }"#,
    );
    let run = call(&server, &[]);
    assert_eq!(run.code, 0, "{run:#?}");
    assert_eq!(server.received("tools/call").len(), 1);
}

#[test]
fn a_timeout_is_classed_and_cancels_the_call() {
    let server = with_handlers("on_call() { :; }");
    call(&server, &["--timeout", "3"])
        .assert_failed(4, &["CLIENT_TIMEOUT", "tools/call t within 3 s"]);
    assert_eq!(server.received("notifications/cancelled").len(), 1);
}

#[test]
fn a_silent_program_times_out_in_the_handshake() {
    let run = program(&["call", "--server", "sleep 600", "--timeout", "0.2", "tools/list"]);
    run.assert_failed(4, &["CLIENT_TIMEOUT", "handshake"]);
}

#[test]
fn a_crash_is_reported_with_its_status_and_log() {
    for (handlers, status) in [
        ("echo last words >&2; exit 9", "exit status: 9"),
        ("on_call() { echo last words >&2; kill -KILL $$; }", "SIGKILL"),
        // The child keeps stdout open, so the pipe does not show the crash.
        ("on_call() { echo last words >&2; sleep 600 & exit 3; }", "exit status: 3"),
    ] {
        call(&with_handlers(handlers), &[])
            .assert_failed(5, &["SERVER_CRASHED", status, "last words"]);
    }
}

#[test]
fn a_disconnect_is_not_a_crash() {
    for handlers in ["exit 0", "on_call() { exit 0; }", "on_call() { exec >&-; sleep 600; }"] {
        call(&with_handlers(handlers), &[]).assert_failed(6, &["SERVER_DISCONNECTED"]);
    }
}

#[test]
fn a_command_that_will_not_start_is_named() {
    for command in ["./no-such-server", "./Cargo.toml"] {
        program(&["call", "--server", command, "tools/list"])
            .assert_failed(3, &["SERVER_START_FAILED", command]);
    }
}

#[test]
fn garbage_in_place_of_an_answer_is_quoted_safely() {
    for (handlers, quoted) in [
        (r"on_call() { printf '\033[2Jhello\377\n'; exit 0; }", r"\u{1b}[2Jhello"),
        (r#"on_call() { echo '{"level":"info"}'; }"#, r#"{"level":"info"}"#),
        ("yes", "`y`"),
    ] {
        call(&with_handlers(handlers), &["--timeout", "3"])
            .assert_failed(7, &["PROTOCOL_ERROR", quoted]);
    }
    call(&with_handlers("exec cat /dev/zero"), &[]).assert_failed(7, &["over 16 MiB"]);
}

#[test]
fn a_result_cannot_drive_the_terminal() {
    let server = with_handlers(r#"on_call() { result '{"content":[],"x":"\u009b2J\u001b"}'; }"#);
    let run = call(&server, &[]);
    assert_eq!(run.json()["x"], "\u{9b}2J\u{1b}");
    assert!(run.stdout.chars().all(|c| c == '\n' || !c.is_control()), "{run:#?}");
}

#[test]
fn garbage_beside_an_answer_is_a_warning() {
    let run = call(&with_handlers("echo Listening..."), &[]);
    assert_eq!((run.code, run.json()), (0, json!({"content": []})));
    assert!(run.stderr.contains("not JSON-RPC, first `Listening...`"), "{run:#?}");
}

#[test]
fn bad_usage_says_how_to_fix_it() {
    for (arguments, fix) in [
        (&["--server", "", "tools/list"][..], "Name the program"),
        (&["--server", "a 'b", "tools/list"], "quote is left open"),
        (&["--server", "a", "--timeout", "0", "tools/list"], "number of seconds"),
        (&["--server", "a", "--timeout", "NaN", "tools/list"], "number of seconds"),
        (&["--server", "a", "tools/call", "t", "[1]"], "Give a JSON object"),
        (&["--server", "a", "tools/call", "t", "{a:1}"], "Give a JSON object"),
    ] {
        program(&[&["call"], arguments].concat()).assert_failed(2, &[fix]);
    }
}

#[test]
fn a_signal_leaves_no_process_behind() {
    use rustix::process::{Pid, Signal, kill_process};

    let server = with_handlers("on_call() { sleep 600 & echo $! > grandchild; }");
    let mut client = Command::new(PROGRAM);
    client.args(["call", "--server", &server.command(), "tools/call", "t"]);
    let mut client = client.spawn().unwrap();
    wait_until(|| server.file("grandchild").ends_with('\n'));
    let is_running = || {
        let pid = server.file("grandchild");
        let state = Run::of(Command::new("ps").args(["-o", "stat=", "-p", pid.trim()])).stdout;
        !state.trim().is_empty() && !state.contains('Z')
    };
    assert!(is_running());

    kill_process(Pid::from_child(&client), Signal::TERM).unwrap();
    assert_eq!(client.wait().unwrap().code(), Some(143));
    wait_until(|| !is_running());
}
