//! A connection to the store that has failed is replaced, however it failed.

use std::time::Instant;

use rustix::process::Signal;
use serde_json::json;

use crate::rig::{Relay, Stage, Valkey, until};

/// A store that has an account for the server, so that the test keeps its own way in.
fn set_password(store: &Valkey, password: &str) {
    let password = format!(">{password}");
    store.run::<()>(&["ACL", "SETUSER", "tasks", "on", "resetpass", &password, "~*", "+@all"]);
}

fn flags_with_password(url: &str) -> String {
    format!("--redis {}", url.replace("//", "//tasks:hunter2@"))
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_wrong_password_that_is_put_right_needs_no_restart() {
    let stage = Stage::new();
    let store = Valkey::start();
    set_password(&store, "hunter2");
    let server = stage.serve(&flags_with_password(&store.url()));
    stage.open("a");
    server.job("lasting_patient", "a").did("a");

    set_password(&store, "another");
    store.run::<()>(&["CLIENT", "KILL", "USER", "tasks"]);
    for _ in 0..3 {
        server.job("lasting_patient", "a").is("EXEC_UNAVAILABLE");
    }
    set_password(&store, "hunter2");
    server.job("lasting_patient", "a").did("a");
    assert_eq!(stage.count("start a"), 2);
    server.logged(&["the task store is down"]);
    assert!(!server.log().contains("hunter2"));
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn failing_requests_share_their_connects() {
    let stage = Stage::new();
    let store = Valkey::start();
    let relay = Relay::to(&store);
    let server = stage.serve(&flags_with_password(&relay.url()));
    let since = Instant::now();
    for _ in 0..5 {
        let send = |_| server.send("task_status", json!({"task_id": "a"}));
        for call in Vec::from_iter((0..100).map(send)) {
            call.reply().is("EXEC_UNAVAILABLE");
        }
    }
    let connections = relay.connections();
    let allowed = 1 + since.elapsed().as_millis() as usize / 100;
    assert!((2..=allowed).contains(&connections), "{connections} connects, of {allowed}");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn after_a_failover_the_new_primary_is_used() {
    let stage = Stage::new();
    let [old, new] = [Valkey::start(), Valkey::start()];
    let relay = Relay::to(&old);
    let flags = format!("--redis {}", relay.url());
    let [writer, reader] = [stage.serve(&flags), stage.serve(&flags)];
    let running = writer.job("background", "a").task();
    reader.status(&running).is_working();

    // The old primary keeps its connections, and learns nothing from the new one.
    relay.lead_to(&new);
    old.demote();
    let later = writer.job("background", "b").is_working().task();
    reader.status(&later).is_working();
    stage.open("a");
    until("the result", || reader.status(&running).text().contains("did a"));
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_server_that_serves_nothing_is_left_for_the_one_that_took_its_address() {
    let stage = Stage::new();
    let [old, new] = [Valkey::start(), Valkey::start()];
    let relay = Relay::to(&old);
    let server = stage.serve(&format!("--logs --redis {}", relay.url()));
    let read = || server.call("read_result", json!({"result_id": "a"}));
    read().is("EXEC_NOT_FOUND");
    // Like LOADING, MASTERDOWN is its answer to every read.
    old.set("replica-serve-stale-data", "no");
    old.demote();
    read().is("EXEC_UNAVAILABLE").says("refused");
    relay.lead_to(&new);
    read().is("EXEC_NOT_FOUND");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_silent_connection_is_replaced_and_what_it_delivers_late_starts_no_task() {
    let stage = Stage::new();
    let store = Valkey::start();
    let relay = Relay::to(&store);
    let server = stage.serve(&format!("--lease 600000 --capacity 1 --redis {}", relay.url()));
    stage.open("first");
    server.job("lasting_patient", "first").did("first");

    relay.silence();
    server.job("background", "a").is("EXEC_UNAVAILABLE");
    server.job("lasting_patient", "first").did("first");
    assert!(relay.deliver_late().contains("new"));
    let retry = server.job("background", "a");
    assert!(!retry.is_working().is_joined());
    stage.wait_for("start a");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_slot_that_was_taken_too_late_is_given_back_unasked() {
    let stage = Stage::with_redis();
    let [here, there] = [(); 2].map(|()| stage.serve("--lease 600000 --capacity 1"));
    here.status("unknown").is("EXEC_NOT_FOUND");
    stage.valkey().signal(Signal::STOP);
    // The first withdrawal has given up by the time that these have.
    for name in ["a", "b", "c"] {
        here.job("background", name).is("EXEC_UNAVAILABLE");
    }
    stage.valkey().signal(Signal::CONT);
    until("a free slot", || there.job("background", "d").code() == "OK");
}
