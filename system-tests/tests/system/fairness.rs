//! One caller cannot starve the rest.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

use serde_json::json;

use crate::rig::{Client, Stage, until};

on_both_stores!(
    a_callers_tasks_count_until_it_fetches_them,
    a_task_that_never_started_or_has_expired_does_not_count,
    a_cap_on_running_calls_brings_a_share_of_the_tasks,
    a_second_callers_calls_all_succeed_during_a_flood,
);

fn a_callers_tasks_count_until_it_fetches_them(stage: Stage) {
    let server = stage.serve_router("--capacity-per-caller 2");
    let ada = server.named("ada");
    let [first, _] = ["a", "b"].map(|name| ada.job("background", name).task());
    let refusal = ada.job("background", "c");
    refusal.is("EXEC_BUSY").says("you are at your limit of 2 tasks").says("did not run");
    assert!(ada.job("background", "a").is_joined(), "a retry needs no slot");
    server.named("bob").job("background", "c").is_working();

    stage.open("a");
    stage.open("b");
    until("the wait to be that for a result to expire", || {
        ada.job("background", "c").is("EXEC_BUSY").failure()["retry_after_ms"].as_u64()
            > Some(3_000_000)
    });
    ada.result(&first).did("a");
    ada.job("background", "c").is_working();
    ada.job("background", "d").is("EXEC_BUSY");
}

fn a_task_that_never_started_or_has_expired_does_not_count(stage: Stage) {
    let server = stage.serve_router("--capacity-per-caller 1 --retention 200");
    let ada = server.named("ada");
    server.named("bob").job("background_alone", "a").is_working();
    ada.job("background_alone", "b").is("EXEC_BUSY").says("this tool");
    stage.open("c");
    ada.job("lasting_patient", "c").did("c");
    ada.job("background", "c").is_working();
    until("the result to expire", || ada.job("background", "d").code() == "OK");
}

fn a_cap_on_running_calls_brings_a_share_of_the_tasks(stage: Stage) {
    let server = stage.serve_router(r#"--capacity 30 --limits {"max_running_per_caller":1}"#);
    let ada = server.named("ada");
    for name in ["a", "b", "c"] {
        stage.open(name);
        until("the last task to end", || ada.job("background", name).code() == "OK");
    }
    ada.job("background", "d").is("EXEC_BUSY").says("your limit of 3 tasks");
}

/// Without a store there is one server. With it there are two, and both are flooded.
fn a_second_callers_calls_all_succeed_during_a_flood(stage: Stage) {
    let limits = json!({
        "max_running": 8,
        "max_running_per_caller": 4,
        "tools": {"patient": {"rate": {"calls": 50, "per": "1h", "by": "caller"}}},
    });
    let flags = format!("--capacity 12 --max-connections 40 --limits {limits}");
    let replicas = if stage.has_store() { 2 } else { 1 };
    let servers: Vec<_> = (0..replicas).map(|_| stage.serve_router(&flags)).collect();
    let flood = Flood::default();
    stage.open("quick");
    thread::scope(|scope| {
        let _ends = EndsFlood(&flood);
        for server in &servers {
            for _ in 0..10 {
                scope.spawn(|| flood.run(&server.named("mallory")));
            }
        }
        until("the flood to meet its limits", || flood.refused.load(SeqCst) > 100);
        for (round, server) in servers.iter().cycle().take(10).enumerate() {
            let ada = server.named("ada");
            let name = format!("ada-{round}");
            stage.open(&name);
            ada.job("patient", &name).did(&name);
            ada.result(&ada.job("background", &name).task()).did(&name);
        }
    });
}

#[derive(Default)]
struct Flood {
    sent: AtomicUsize,
    refused: AtomicUsize,
    is_over: AtomicBool,
}

/// Also if the test fails.
struct EndsFlood<'a>(&'a Flood);

impl Flood {
    /// Sends calls that end at once, and tasks that never do, without a pause.
    fn run(&self, client: &Client) {
        while !self.is_over.load(SeqCst) {
            let (tool, name) = match self.sent.fetch_add(1, SeqCst) {
                number if number % 2 == 0 => ("background", number.to_string()),
                _ => ("patient", "quick".to_owned()),
            };
            let call = json!({"name": tool, "arguments": {"name": name}});
            let exchange = client.exchange("tools/call", call);
            if exchange.status() == 429 || exchange.response()["result"]["isError"] == true {
                self.refused.fetch_add(1, SeqCst);
            }
        }
    }
}

impl Drop for EndsFlood<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, SeqCst);
    }
}
