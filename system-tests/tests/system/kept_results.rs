//! `truncate(store = ..)` and `read_result`, with a real build and in each store.

use std::collections::BTreeMap;
use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::rig::{Client, Reply, Stage, until};

const ERROR: &str = "error[E0308]: expected \"é\", found `🦀`";

/// Gives the stage a build that prints about `bytes`, with one error in the middle.
fn prepare(stage: &Stage, bytes: usize) -> String {
    let mut log = String::new();
    for number in 0..bytes / 50 {
        log += &format!("   Compiling \"crate-{number:07}\" v1.0.0\t(/src/é/abc)\n");
        if number == bytes / 100 {
            log += &format!("{ERROR}\n");
        }
    }
    log += "the last byte: ✓";
    assert!(log.len() >= bytes);
    fs::write(stage.path("log"), &log).unwrap();
    fs::write(stage.path("build.sh"), "echo 'start build' >> journal; cat log").unwrap();
    log
}

/// The members of a success, or the facts of an error.
fn members(reply: &Reply) -> &Value {
    let meta = &reply.0["_meta"];
    let places = [
        &reply.0["structuredContent"],
        &meta["failure-first/reply"],
        &meta["failure-first/failure"],
    ];
    places.into_iter().find(|place| place.is_object()).unwrap()
}

#[track_caller]
fn result_id(reply: &Reply) -> String {
    let id = members(reply)["result_id"].as_str();
    let id = id.unwrap_or_else(|| panic!("no result_id: {:.400}", reply.text()));
    reply.says(id);
    id.to_owned()
}

#[track_caller]
fn assert_not_kept(reply: &Reply) {
    reply.is("OK").says("The rest was not kept.").says("crate-0000000");
    assert!(!reply.0.to_string().contains("result_id"));
}

fn text_of(page: &Reply) -> &str {
    let enveloped = members(page.is("OK"))["text"].as_str();
    enveloped.unwrap_or_else(|| page.text().split_once("\n\n").unwrap().1)
}

fn read_all(client: &Client, id: &str) -> String {
    let mut text = String::new();
    loop {
        let page = client.call("read_result", json!({"result_id": id, "offset": text.len()}));
        assert!(page.text().len() <= 40_000);
        text += text_of(&page);
        if members(&page)["complete"] == true {
            return text;
        }
        assert_eq!(members(&page)["next_offset"], text.len());
    }
}

fn read(client: &Client, id: &str) -> Reply {
    client.call("read_result", json!({"result_id": id}))
}

/// Each tool runs on `builder`, and its log is read from `reader`.
fn search_and_read_five_megabytes(stage: &Stage, builder: &Client, reader: &Client) {
    let log = prepare(stage, 5_000_000);
    let report = r#"{"exit_code":0,"stdout":"[text 1 follows]","stderr":""}"#;
    let report = format!("{report}\n[text 1, {} bytes]\n{log}\n", log.len());
    let cases =
        [("make", &log), ("make_later", &log), ("make_or_fail", &log), ("make_report", &report)];
    for (earlier_builds, (tool, whole)) in cases.into_iter().enumerate() {
        let mut reply = builder.call(tool, json!({}));
        if let Some(task) = members(&reply)["task_id"].as_str() {
            reply = reader.result(task);
        }
        assert!(reply.text().len() <= 40_000 && !reply.text().contains("E0308"));
        let id = result_id(&reply);

        let found = reader.call("read_result", json!({"result_id": id, "find": "found `🦀`"}));
        let offset = whole.find("found `🦀`").unwrap();
        assert_eq!(text_of(&found), format!("offset {offset}: {ERROR}\n"));
        assert!(read_all(reader, &id) == *whole, "{tool} kept something else");
        assert_eq!(stage.count("start build"), earlier_builds + 1);
    }
}

#[test]
fn a_log_of_five_megabytes_is_searched_and_read_without_a_second_build() {
    let stage = Stage::new();
    let server = stage.serve("--logs");
    search_and_read_five_megabytes(&stage, &server, &server);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn another_replica_searches_and_reads_a_log_of_five_megabytes() {
    let stage = Stage::with_redis();
    search_and_read_five_megabytes(&stage, &stage.serve("--logs"), &stage.serve("--logs"));
}

on_both_stores!(
    a_result_is_its_callers_alone,
    the_caps_hold_for_each_caller_and_for_all,
    a_result_expires_and_gives_its_room_back,
    a_retry_that_joins_gets_the_same_result,
    the_output_of_a_build_that_is_cancelled_is_kept,
    a_log_past_the_store_is_not_kept,
);

fn a_result_is_its_callers_alone(stage: Stage) {
    prepare(&stage, 100_000);
    let server = stage.serve_router("--logs");
    let id = result_id(&server.named("ada").call("make", json!({})));
    read(&server.named("ada"), &id).is("OK");
    let unknown = read(&server.named("ada"), "unknown");
    unknown.is("EXEC_NOT_FOUND").says("Check the result_id");
    assert_eq!(read(&server.named("bob"), &id), unknown);
    assert_eq!(read(&server, &id), unknown);
}

fn the_caps_hold_for_each_caller_and_for_all(stage: Stage) {
    let log = prepare(&stage, 100_000);
    let caps =
        format!("--result-bytes {} --result-bytes-per-caller {}", 3 * log.len(), 2 * log.len());
    let server = stage.serve_router(&format!("--logs {caps}"));
    let ada = server.named("ada lovelace");
    let calls: Vec<_> = (0..6).map(|_| ada.send("make", json!({}))).collect();
    let replies = calls.into_iter().map(|call| call.reply());
    let (kept, refused): (Vec<_>, Vec<_>) =
        replies.partition(|reply| reply.text().contains("result_id"));
    assert_eq!(kept.len(), 2);
    refused.iter().for_each(assert_not_kept);

    result_id(&server.named("all").call("make", json!({})));
    assert_not_kept(&server.named("bob").call("make", json!({})));
    assert!(read_all(&ada, &result_id(&kept[0])) == log, "nothing is evicted");
}

fn a_result_expires_and_gives_its_room_back(stage: Stage) {
    let len = prepare(&stage, 100_000).len();
    let caps = format!("--result-bytes {len} --result-bytes-per-caller {len}");
    let server = stage.serve(&format!("--logs --retention 200 {caps}"));
    for _ in 0..2 {
        let id = result_id(&server.call("make", json!({})));
        until("the result to expire", || read(&server, &id) == read(&server, "unknown"));
    }
}

fn a_retry_that_joins_gets_the_same_result(stage: Stage) {
    let log = prepare(&stage, 100_000);
    let server = stage.serve("--logs");
    let task = server.call("make_report", json!({})).task();
    assert_eq!(server.call("make_report", json!({})).says("JOINED:").task(), task);
    let id = result_id(&server.result(&task));
    assert_eq!(result_id(&server.result(&task)), id);
    assert!(read_all(&server, &id).contains(&log));
    assert_eq!(stage.count("start build"), 1);
}

fn the_output_of_a_build_that_is_cancelled_is_kept(stage: Stage) {
    let log = prepare(&stage, 300_000);
    fs::write(stage.path("build.sh"), "cat log; echo 'printed log' >> journal; sleep 120").unwrap();
    let server = stage.serve("--logs");
    let task = server.call("make_report", json!({})).task();
    stage.wait_for("printed log");
    let reply = server.settle(server.cancel(&task));
    reply.is("TASK_CANCELLED").says("TRUNCATED: PARTIAL is cut.");
    assert!(read_all(&server, &result_id(&reply)).contains(&log));
}

fn a_log_past_the_store_is_not_kept(stage: Stage) {
    let log = prepare(&stage, 6_000_050);
    let reply = stage.serve("--logs").call("make", json!({}));
    assert_not_kept(&reply);
    assert_eq!(reply.says("the last byte").data()["total_bytes"], log.len());
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_store_that_is_full_hangs_or_is_down_costs_only_the_rest() {
    let stage = Stage::with_redis();
    prepare(&stage, 100_000);
    let server = stage.serve("--logs");
    let id = result_id(&server.call("make", json!({})));

    stage.valkey().run::<()>(&["CONFIG", "SET", "maxmemory", "1"]);
    assert_not_kept(&server.call("make", json!({})));
    read(&server, &id).is("OK");
    stage.valkey().run::<()>(&["CONFIG", "SET", "maxmemory", "0"]);

    stage.valkey().signal(Signal::STOP);
    assert_not_kept(&server.call("make", json!({})));
    stage.valkey().stop();
    assert_not_kept(&server.call("make", json!({})));
    read(&server, &id).is("EXEC_UNAVAILABLE");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_result_that_has_expired_is_not_counted_beside_one_that_lasts() {
    let stage = Stage::with_redis();
    let len = prepare(&stage, 100_000).len();
    let cap = format!("--logs --result-bytes-per-caller {}", 2 * len);
    result_id(&stage.serve(&cap).call("make", json!({})));
    let brief = stage.serve(&format!("{cap} --retention 100"));
    for _ in 0..2 {
        let id = result_id(&brief.call("make", json!({})));
        until("the result to expire", || read(&brief, &id).code() == "EXEC_NOT_FOUND");
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_page_costs_the_store_only_that_page() {
    let stage = Stage::with_redis();
    prepare(&stage, 2_000_000);
    let server = stage.serve("--logs");
    let id = result_id(&server.call("make", json!({})));
    let sent = || {
        let stats: String = stage.valkey().run(&["INFO", "stats"]);
        let line = stats.lines().find_map(|line| line.strip_prefix("total_net_output_bytes:"));
        line.unwrap().parse::<usize>().unwrap()
    };
    let before = sent();
    server.call("read_result", json!({"result_id": id, "offset": 1_000_000})).is("OK");
    assert!((40_000..50_000).contains(&(sent() - before)));
}

fn key(kind: &str, id: &str) -> String {
    format!("failure-first:{{fixture}}:{kind}:{id}")
}

/// The record here is never to be edited: stores hold its like.
#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_result_of_version_1_opens_and_one_of_another_is_refused() {
    let stage = Stage::with_redis();
    let fields =
        "owner local tool make bytes 6 page_bytes 512 layout lines partial 1 added_later x";
    for (id, version) in [("ours", "1"), ("newer", "2"), ("hollow", "1")] {
        let command = format!("HSET {} version {version} {fields}", key("result", id));
        stage.valkey().run::<()>(&command.split(' ').collect::<Vec<_>>());
    }
    stage.valkey().run::<()>(&["SET", &key("result-text", "ours"), "1\n234\n"]);

    let server = stage.serve("--logs");
    assert_eq!(text_of(read(&server, "ours").says("its source had more")), "1\n234\n");
    read(&server, "newer").is("EXEC_UNAVAILABLE").says("format that this server does not know");
    read(&server, "hollow").is("EXEC_NOT_FOUND");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_server_writes_version_1_and_every_key_expires() {
    let stage = Stage::with_redis();
    let log = prepare(&stage, 100_000);
    let id = result_id(&stage.serve_router("--logs").named("ada").call("make", json!({})));

    let record: BTreeMap<String, String> = stage.valkey().run(&["HGETALL", &key("result", &id)]);
    let expected = json!({
        "version": "1",
        "owner": "id:ada",
        "tool": "make",
        "bytes": log.len().to_string(),
        "page_bytes": "40000",
        "layout": "text",
    });
    assert_eq!(json!(record), expected);
    assert!(stage.valkey().run::<String>(&["GET", &key("result-text", &id)]) == log);
    let keys: Vec<String> = stage.valkey().run(&["KEYS", "*"]);
    assert_eq!(keys.len(), 4, "the record, the text, the set and the counts: {keys:?}");
    for key in keys {
        assert!(stage.valkey().run::<i64>(&["PTTL", &key]) > 0, "{key}");
    }
}
