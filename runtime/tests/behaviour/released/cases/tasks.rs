//! Task handles, `task_status` and `task_cancel`.

use std::sync::Arc;
use std::time::Duration;

use failure_first::{Caller, TaskStore};
use serde_json::json;

use super::jobs::{Jobs, awaiting};
use super::server;
use crate::released::client::Client;
use crate::released::clock;
use crate::released::recording::Recording;

pub async fn record(recording: &Recording) {
    let jobs = Arc::new(Jobs::default());
    let server = server(Jobs::tools(jobs.clone()));
    let mut client = Client::new(recording, server.clone()).await;
    statuses(recording, &mut client, &jobs).await;
    cancels(recording, &mut client, &jobs).await;

    recording.case("the task of another caller");
    let task = jobs.start(&mut client, "background", json!({})).await;
    let mut stranger = Client::new(recording, server.with_caller(Caller::new("eve"))).await;
    stranger.call("task_status", json!({"task_id": task})).await;
    client.call("task_cancel", json!({"task_id": task})).await;

    full_store(recording, &jobs).await;
    shutdowns(recording).await;

    // This is the last case, as it moves the clock past the `max_run` of any later one.
    recording.case("a task at its max_run");
    let task = jobs.start(&mut client, "background", json!({"plan": "fail"})).await;
    clock::jump(Duration::from_secs(3_700)).await;
    client.call("task_status", awaiting(&task)).await;
}

async fn statuses(recording: &Recording, client: &mut Client<'_>, jobs: &Jobs) {
    recording.case("a handle with a default and a repair, its progress, and its result twice");
    let task = jobs.start(client, "background", json!({"blocks": "false"})).await;
    client.call("task_status", json!({"task_id": task})).await;
    client.send_call("task_status", json!({"taskId": task, "wait_seconds": "0.5"})).await;
    clock::run_until(client.receive()).await;
    jobs.gate.open();
    client.call("task_status", awaiting(&task)).await;
    client.call("task_status", json!({"task_id": task})).await;

    for plan in ["overflow", "fail"] {
        recording.case(&format!("the result of a task: {plan}"));
        let task = jobs.start(client, "background", json!({"plan": plan})).await;
        jobs.gate.open();
        client.call("task_status", awaiting(&task)).await;
    }

    recording.case("progress with a secret and no total, and media as the result");
    let task = jobs.start(client, "draw", json!({"token": "opensesame"})).await;
    client.call("task_status", json!({"task_id": task})).await;
    jobs.gate.open();
    client.call("task_status", awaiting(&task)).await;

    recording.case("a continue call that ends in time");
    client.send_call("lasting", json!({"plan": "overflow"})).await;
    jobs.gate.reached().await;
    jobs.gate.open();
    client.receive().await;

    for plan in ["succeed", "fail"] {
        recording.case(&format!("a continue call that goes on: {plan}"));
        let task = jobs.outlast(client, "lasting", json!({"plan": plan})).await;
        jobs.gate.open();
        client.call("task_status", awaiting(&task)).await;
    }

    recording.case("work that would not stop at its deadline becomes a task");
    let task = jobs.outlast(client, "stuck", json!({"plan": "fail"})).await;
    client.call("task_status", json!({"task_id": task})).await;
    jobs.gate.open();
    client.call("task_status", awaiting(&task)).await;

    for tool in ["task_status", "task_cancel"] {
        recording.case(&format!("{tool} with an unknown task, and with bad arguments"));
        client.call(tool, json!({"task_id": "none"})).await;
        client.call(tool, json!({"wait_seconds": 46})).await;
        client.call(tool, json!({"task_id": ""})).await;
    }
}

async fn cancels(recording: &Recording, client: &mut Client<'_>, jobs: &Jobs) {
    for plan in ["succeed", "fail", "yield"] {
        recording.case(&format!("a cancel, and the status after it: {plan}"));
        let task = jobs.start(client, "background", json!({"plan": plan})).await;
        client.call("task_cancel", json!({"task_id": task})).await;
        client.call("task_status", json!({"task_id": task})).await;
    }

    recording.case("the progress of a batch, and its cancel");
    let task = jobs.start(client, "background_batch", json!({})).await;
    client.call("task_status", json!({"task_id": task})).await;
    client.call("task_cancel", json!({"task_id": task})).await;

    recording.case("a cancel of work that would not stop, and one after its end");
    let task = jobs.start(client, "background", json!({"blocks": true})).await;
    client.send_call("task_cancel", json!({"task_id": task})).await;
    clock::run_until(client.receive()).await;
    client.call("task_status", json!({"task_id": task})).await;
    jobs.gate.open();
    client.call("task_status", awaiting(&task)).await;
    client.call("task_cancel", json!({"task_id": task})).await;
}

async fn full_store(recording: &Recording, jobs: &Arc<Jobs>) {
    recording.case("a store that is full");
    let server = server(Jobs::tools(jobs.clone())).with_task_store(TaskStore::memory().capacity(1));
    let mut client = Client::new(recording, server).await;
    let task = jobs.start(&mut client, "background", json!({})).await;
    client.call("background", json!({"plan": "fail"})).await;
    client.call("task_cancel", json!({"task_id": task})).await;
}

async fn shutdowns(recording: &Recording) {
    let jobs = Arc::new(Jobs::default());

    recording.case("a task that is stopped at shutdown, and a call after that");
    let stopping = server(Jobs::tools(jobs.clone()));
    let handle = stopping.handle();
    let mut client = Client::new(recording, stopping).await;
    let task = jobs.start(&mut client, "background", json!({"plan": "fail"})).await;
    let past_the_grace_period = clock::jump(Duration::from_secs(4));
    futures::future::join(handle.shutdown(), past_the_grace_period).await;
    client.call("task_status", awaiting(&task)).await;
    client.call("background", json!({})).await;

    recording.case("a task that is lost at shutdown");
    let abandoning = server(Jobs::tools(jobs.clone()));
    let handle = abandoning.handle();
    let mut client = Client::new(recording, abandoning).await;
    let task = jobs.start(&mut client, "background", json!({"blocks": true})).await;
    clock::run_until(handle.shutdown()).await;
    client.call("task_status", awaiting(&task)).await;
    jobs.gate.open();
}
