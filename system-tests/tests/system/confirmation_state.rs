//! The `requestState` of a confirmation, between processes.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde_json::{Value, json};

use crate::rig::{Client, Reply, Server, Stage};

const KEY: &str = "--confirmation-key 0123456789abcdef0123456789abcdef";
const STORED_KEY: &str = "failure-first:{fixture}:confirmation-key:1";

/// On stdio, where the key matters as much as over HTTP.
fn serve(stage: &Stage, flags: &str) -> (Server, Client) {
    stage.open("a");
    let server = Server::on_stdio(stage.command(&format!("--confirm {flags}")));
    let client = server.modern().able_to_ask();
    (server, client)
}

fn call() -> Value {
    json!({"name": "patient", "arguments": {"name": "a"}})
}

fn state_from(client: &Client) -> String {
    client.result_of("tools/call", call())["requestState"].as_str().unwrap().to_owned()
}

fn answer(client: &Client, state: &str, action: &str) -> Reply {
    let mut call = call();
    call["inputResponses"] = json!({"confirm": {"action": action}});
    call["requestState"] = json!(state);
    Reply(client.result_of("tools/call", call))
}

#[track_caller]
fn assert_asks_again(client: &Client, state: &str) {
    let reply = answer(client, state, "accept");
    assert_eq!(reply.0["resultType"], "input_required", "{state}");
}

#[test]
fn a_state_that_was_altered_or_made_elsewhere_is_asked_again() {
    for flags in ["", KEY] {
        let stage = Stage::new();
        let (_server, client) = serve(&stage, flags);
        let (_other_server, other) = serve(&stage, "");
        let state = state_from(&client);
        assert_asks_again(&other, &state);
        for forged in ["", "1234567890123456789", &state[..state.len() - 1]] {
            assert_asks_again(&client, forged);
        }
        for (index, letter) in state.char_indices() {
            let mut altered = state.clone();
            altered.replace_range(index..=index, if letter == 'A' { "Q" } else { "A" });
            assert_asks_again(&client, &altered);
        }
        assert_eq!(stage.count("start a"), 0);
        answer(&client, &state, "accept").did("a");
    }
}

#[test]
fn a_state_carries_only_an_expiry_in_ten_minutes() {
    let of_process: fn(&str) -> u64 = |state| state.split('.').next().unwrap().parse().unwrap();
    let of_replicas: fn(&str) -> u64 = |state| {
        let payload = BASE64.decode(state.split('.').nth(1).unwrap()).unwrap();
        u64::from_be_bytes(payload.try_into().unwrap())
    };
    for (flags, expiry_in) in [("", of_process), (KEY, of_replicas)] {
        let stage = Stage::new();
        let (_server, client) = serve(&stage, flags);
        let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64;
        let before = now();
        let expiry = expiry_in(&state_from(&client));
        assert!((before..=now()).contains(&(expiry - 600_000)), "{expiry}");
    }
}

#[test]
fn a_no_tells_nothing_of_whether_the_state_fits() {
    let stage = Stage::new();
    let (_server, client) = serve(&stage, "");
    let fitting = answer(&client, &state_from(&client), "decline");
    fitting.is("EXEC_DENIED");
    assert_eq!(answer(&client, "forged", "decline"), fitting);
}

#[test]
fn replicas_with_one_key_accept_each_others_states() {
    let stage = Stage::new();
    let (_first_server, first) = serve(&stage, KEY);
    let (_second_server, second) = serve(&stage, KEY);
    let (_other_server, other) = serve(&stage, &format!("{KEY}0"));
    let state = state_from(&first);
    assert_asks_again(&other, &state);
    answer(&second, &state, "accept").did("a");
}

#[test]
fn a_short_key_keeps_the_server_from_starting() {
    let stage = Stage::new();
    let (mut server, _) = serve(&stage, "--confirmation-key hunter2");
    assert_eq!(server.exit().code(), Some(1));
    let log = server.log();
    assert!(log.contains("at least 32") && !log.contains("hunter2"), "{log}");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn replicas_with_one_store_agree_on_a_key_and_keep_it_through_an_outage() {
    let stage = Stage::with_redis();
    let (_first_server, first) = serve(&stage, "");
    let (_second_server, second) = serve(&stage, "");
    answer(&second, &state_from(&first), "accept").did("a");
    let key: String = stage.valkey().run(&["GET", STORED_KEY]);

    stage.valkey().run::<()>(&["FLUSHALL"]);
    let state = state_from(&second);
    assert_eq!(stage.valkey().run::<String>(&["GET", STORED_KEY]), key);
    let (_third_server, third) = serve(&stage, "");
    answer(&third, &state, "accept").did("a");

    stage.valkey().stop();
    answer(&first, &state_from(&second), "accept").did("a");
    let (_late_server, late) = serve(&stage, "");
    assert_asks_again(&late, &state);
    answer(&late, &state_from(&late), "accept").did("a");
}
