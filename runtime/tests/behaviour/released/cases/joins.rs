//! Retries that join the work of an earlier call.

use std::sync::Arc;

use failure_first::Caller;
use serde_json::{Value, json};

use super::jobs::{Jobs, awaiting};
use super::server;
use crate::released::client::{Client, call_params};
use crate::released::clock;
use crate::released::recording::Recording;

fn has_ended(result: &Value) -> bool {
    result["structuredContent"]["status"] != "working"
}

fn is_success(result: &Value) -> bool {
    result["isError"] != true
}

pub async fn record(recording: &Recording) {
    let jobs = Arc::new(Jobs::default());
    let server = server(Jobs::tools(jobs.clone()));
    let mut client = Client::new(recording, server.clone()).await;

    recording.case("a handle, while the task works and after its end");
    let task = jobs.start(&mut client, "background", json!({})).await;
    client.call("background", json!({})).await;
    client.call("background", json!({"plan": "Succeed"})).await;
    jobs.gate.open();
    client.poll("tools/call", call_params("background", json!({})), has_ended).await;
    client.call("task_status", awaiting(&task)).await;

    recording.case("a continue call that is still running");
    let task = jobs.outlast(&mut client, "lasting", json!({"plan": "fail"})).await;
    client.send_call("lasting", json!({"plan": "fail"})).await;
    clock::run_until(client.receive()).await;
    client.call("task_cancel", json!({"task_id": task})).await;

    for plan in ["succeed", "overflow", "remark", "fail"] {
        recording.case(&format!("the result of a continue call: {plan}"));
        let task = jobs.outlast(&mut client, "lasting", json!({"plan": plan})).await;
        jobs.gate.open();
        client.call("lasting", json!({"plan": plan})).await;
        client.call("task_status", json!({"task_id": task})).await;
    }

    for plan in ["succeed", "remark", "overflow"] {
        recording.case(&format!("work that would not stop, and then its result: {plan}"));
        jobs.outlast(&mut client, "stuck", json!({"plan": plan})).await;
        client.call("stuck", json!({"plan": plan})).await;
        jobs.gate.open();
        client.poll("tools/call", call_params("stuck", json!({"plan": plan})), is_success).await;
    }

    recording.case("an anonymous caller does not join");
    let mut client = Client::new(recording, server.with_caller(Caller::anonymous())).await;
    jobs.start(&mut client, "background", json!({})).await;
    client.call("background", json!({})).await;
}
