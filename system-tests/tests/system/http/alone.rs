//! `serve_http`, in a process of its own.

use std::io::Write;
use std::net::{TcpListener, TcpStream};

use rustix::process::Signal;
use serde_json::json;

use crate::rig::Revision::{Modern, Older};
use crate::rig::{Reply, Revision, Server, Stage};

fn serve(stage: &Stage, flags: &str) -> Server {
    Server::on_http(stage.command(&format!("--http {flags}")))
}

#[test]
fn it_serves_at_the_address_that_it_prints() {
    let stage = Stage::new();
    let server = serve(&stage, "--wrap");
    let first_line = server.log().lines().next().unwrap().to_owned();
    let ending = format!(" tools loaded, serving on http://{}/mcp", server.wire.address());
    assert!(first_line.ends_with(&ending), "{first_line}");

    stage.open("a");
    for revision in Revision::BOTH {
        let client = server.client(revision).connect();
        client.job("patient", "a").did("a");
        client.call("patient", json!({})).is("PARAM_MISSING");
        assert_eq!(client.call("greet", json!({"name": "you"})).text(), "Hello, you!");
        let lost = client.http("POST", "/other", "");
        assert_eq!(lost.status(), 404);
        assert!(lost.text().contains("served at /mcp"));
    }
}

#[test]
fn the_address_that_it_listens_on_is_an_allowed_host() {
    let stage = Stage::new();
    let server = serve(&stage, "--address 127.0.0.2:0");
    assert_eq!(server.hello().status(), 200);
    assert_eq!(server.with_header("host", "127.0.0.3").hello().status(), 403);
}

#[test]
fn a_panic_reaches_stderr_under_the_incident_of_its_reply() {
    let stage = Stage::new();
    let server = serve(&stage, "");
    stage.open("a");
    let reply = server.call("patient", json!({"name": "a", "style": "panicking"}));
    let incident = reply.failure()["incident"].as_str().unwrap();
    let line = server.logged(&[incident]);
    assert!(line.contains("the job broke"), "{line}");
}

#[test]
fn an_address_that_cannot_be_used_is_an_error_with_a_fix() {
    let stage = Stage::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = listener.local_addr().unwrap().to_string();
    for (address, fix) in [(&*taken, "pick another port"), ("127.0.0.1", "check the address")] {
        let mut server = Server::on_stdio(stage.command(&format!("--http --address {address}")));
        assert_eq!(server.exit().code(), Some(1));
        assert!(server.log().contains(fix), "{}", server.log());
    }
}

#[test]
fn sigterm_ends_it_despite_streams_a_long_task_and_a_stalled_request() {
    let stage = Stage::new();
    let mut server = serve(&stage, "");
    let mut stalled = TcpStream::connect(server.wire.address()).unwrap();
    stalled.write_all(b"POST /mcp HTTP/1.1\r\n").unwrap();
    let older = server.client(Older).connect();
    let mut session = older.listen();
    let subscription = server.client(Modern).listen();
    older.job("background", "never").is_working();

    server.signal(Signal::TERM);
    assert!(server.exit().success());
    assert!(subscription.response()["result"].is_object());
    assert_eq!(session.next_message(), None);
}

#[test]
fn a_call_in_flight_gets_its_reply() {
    for (revision, signal) in [(Older, Signal::INT), (Modern, Signal::TERM)] {
        let stage = Stage::new();
        let mut server = serve(&stage, "--grace 600000");
        let subscription = server.listen();
        let client = server.client(revision).connect().with_progress("p");
        let params = json!({"name": "patient", "arguments": {"name": "a"}});
        let mut call = client.exchange("tools/call", params);
        assert_eq!(call.next_message().unwrap()["method"], "notifications/progress");

        server.signal(signal);
        // A subscription is answered when the shutdown begins.
        subscription.response();
        stage.open("a");
        assert!(server.exit().success());
        assert_eq!(Reply::of(call.response()).did("a").data()["complete"], true);
    }
}
