//! `read_file` and `read_files`.

use serde_json::json;

use crate::session::Session;

const SOURCE: &str = "\u{feff}\n\nfn main() {\r\n\tprintln!(\"Zoë\\n李 🦀\");  \r\n}\n\n";

#[tokio::test]
async fn a_plain_file_arrives_byte_for_byte() {
    let session = Session::start(&["--plain"]).await;
    session.write("main.rs", SOURCE);
    let reply = session.call("read_file", json!({"path": "main.rs"})).await;
    assert_eq!(reply.text(), format!("complete: true\n\n{SOURCE}"));
    assert_eq!(reply.result().structured_content, None);
}

#[tokio::test]
async fn without_the_flag_a_file_is_json() {
    let session = Session::start(&[]).await;
    session.write("main.rs", SOURCE);
    let reply = session.call("read_file", json!({"path": "main.rs"})).await;
    assert_eq!(reply.text(), format!(r#"{{"complete":true,"text":{}}}"#, json!(SOURCE)));
    assert_eq!(reply.result().structured_content, serde_json::from_str(reply.text()).ok());
}

#[tokio::test]
async fn pages_add_up_to_the_file() {
    for flags in [&[][..], &["--plain"]] {
        let session = Session::start(flags).await;
        for content in [SOURCE.repeat(1000), "🦀é".repeat(9000), String::new()] {
            session.write("a.txt", &content);
            assert_eq!(session.text("read_file", json!({"path": "a.txt"})).await, content);
        }
    }
}

#[tokio::test]
async fn what_cannot_be_read_is_named_with_a_way_out() {
    let session = Session::start(&[]).await;
    session.write("src/a.rs", "");
    for (path, code, words) in [
        ("b.rs", "EXEC_NOT_FOUND", "\"b.rs\" does not exist"),
        ("src", "EXEC_REJECTED", "is a folder"),
        ("a\0b", "EXEC_REJECTED", "not a valid path"),
        (&"long".repeat(100), "EXEC_REJECTED", "shorter names"),
    ] {
        session.fails("read_file", json!({"path": path}), code, words).await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_named_pipe_is_refused_without_waiting_for_a_writer() {
    let session = Session::start(&[]).await;
    let made = std::process::Command::new("mkfifo").arg(session.root.join("pipe")).status();
    assert!(made.unwrap().success());
    session.fails("read_file", json!({"path": "pipe"}), "EXEC_REJECTED", "a pipe").await;
    let write = json!({"path": "pipe", "content": ""});
    session.fails("write_file", write, "EXEC_REJECTED", "a pipe").await;
}

#[tokio::test]
async fn bytes_that_are_not_utf8_are_pointed_out() {
    let session = Session::start(&[]).await;
    session.write("latin", b"caf\xe9\n");
    let page = session.ok("read_file", json!({"path": "latin"})).await;
    assert_eq!(page["text"], "caf?\n");
    assert!(page["hint"].as_str().unwrap().contains("UTF-8"));
}

#[tokio::test]
async fn a_large_or_missing_file_costs_the_others_nothing() {
    let session = Session::start(&[]).await;
    session.write("large", "x".repeat(100_000));
    session.write("small", "whole");
    let batch = session.ok("read_files", json!({"paths": ["large", "gone", "small"]})).await;
    assert_eq!(batch["complete"], false);
    assert_eq!(batch["failed"][0]["item"], "gone");
    assert_eq!(batch["succeeded"][1], json!({"path": "small", "text": "whole"}));
    let large = batch["succeeded"][0]["text"].as_str().unwrap();
    let shown = large.matches('x').count();
    assert!(large.ends_with(&format!("[...{} bytes cut...]", 100_000 - shown)), "{large}");
}
