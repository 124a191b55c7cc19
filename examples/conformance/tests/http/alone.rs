//! `serve_http`, in a process of its own.

use std::net::SocketAddr;
use std::process::Stdio;

use hyper::Method;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, Command};

use crate::client::{BOTH, Client, MODERN, code, data};
use crate::soon;

struct Program {
    child: Child,
    address: SocketAddr,
    log: Lines<BufReader<ChildStderr>>,
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_conformance"));
    command.args(arguments).stdin(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

async fn start(address: &str) -> Program {
    let mut child = command(&["--http", address]).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    let line = soon(log.next_line()).await.unwrap().unwrap();
    let (_, url) = line.split_once(" tools loaded, serving on http://").expect(&line);
    Program { child, address: url.strip_suffix("/mcp").unwrap().parse().unwrap(), log }
}

#[tokio::test]
async fn it_serves_at_the_address_that_it_prints() {
    let program = start("127.0.0.1:0").await;
    for revision in BOTH {
        let client = Client::new(program.address, revision).connect().await;
        assert_eq!(data(&client.call("negate", json!({"number": 5})).await)["value"], -5);
        assert_eq!(code(&client.call("negate", json!({})).await), "PARAM_MISSING");
        let wrapped = client.call("greet", json!({"name": "you"})).await;
        assert_eq!(wrapped["content"][0]["text"], "Hello, you!");
        assert_eq!(client.send(Method::POST, "/other", String::new()).await.status(), 404);
    }
}

// Other systems give loopback only its first address.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_address_that_it_listens_on_is_an_allowed_host() {
    let program = start("127.0.0.2:0").await;
    let client = Client::new(program.address, MODERN);
    assert_eq!(client.hello().await.status(), 200);
    assert_eq!(client.header("host", "127.0.0.3").hello().await.status(), 403);
}

#[tokio::test]
async fn a_panic_reaches_stderr_under_the_incident_of_its_reply() {
    let mut program = start("127.0.0.1:0").await;
    let result = Client::new(program.address, MODERN).call("fail", json!({"how": "panic"})).await;
    let incident = result["_meta"]["failure-first/failure"]["incident"].as_str().unwrap();
    loop {
        let line = soon(program.log.next_line()).await.unwrap().unwrap();
        if line.contains(incident) {
            break assert!(line.contains("an internal detail"), "{line}");
        }
    }
}

#[tokio::test]
async fn an_address_that_cannot_be_used_is_an_error_with_a_fix() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    let cases: [(&[&str], _); 3] = [
        (&["--http", &taken], "pick another port"),
        (&["--http", "127.0.0.1"], "check the address"),
        (&["--http"], "Usage: conformance"),
    ];
    for (arguments, fix) in cases {
        let output = soon(command(arguments).output()).await.unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.contains(fix), "{message}");
    }
}

#[cfg(unix)]
mod signals {
    use rustix::process::{Pid, Signal, kill_process};
    use tokio::io::AsyncWriteExt;

    use super::*;
    use crate::client::OLDER;

    async fn stop(mut program: Program, signal: Signal) {
        let pid = Pid::from_raw(program.child.id().unwrap().try_into().unwrap()).unwrap();
        kill_process(pid, signal).unwrap();
        assert!(soon(program.child.wait()).await.unwrap().success());
    }

    #[tokio::test]
    async fn sigterm_ends_it_despite_streams_a_long_task_and_a_stalled_request() {
        let program = start("127.0.0.1:0").await;
        let mut stalled = tokio::net::TcpStream::connect(program.address).await.unwrap();
        stalled.write_all(b"POST /mcp HTTP/1.1\r\n").await.unwrap();
        let older = Client::new(program.address, OLDER).connect().await;
        let (mut session, subscription) =
            (older.listen().await, Client::new(program.address, MODERN).listen().await);
        // It would count for 200 seconds.
        assert_eq!(
            data(&older.call("count_later", json!({"to": 2000})).await)["status"],
            "working"
        );

        stop(program, Signal::TERM).await;
        assert!(subscription.answer().await["result"].is_object());
        assert_eq!(session.next().await, None);
    }

    #[tokio::test]
    async fn a_call_in_flight_gets_its_reply() {
        for (revision, signal) in [(OLDER, Signal::INT), (MODERN, Signal::TERM)] {
            let program = start("127.0.0.1:0").await;
            let client = Client::new(program.address, revision).connect().await;
            let call = json!({"name": "test_tool_with_progress", "_meta": {"progressToken": 1}});
            let mut reply = client.start("tools/call", call).await.messages();
            assert_eq!(reply.next().await.unwrap()["method"], "notifications/progress");

            stop(program, signal).await;
            let result = &reply.answer().await["result"];
            // On a loaded machine the grace period may run out first.
            assert!(
                result["structuredContent"]["complete"] == true || code(result) == "TASK_CANCELLED"
            );
        }
    }
}
