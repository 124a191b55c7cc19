//! Clients that send half a request, send much, never read, or come in numbers.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use failure_first::Http;
use serde_json::json;

use super::sessions::assert_busy;
use super::shop::Shop;
use crate::rig::Revision::{Modern, Older};
use crate::rig::{Client, Exchange, PATIENCE, Server, Stage, eventually, until};

const HEAD: &str = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n";

fn serve(stage: &Stage, flags: &str) -> Server {
    Server::on_http(stage.command(&format!("--http {flags}")))
}

fn send(client: &Client, text: &str) -> TcpStream {
    let mut connection = TcpStream::connect(client.wire.address()).unwrap();
    connection.set_read_timeout(Some(PATIENCE)).unwrap();
    connection.write_all(text.as_bytes()).unwrap();
    connection
}

#[track_caller]
fn assert_is_closed(mut connection: TcpStream) {
    if let Err(error) = connection.read_to_end(&mut Vec::new()) {
        assert_eq!(error.kind(), ErrorKind::ConnectionReset);
    }
}

#[test]
fn a_connection_without_whole_headers_is_closed() {
    let stage = Stage::new();
    let server = serve(&stage, "--transfer-timeout 200");
    for text in ["", HEAD] {
        assert_is_closed(send(&server, text));
    }
}

#[test]
fn headers_far_past_the_limit_get_431() {
    let stage = Stage::new();
    let server = serve(&stage, "");
    let padded = |bytes| server.with_header("x-padding", &"x".repeat(bytes)).hello().status();
    assert_eq!([padded(60_000), padded(200_000)], [200, 431]);
}

#[test]
fn half_a_body_gets_408() {
    let stage = Stage::new();
    for way in ["--http", "--router"] {
        let server = Server::on_http(stage.command(&format!("{way} --transfer-timeout 1000")));
        for sent in [10, 50_000] {
            let request = format!("{HEAD}content-length: 60000\r\n\r\n{}", " ".repeat(sent));
            let connection = send(&server, &request);
            let refusal = Exchange::receive(connection.try_clone().unwrap()).unwrap();
            assert_eq!(refusal.status(), 408);
            assert!(refusal.text().contains("within 1s"));
            assert_is_closed(connection);
        }
    }
}

#[test]
fn the_time_limit_is_not_for_a_call_or_a_stream() {
    let stage = Stage::new();
    let server = serve(&stage, "--transfer-timeout 1000");
    let call = server.send("patient", json!({"name": "a"}));
    let session = server.client(Older).connect();
    let streamed = session.send("patient", json!({"name": "b"}));
    stage.wait_for("start a");
    stage.wait_for("start b");
    assert_is_closed(send(&server, ""));
    stage.open("a");
    stage.open("b");
    call.reply().did("a");
    streamed.reply().did("b");
}

#[test]
fn a_client_that_never_reads_is_cut_off() {
    let stage = Stage::new();
    let server = serve(&stage, "--transfer-timeout 1000");
    let mut connection = send(&server, "");
    connection.set_write_timeout(Some(PATIENCE)).unwrap();
    let requests = "GET /other HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(1_000);
    let error = std::iter::repeat_with(|| connection.write_all(requests.as_bytes()))
        .find_map(Result::err)
        .unwrap();
    assert!(matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::BrokenPipe), "{error}");
}

#[test]
fn past_the_cap_a_connection_gets_503_unless_an_idle_one_gives_way() {
    let stage = Stage::new();
    let server = serve(&stage, "--max-connections 2 --transfer-timeout 600000");
    let first = server.send("patient", json!({"name": "a"}));
    stage.wait_for("start a");
    let stalled = send(&server, HEAD);

    let subscription = json!({"notifications": {"toolsListChanged": true}});
    let _stream = eventually("the stalled connection to give way", || {
        let stream = server.exchange("subscriptions/listen", subscription.clone());
        (stream.status() == 200).then_some(stream)
    });
    assert_is_closed(stalled);
    assert_busy(server.hello(), "another connection");
    stage.open("a");
    first.reply().did("a");
}

#[test]
fn a_large_body_waits_for_room_and_a_small_one_does_not() {
    let shop = Shop::open(|server| server.with_http(Http::new().max_held_bytes(100_000)));
    let client = shop.client(Modern);
    let holding = client.send("fetch", json!({"label": "x".repeat(90_000)}));
    shop.until(|tally| tally.started == 1);
    // It is larger than all the room.
    let waiting = client.send("weigh", json!({"goods": "x".repeat(110_000)}));
    client.call("who", json!({})).is("OK");
    assert_eq!(shop.tally().started, 1);
    shop.let_one_fetch();
    holding.reply().is("OK");
    assert_eq!(waiting.reply().data()["value"], 110_002);
}

#[test]
fn it_gets_503_if_there_is_none_in_time_even_after_a_hang_up() {
    let http = Http::new().max_held_bytes(100_000).transfer_timeout(Duration::from_secs(2));
    let shop = Shop::open(|server| server.with_http(http));
    let client = shop.client(Older).connect();
    let fetch = json!({"name": "fetch", "arguments": {"label": "x".repeat(90_000)}});
    drop(client.exchange("tools/call", fetch));
    shop.until(|tally| tally.started == 1);

    let weigh = json!({"name": "weigh", "arguments": {"goods": "x".repeat(20_000)}});
    assert_busy(client.exchange("tools/call", weigh.clone()), "max_held_bytes");
    shop.let_one_fetch();
    until("room", || client.exchange("tools/call", weigh.clone()).status() == 200);
}
