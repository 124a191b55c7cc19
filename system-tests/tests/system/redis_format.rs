//! Version 1 of a stored task, as docs/redis.md gives it. The records here are never to be edited:
//! stores hold their like.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::rig::Stage;

const RECORD: [(&str, &str); 8] = [
    ("version", "1"),
    ("owner", "local"),
    ("tool", "background"),
    ("effect", "writes"),
    ("created", "1700000000000"),
    ("updated", "1700000001000"),
    ("lease", "1700000011000"),
    ("state", "working"),
];

const SUCCESS: &str = r#"{"text":"{\"complete\":true,\"text\":\"did it\"}",
    "blocks":[{"type":"image","data":"AAAA","mime_type":"image/png"}]}"#;

const FAILURE: &str = r#"{"text":"EXEC_DENIED: no. Ask.",
    "failure":{"code":"EXEC_DENIED","stage":"execution","retry":"never","faults":[]}}"#;

fn key(id: &str) -> String {
    format!("failure-first:{{fixture}}:task:{id}")
}

fn write(stage: &Stage, id: &str, members: &[(&str, &str)]) {
    let key = key(id);
    let members = RECORD.iter().chain(members).flat_map(|(name, value)| [*name, *value]);
    let words: Vec<_> = ["HSET", &key, "id", id].into_iter().chain(members).collect();
    stage.valkey().run::<()>(&words);
}

fn read(stage: &Stage, id: &str) -> BTreeMap<String, String> {
    stage.valkey().run(&["HGETALL", &key(id)])
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn records_of_version_1_open() {
    let stage = Stage::with_redis();
    let progress = r#"{"done":2,"total":5,"message":"busy"}"#;
    write(&stage, "success", &[("state", "ended"), ("reply", SUCCESS), ("added_later", "x")]);
    write(&stage, "failure", &[("state", "ended"), ("reply", FAILURE)]);
    write(&stage, "working", &[("lease", "99999999999999"), ("progress", progress)]);
    write(&stage, "silent", &[("effect", "idempotent")]);
    write(&stage, "foreign", &[("owner", "id:ada")]);

    let server = stage.serve("");
    assert_eq!(server.status("success").did("it").0["content"][1]["mimeType"], "image/png");
    server.status("failure").is("EXEC_DENIED").says("no. Ask.");
    assert_eq!(server.progress("working"), json!({"done": 2, "total": 5, "message": "busy"}));
    assert_eq!(server.status("silent").is("TASK_LOST").failure()["retry"], "safe");
    server.status("foreign").is("EXEC_NOT_FOUND");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_record_of_another_version_is_refused_and_left_alone() {
    let stage = Stage::with_redis();
    write(&stage, "newer", &[("version", "2")]);
    let before = read(&stage, "newer");
    assert_eq!(before["version"], "2");
    let server = stage.serve("");
    for reply in [server.status("newer"), server.cancel("newer")] {
        reply.is("EXEC_UNAVAILABLE").says("format that this server does not know");
        reply.says("The work may be running or done");
    }
    assert_eq!(read(&stage, "newer"), before);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_server_writes_version_1_and_every_task_expires() {
    let stage = Stage::with_redis();
    let server = stage.serve_router("");
    let ada = server.named("ada");
    stage.open("a");
    let task = ada.job("background", "a").task();
    let reply = ada.result(&task);

    let record = read(&stage, &task);
    let names = "created effect id join lease owner progress reply state tool updated version";
    assert!(record.keys().eq(names.split(' ')), "{record:?}");
    let values = ["version", "owner", "tool", "effect", "state"].map(|name| &record[name]);
    assert_eq!(values, ["1", "id:ada", "background", "writes", "ended"]);
    assert_eq!(record["reply"].parse::<Value>().unwrap(), json!({"text": reply.text()}));

    ada.job("background", "b").is_working();
    let keys: Vec<String> = stage.valkey().run(&["KEYS", "*"]);
    assert_eq!(keys.len(), 6, "two tasks, one join key and the three sets: {keys:?}");
    for key in keys.iter().filter(|key| !key.ends_with(":all")) {
        assert!(stage.valkey().run::<i64>(&["PTTL", key]) > 0, "{key}");
    }
}
