//! Today's server answers for the tasks that the release stored.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::files::{self, RECORDS, REPLIES};
use super::{Hash, Record, serve, task_key};
use crate::rig::{Deployment, Stage, Valkey, acl, until};

/// A lease that does not run out while this test exists.
const LASTING_LEASE: &str = "9999999999999";

/// Puts a task in the store, with its join key, as if nobody had fetched its result.
fn load(store: &Valkey, hash: &Hash) {
    let key = task_key(&hash["id"]);
    let mut words = vec!["HSET", &key];
    for (name, value) in hash {
        words.extend([name.as_str(), value.as_str()]);
    }
    store.run::<()>(&words);
    if let Some(join) = hash.get("join") {
        store.run::<()>(&["SET", join, &key]);
    }
}

/// What a retry, `task_status` and `tasks/get` say of a record. `flags` lead a server to `store`.
fn replies_to(name: &str, record: &Record, store: &Valkey, flags: &str) -> Value {
    let stage = Stage::new();
    let mut hash = record.hash.clone();
    if hash["state"] == "working" {
        hash.insert("lease".to_owned(), LASTING_LEASE.to_owned());
    }
    store.run::<()>(&["FLUSHALL"]);
    load(store, &hash);
    let (_server, client) = serve(&stage, &hash["owner"], flags);
    until("the store to answer", || client.status("unknown").code() == "EXEC_NOT_FOUND");

    let mut replies = json!({});
    // The retry comes first, as a result that has been fetched cannot be joined.
    if hash.contains_key("join") {
        let retry = client.call(&record.tool, record.arguments.clone());
        assert!(retry.is_joined(), "the retry of {name:?} did not find its task: {}", retry.0);
        replies["retry"] = retry.0;
    }
    replies["task_status"] = client.status(&hash["id"]).0;
    let native = client.with_native_tasks();
    replies["tasks/get"] = native.result_of("tasks/get", json!({"taskId": hash["id"]}));
    assert_eq!(stage.count("start stored"), 0, "{name:?} ran again");
    replies
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn released_records_are_reported_and_joined() {
    let records = files::read::<Record>(RECORDS);
    assert!(!records.is_empty());
    let store = Valkey::start();
    let flags = format!("--redis {}", acl::with_account(&store.url()));
    let mut replies = BTreeMap::new();
    for (name, record) in &records {
        replies.insert(name.clone(), replies_to(name, record, &store, &flags));
    }

    if files::is_recording() {
        files::write(REPLIES, &replies);
    }
    let recorded = files::read::<Value>(REPLIES);
    assert_eq!(Vec::from_iter(recorded.keys()), Vec::from_iter(replies.keys()));
    for (name, replies) in &replies {
        assert_eq!(replies, &recorded[name], "{name}");
    }
}

on_each_deployment!(released_records_give_their_recorded_replies);

fn released_records_give_their_recorded_replies(store: Deployment) {
    let recorded = files::read::<Value>(REPLIES);
    assert!(!recorded.is_empty());
    for (name, record) in files::read::<Record>(RECORDS) {
        let replies = replies_to(&name, &record, &store.primary, &store.flags());
        assert_eq!(replies, recorded[&name], "{name}");
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_released_task_whose_lease_has_run_out_is_lost_to_a_retry() {
    let stage = Stage::with_redis();
    let mut record = files::read::<Record>(RECORDS).remove("working").unwrap();
    // The lease as captured may be later than this machine's clock.
    record.hash.insert("lease".to_owned(), "1700000000000".to_owned());
    load(stage.valkey(), &record.hash);

    let (_server, client) = serve(&stage, "local", "");
    let retry = client.call(&record.tool, record.arguments);
    retry.is("TASK_LOST").says("Nothing was changed. A retry is safe. JOINED:");
    assert_eq!(retry.task(), record.hash["id"]);
}

/// Only the check of arguments finds several faults, and it comes before any task. So the release
/// never stored such a reply, but its format holds one.
#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_stored_failure_keeps_all_of_its_faults() {
    let stage = Stage::with_redis();
    let (_server, client) = serve(&stage, "local", "");
    let refusal = client.call("stored_batch", json!({"items": vec![""; 9], "size": 1}));
    assert!(refusal.failure()["faults"].as_array().unwrap().len() > 1);

    let mut hash = files::read::<Record>(RECORDS).remove("failure of a field").unwrap().hash;
    let reply = json!({"text": refusal.text(), "failure": refusal.failure()});
    hash.insert("reply".to_owned(), reply.to_string());
    load(stage.valkey(), &hash);
    assert_eq!(client.status(&hash["id"]), refusal);
}
