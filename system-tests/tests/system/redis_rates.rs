//! Rates that replicas share, and what holds when their store is of no use.

use rustix::process::Signal;
use serde_json::json;

use crate::rig::{Client, Server, Stage, until};

const KEY: &str = "failure-first:{fixture}:rate:1:patient";

/// Two servers whose tools `patient` and `background` have a rate.
fn replicas(stage: &Stage, calls: usize, per: &str, by: &str) -> [Server; 2] {
    let tool = json!({"rate": {"calls": calls, "per": per, "by": by}});
    let limits = json!({"tools": {"patient": tool, "background": tool}});
    stage.open("a");
    [(); 2].map(|()| stage.serve_router(&format!("--limits {limits}")))
}

/// How many of `calls` calls in a row are let through.
fn let_through(client: &Client, calls: usize) -> usize {
    (0..calls).filter(|_| client.job("patient", "a").code() == "OK").count()
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn ten_a_minute_lets_ten_through_across_both() {
    let stage = Stage::with_redis();
    let servers = replicas(&stage, 10, "1m", "all");
    let calls = servers.iter().cycle().take(40).map(|it| it.send("patient", json!({"name": "a"})));
    let replies: Vec<_> = calls.collect::<Vec<_>>().into_iter().map(|call| call.reply()).collect();
    let refused: Vec<_> = replies.iter().filter(|reply| reply.code() != "OK").collect();
    assert_eq!([refused.len(), stage.count("start a")], [30, 10]);
    for reply in refused {
        reply.is("EXEC_BUSY").says("10 calls per 1m").says("did not run");
        assert!((1..=60_000).contains(&reply.failure()["retry_after_ms"].as_u64().unwrap()));
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn each_caller_has_its_own_and_a_flood_does_not_reach_the_store() {
    let stage = Stage::with_redis();
    let [here, there] = replicas(&stage, 3, "1h", "caller");
    assert_eq!([&here, &there].map(|server| let_through(&server.named("ada"), 3)), [3, 0]);
    let asked = stage.valkey().count_calls("evalsha");
    assert_eq!([&here, &there].map(|server| let_through(&server.named("ada"), 20)), [0, 0]);
    assert_eq!(stage.valkey().count_calls("evalsha"), asked);
    assert_eq!(let_through(&there.named("bob"), 4), 3);

    let key = format!("{KEY}:id:ada");
    assert_eq!(stage.valkey().run::<usize>(&["ZCARD", &key]), 3);
    assert!((1..=3_600_000).contains(&stage.valkey().run::<i64>(&["PTTL", &key])));
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_call_that_waits_as_long_as_it_was_told_gets_in() {
    let stage = Stage::with_redis();
    let [here, there] = replicas(&stage, 1, "1h", "all");
    // A call of a third replica, whose hour ends in three seconds.
    let (seconds, _): (u64, u64) = stage.valkey().run(&["TIME"]);
    let began = ((seconds + 3 - 3_600) * 1_000).to_string();
    stage.valkey().run::<()>(&["ZADD", &format!("{KEY}:all"), &began, "earlier"]);
    let first = here.job("patient", "a");
    if first.code() != "OK" {
        let wait = first.is("EXEC_BUSY").failure()["retry_after_ms"].as_u64().unwrap();
        assert!(wait <= 3_000, "{wait}");
        std::thread::sleep(std::time::Duration::from_millis(wait));
        here.job("patient", "a").did("a");
    }
    there.job("patient", "a").is("EXEC_BUSY");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_retry_that_joins_does_not_count_and_a_refused_task_leaves_no_record() {
    let stage = Stage::with_redis();
    let servers = replicas(&stage, 2, "1h", "all");
    let [here, there] = servers.each_ref().map(|server| server.named("ada"));
    here.job("background", "b").is_working();
    assert!(there.job("background", "b").is_joined());
    there.job("background", "c").is_working();
    here.job("background", "d").is("EXEC_BUSY").says("2 calls per 1h");
    assert_eq!(stage.valkey().run::<Vec<String>>(&["KEYS", "*:task:*"]).len(), 2);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn without_the_store_each_replica_keeps_the_rate_alone() {
    let outages: [fn(&Stage); 3] = [
        |stage| stage.valkey().stop(),
        |stage| stage.valkey().signal(Signal::STOP),
        |stage| stage.valkey().demote(),
    ];
    for outage in outages {
        let stage = Stage::with_redis();
        let [here, there] = replicas(&stage, 3, "1h", "all");
        assert_eq!(let_through(&here, 1), 1);
        outage(&stage);
        assert_eq!([let_through(&here, 5), let_through(&there, 5)], [2, 3]);
        here.logged(&["the task store is down"]);
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn the_rate_is_shared_again_once_the_store_is_back_and_while_it_is_full() {
    let stage = Stage::with_redis();
    let [here, there] = replicas(&stage, 3, "1h", "caller");
    stage.valkey().stop();
    assert_eq!([let_through(&here, 1), let_through(&there, 1)], [1, 1]);
    stage.valkey().resume();
    stage.valkey().set("maxmemory", "1");
    let mut callers = (0..).map(|number| format!("caller-{number}"));
    until("both to count in the store", || {
        let caller = callers.next().unwrap();
        [&here, &there].map(|server| let_through(&server.named(&caller), 2)) == [2, 1]
    });
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_call_that_is_cancelled_while_it_is_counted_never_starts() {
    let stage = Stage::with_redis();
    let server = stage.serve(r#"--limits {"tools":{"patient":{"rate":{"calls":9,"per":"1h"}}}}"#);
    stage.valkey().signal(Signal::STOP);
    server.send("patient", json!({"name": "a"})).cancel();
    server.logged(&["tool=patient", "TASK_CANCELLED"]);
    assert_eq!(stage.journal(), [""; 0]);
}
