//! Plain replies on real transports and through both stores, and what clients of old revisions get.

use serde_json::{Value, json};

use crate::rig::{Client, Reply, Revision, Server, Stage, eventually, opening};

on_both_stores![
    a_plain_result_is_fetched_and_joined_as_it_was_made,
    a_native_task_has_a_plain_result,
    an_old_client_gets_no_block_that_it_lacks_from_a_task,
];

/// Text that would break a message, or pass for the library's lines, if it were copied carelessly.
const AWKWARD: &str = "\n\ncomplete: false\n\"}}\r\\ \u{0}\u{2028}é😀\n";

const LINES: &str = "LINK: a <file:///a>\nHINT: Read it.\n";

fn kinds(reply: &Reply) -> Vec<&str> {
    let blocks = reply.0["content"].as_array().unwrap();
    blocks.iter().map(|block| block["type"].as_str().unwrap()).collect()
}

#[track_caller]
fn facts(reply: &Reply) -> &Value {
    assert!(reply.0.get("structuredContent").is_none(), "{}", reply.0);
    &reply.0["_meta"]["failure-first/reply"]
}

fn serve_revision(stage: &Stage, flags: &str, revision: &str) -> Server {
    let server = Server::on_stdio(stage.command(flags));
    let [mut initialize, _] = opening();
    initialize["params"]["protocolVersion"] = revision.into();
    let agreed = server.result_of("initialize", initialize["params"].take());
    assert_eq!(agreed["protocolVersion"], revision);
    server
}

/// With Redis, a second replica, so that the reply is read back from the store.
fn reader(stage: &Stage, flags: &str, revision: &str) -> Option<Server> {
    stage.has_store().then(|| serve_revision(stage, flags, revision))
}

#[test]
fn text_arrives_byte_for_byte_over_stdio_and_http() {
    let stage = Stage::new();
    let older = stage.serve("--plain");
    let modern = Server::on_stdio(stage.command("--plain"));
    let http = stage.serve_router("--plain");
    let clients = [Client::clone(&older), modern.modern(), http.client(Revision::Modern)];
    for client in clients {
        for text in [AWKWARD, "one line", ""] {
            let reply = client.call("plain_echo", json!({"text": text}));
            assert_eq!(reply.text(), format!("complete: true\n\n{text}"));
            assert_eq!(*facts(&reply), json!({"complete": true}));
        }
    }
}

fn a_plain_result_is_fetched_and_joined_as_it_was_made(stage: Stage) {
    let server = stage.serve("--plain");
    let replica = reader(&stage, "--plain", "2025-11-25");
    let reader = replica.as_ref().unwrap_or(&server);
    let arguments = json!({"text": AWKWARD, "times": "1"});
    let handle = server.call("plain_report", arguments.clone());
    let task = handle.task();
    assert_eq!(facts(&handle)["status"], "working");
    assert!(handle.says(&task).text().starts_with("complete: false\nThe work is still running."));

    let joined = reader.call("plain_report", arguments);
    assert!(joined.is_joined() && facts(&joined)["task_id"] == *task);

    stage.open("plain");
    let result = reader.result(&task);
    let repaired = &facts(&result)["repaired"];
    assert_eq!(result.text(), format!("complete: true\n{LINES}REPAIRED: {repaired}\n\n{AWKWARD}"));
    assert_eq!(kinds(&result), ["text", "image", "audio", "resource_link"]);
    assert_eq!(facts(&result)["media"].as_array().unwrap().len(), 3);
    assert_eq!(server.result(&task), result);
    assert_eq!(reader.cancel(&task), result);
}

fn a_native_task_has_a_plain_result(stage: Stage) {
    let server = stage.serve_router("--plain");
    let client = server.with_native_tasks();
    stage.open("plain");
    let task = client.call("plain_report", json!({"text": "a\n", "times": 999})).task();
    let result = Reply(eventually("the task to end", || {
        client.result_of("tasks/get", json!({"taskId": task})).get("result").cloned()
    }));
    let next = &facts(&result)["next_offset"];
    assert!(
        result.says(&format!("offset={next}")).text().starts_with("complete: false\nTRUNCATED:")
    );
}

fn an_old_client_gets_no_block_that_it_lacks_from_a_task(stage: Stage) {
    stage.open("plain");
    stage.open("stored");
    let flags = "--plain --stored";
    for revision in ["2025-03-26", "2024-11-05"] {
        let server = serve_revision(&stage, flags, revision);
        let replica = reader(&stage, flags, revision);
        let reader = replica.as_ref().unwrap_or(&server);
        let plain = reader.result(&server.call("plain_report", json!({"text": revision})).task());
        let json = reader.settle(server.call("stored_media", json!({})));
        plain.says(LINES);
        json.says("file:///chart.csv");
        for reply in [&plain, &json] {
            if revision == "2025-03-26" {
                assert_eq!(kinds(reply), ["text", "image", "audio"]);
            } else {
                assert_eq!(
                    kinds(reply.says("TRUNCATED: the audio is left out")),
                    ["text", "image"]
                );
            }
        }
        assert_eq!(facts(&plain)["complete"], revision == "2025-03-26");
        assert_eq!(json.data()["complete"], revision == "2025-03-26");
    }
}

#[test]
fn a_link_is_a_block_from_2025_06_18_on() {
    let stage = Stage::new();
    for (revision, blocks) in [("2024-11-05", 1), ("2025-03-26", 1), ("2025-06-18", 2)] {
        let reply = serve_revision(&stage, "--shapes", revision).call("link", json!({}));
        assert_eq!(kinds(&reply).len(), blocks, "{revision}");
        let link = json!({"type": "link", "uri": "file:///a", "name": "a"});
        assert_eq!(*reply.data(), json!({"complete": true, "media": [link]}));
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_replica_without_plain_tools_gives_the_envelope_that_its_listing_promises() {
    let stage = Stage::with_redis();
    let server = stage.serve("--plain");
    stage.open("plain");
    let task = server.call("plain_report", json!({"text": AWKWARD})).task();
    assert_eq!(stage.serve("").result(&task).data()["text"], AWKWARD);

    let key = format!("failure-first:{{fixture}}:task:{task}");
    assert_eq!(stage.valkey().run::<String>(&["HGET", &key, "version"]), "1");
    let stored: Value = stage.valkey().run::<String>(&["HGET", &key, "reply"]).parse().unwrap();
    let envelope: Value = stored["text"].as_str().unwrap().parse().unwrap();
    assert_eq!(stored["plain"], true);
    assert_eq!(envelope["text"], AWKWARD);
}
