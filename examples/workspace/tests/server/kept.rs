//! What `--plain` keeps of a reply that is cut, and `read_result`.

use serde_json::{Value, json};

use crate::commands::{TOOLS, finish, shell};
use crate::session::Session;

const ERROR: &str = "error[E0425]: cannot find value `naïve`\n";

/// A log of over twice `half` bytes, with one error in its middle.
fn log(half: usize) -> String {
    let mut lines = (0..).map(|number| format!("\tCompiling \"crate-{number}\" v1.0.0 ✓\r\n"));
    let mut log = String::new();
    for (length, ending) in [(half, ERROR), (2 * half, "the last bytes")] {
        while log.len() < length {
            log.extend(lines.next());
        }
        log += ending;
    }
    log
}

#[tokio::test]
async fn a_5_mb_log_is_searched_and_read_to_its_last_byte_after_one_run() {
    let log = log(2_500_000);
    let expected = format!("exit code: 101\n--- stderr ---\n{log}");
    for tool in TOOLS {
        let session = Session::start(&["--allow-commands", "--plain"]).await;
        session.write("log", &log);
        let reply = finish(&session, tool, "echo ran >> runs; cat log >&2; exit 101").await;
        assert!(reply.body().starts_with("exit code: 101\n"), "{}", reply.text());
        assert!(reply.body().ends_with("the last bytes"));
        assert!(!reply.body().contains(ERROR));
        let id = reply.json()["result_id"].as_str().unwrap();
        assert!(reply.text().contains(id));

        let found = session.ok("read_result", json!({"result_id": id, "find": "error["})).await;
        assert_eq!(found["offsets"], json!([expected.find(ERROR)]));
        let place = json!({"result_id": id, "offset": found["offsets"][0]});
        assert!(session.call("read_result", place).await.body().starts_with(ERROR));

        let whole = session.text("read_result", json!({"result_id": id})).await;
        assert!(whole == expected, "{tool}: {} bytes of {}", whole.len(), expected.len());
        assert_eq!(session.read("runs"), "ran\n");
    }
}

#[tokio::test]
async fn streams_of_8_mb_are_kept_whole_and_a_longer_one_is_said_not_to_be() {
    let session = Session::start(&["--allow-commands", "--plain"]).await;
    for (bytes, is_whole) in [(8_000_000, true), (8_000_100, false)] {
        let script = format!("yes | head -c {bytes}; yes | head -c 8000000 >&2");
        let reply = finish(&session, "run_long_command", &script).await;
        assert_eq!(reply.text().contains("too long to keep whole"), !is_whole);
        let id = &reply.json()["result_id"];
        let gap = json!({"result_id": id, "find": "[...100 bytes cut...]"});
        assert_eq!(session.ok("read_result", gap).await["offsets"] == json!([]), is_whole);
        let end = session.ok("read_result", json!({"result_id": id, "offset": 16_000_000})).await;
        assert_eq!(end["complete"], is_whole);
    }
}

#[tokio::test]
async fn the_output_of_a_program_that_was_stopped_is_kept() {
    let session = Session::start(&["--allow-commands", "--plain"]).await;
    let log = log(50_000);
    session.write("log", &log);
    let reply = session.call("run_command", shell("cat log; sleep 600")).await;
    assert_eq!(reply.code(), Some("TIMEOUT_CANCELLED"));
    let kept = json!({"result_id": reply.failure()["result_id"]});
    assert!(session.text("read_result", kept).await.contains(&log));
}

/// Deletes one file, and so many that do not exist that their failures are cut.
async fn delete_missing(session: &Session) -> (Vec<String>, Value) {
    session.write("there", "");
    let missing: Vec<_> = (0..99).map(|number| format!("{number:0200}")).collect();
    let paths = [&missing[..], &["there".to_owned()]].concat();
    let batch = session.ok("delete_files", json!({"paths": paths})).await;
    assert!(batch["omitted"]["failed"].as_u64().unwrap() > 0);
    (missing, batch)
}

#[tokio::test]
async fn every_failure_of_a_delete_can_be_read() {
    let session = Session::start(&["--plain"]).await;
    let (missing, batch) = delete_missing(&session).await;
    let account = session.text("read_result", json!({"result_id": batch["result_id"]})).await;
    let items: Vec<Value> = account.lines().map(|line| line.parse().unwrap()).collect();
    let failed = items.iter().filter(|item| item["reason"] == "EXEC_NOT_FOUND");
    assert!(failed.map(|item| item["item"].as_str().unwrap()).eq(&missing));
    assert_eq!(items[99]["succeeded"], "there");
}

#[tokio::test]
async fn without_the_flag_nothing_is_kept() {
    let session = Session::start(&["--allow-commands"]).await;
    assert!(!session.tool_names().await.contains(&"read_result".to_owned()));
    let (_, batch) = delete_missing(&session).await;
    let output = session.ok("run_command", shell("seq 100000")).await;
    for reply in [batch, output] {
        assert_eq!(reply["complete"], false);
        assert_eq!(reply.get("result_id"), None);
    }
}
