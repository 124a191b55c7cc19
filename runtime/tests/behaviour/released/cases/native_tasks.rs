//! The protocol's own tasks, on revision 2026-07-28.

use std::sync::Arc;

use serde_json::{Value, json};

use super::jobs::{Jobs, awaiting};
use super::server;
use crate::released::client::Client;
use crate::released::recording::Recording;

fn has_ended(task: &Value) -> bool {
    task["status"] != "working"
}

pub async fn record(recording: &Recording) {
    let jobs = Arc::new(Jobs::default());
    let server = server(Jobs::tools(jobs.clone()));
    let capabilities = json!({"extensions": {"io.modelcontextprotocol/tasks": {}}});
    let mut client = Client::modern(recording, server.clone(), capabilities);

    recording.case("a task is created, followed, joined and fetched");
    let task = jobs.start(&mut client, "background", json!({})).await;
    client.request("tasks/get", json!({"taskId": task})).await;
    client.call("background", json!({})).await;
    jobs.gate.open();
    client.poll("tasks/get", json!({"taskId": task}), has_ended).await;
    client.call("task_status", json!({"task_id": task})).await;

    recording.case("a continue call becomes a task, which fails");
    let task = jobs.outlast(&mut client, "lasting", json!({"plan": "fail"})).await;
    jobs.gate.open();
    client.poll("tasks/get", json!({"taskId": task}), has_ended).await;

    recording.case("media as the result");
    let task = jobs.start(&mut client, "draw", json!({"token": "opensesame"})).await;
    jobs.gate.open();
    client.poll("tasks/get", json!({"taskId": task}), has_ended).await;

    recording.case("a task is cancelled");
    let task = jobs.start(&mut client, "background", json!({"plan": "fail"})).await;
    client.request("tasks/update", json!({"taskId": task, "inputResponses": {}})).await;
    client.request("tasks/cancel", json!({"taskId": task})).await;
    client.poll("tasks/get", json!({"taskId": task}), has_ended).await;

    recording.case("an unknown task");
    client.request("tasks/get", json!({"taskId": "none"})).await;
    client.request("tasks/cancel", json!({"taskId": "none"})).await;

    recording.case("a fault makes no task");
    client.call("background", json!({"plan": 1})).await;

    recording.case("a client without the extension gets a handle");
    let mut client = Client::modern(recording, server, json!({}));
    let task = jobs.start(&mut client, "background", json!({})).await;
    jobs.gate.open();
    client.call("task_status", awaiting(&task)).await;
}
