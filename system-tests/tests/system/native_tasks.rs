//! The protocol's tasks extension.

use serde_json::{Value, json};

use crate::rig::{Client, Reply, Server, Stage, eventually};

on_both_stores![
    a_task_is_created_followed_and_fetched,
    a_task_is_cancelled,
    a_failure_is_a_completed_task,
    a_task_belongs_to_its_caller,
];

fn get(client: &Client, task: &str) -> Value {
    client.result_of("tasks/get", json!({"taskId": task}))
}

fn ended(client: &Client, task: &str) -> Value {
    eventually("the task to end", || Some(get(client, task)).filter(|it| it["status"] != "working"))
}

fn a_task_is_created_followed_and_fetched(stage: Stage) {
    let server = Server::on_stdio(stage.command(""));
    let client = server.with_native_tasks();
    for tool in ["background", "lasting"] {
        let created = client.job(tool, tool);
        assert_eq!([&created.0["resultType"], &created.0["status"]], ["task", "working"]);
        let task = created.task();
        stage.wait_for(&format!("start {tool}"));
        assert_eq!(get(&client, &task)["statusMessage"], "waiting");

        let retry = client.job(tool, tool);
        assert_eq!(retry.task(), task);
        assert!(retry.0["statusMessage"].as_str().unwrap().starts_with("JOINED:"));

        stage.open(tool);
        let mut ended = ended(&client, &task);
        assert_eq!(ended["status"], "completed");
        Reply(ended["result"].take()).did(tool);
        assert_ne!(client.job("background", tool).task(), task);
    }
}

fn a_task_is_cancelled(stage: Stage) {
    let server = stage.serve_router("");
    let client = server.with_native_tasks();
    let task = client.job("background", "a").task();
    stage.wait_for("start a");
    assert!(client.request("tasks/cancel", json!({"taskId": task}))["result"].is_object());
    assert_eq!(ended(&client, &task)["status"], "cancelled");
    assert_eq!(stage.journal(), ["start a", "stop a"]);
}

fn a_failure_is_a_completed_task(stage: Stage) {
    let server = stage.serve_router("");
    let client = server.with_native_tasks();
    stage.open("a");
    let task = client.call("background", json!({"name": "a", "style": "panicking"})).task();
    let mut ended = ended(&client, &task);
    assert_eq!(ended["status"], "completed");
    Reply(ended["result"].take()).is("EXEC_INTERNAL");
}

fn a_task_belongs_to_its_caller(stage: Stage) {
    let server = stage.serve_router("");
    let [ada, bob] = ["ada", "bob"].map(|name| server.named(name).with_native_tasks());
    let task = ada.job("background", "a").task();
    for method in ["tasks/get", "tasks/cancel"] {
        let error = |task: &str| bob.request(method, json!({"taskId": task}))["error"].take();
        assert_eq!(error(&task)["code"], -32602);
        assert_eq!(error(&task), error("unknown"));
    }
    stage.open("a");
    assert_eq!(ended(&ada, &task)["status"], "completed");
}

#[test]
fn only_a_client_that_declares_the_extension_gets_native_tasks() {
    let stage = Stage::new();
    let server = stage.serve_router("");
    let capabilities = &server.request("server/discover", json!({}))["result"]["capabilities"];
    assert!(capabilities["extensions"]["io.modelcontextprotocol/tasks"].is_object());
    server.job("background", "a").is_working();
    server.job("lasting", "a").is("TIMEOUT_STILL_RUNNING");
}

#[test]
fn a_call_that_ends_in_time_makes_no_native_task() {
    let stage = Stage::new();
    let server = stage.serve_router("");
    stage.open("a");
    server.with_native_tasks().job("lasting_patient", "a").did("a");
    server.with_native_tasks().job("patient", "a").did("a");
}
