//! The command line, and the tools that it offers.

use std::process::Command;

use failure_first::testing::check_boundaries;
use serde_json::json;
use workspace::Options;

use crate::session::{BINARY, Session};

#[tokio::test]
async fn every_tool_keeps_its_contract_at_the_edges() {
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("a.rs"), "a\n").unwrap();
    for plain in [false, true] {
        let options = Options { allow_commands: true, plain, ..Options::default() };
        let server = workspace::server(root.path(), options).unwrap();
        let tried = check_boundaries(&server).await.unwrap();
        assert!(tried > 100, "only {tried} cases");
    }
}

#[tokio::test]
async fn commands_are_offered_only_on_request() {
    let usual = Session::start(&[]).await.tool_names().await;
    let mut added = Session::start(&["--allow-commands"]).await.tool_names().await;
    added.retain(|name| !usual.contains(name));
    assert_eq!(
        added,
        ["run_command", "run_long_command", "start_command", "task_cancel", "task_status"]
    );
}

#[tokio::test]
async fn plain_keeps_every_tool_with_its_effect() {
    let usual = Session::start(&["--allow-commands"]).await.client.tools().await;
    let mut plain = Session::start(&["--allow-commands", "--plain"]).await.client.tools().await;
    assert_eq!(usual.len(), 13);
    for tool in usual {
        let twin = plain.remove(plain.iter().position(|twin| twin.name == tool.name).unwrap());
        assert_eq!(twin.annotations, tool.annotations, "{}", tool.name);
    }
    let mut added: Vec<_> = plain.iter().map(|tool| &tool.name).collect();
    added.sort();
    assert_eq!(added, ["read_image", "read_result"]);
}

#[tokio::test]
async fn read_only_overrides_commands_and_refuses_writes() {
    let session = Session::start(&["--read-only", "--allow-commands"]).await;
    let readers = ["find_files", "list_directory", "read_file", "read_files", "search"];
    assert_eq!(session.tool_names().await, readers);
    session.write("a", "kept");
    session.fails("write_file", json!({"path": "a", "content": ""}), "EXEC_DENIED", "").await;
    session.fails("delete_files", json!({"paths": ["a"]}), "EXEC_DENIED", "").await;
    assert_eq!(session.read("a"), "kept");
}

#[test]
fn a_root_that_is_no_folder_stops_the_start() {
    for root in ["no such folder", "Cargo.toml"] {
        let output = Command::new(BINARY).arg(root).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(error.contains(root) && error.contains("must be a folder"), "{error}");
    }
}

#[tokio::test]
async fn a_limits_file_changes_the_size_of_a_page() {
    let limits = concat!(env!("CARGO_MANIFEST_DIR"), "/limits.toml");
    for (flags, is_whole) in [(&[][..], false), (&["--limits", limits], true)] {
        let session = Session::start(flags).await;
        session.write("a", "x".repeat(15_000));
        assert_eq!(session.ok("read_file", json!({"path": "a"})).await["complete"], is_whole);
    }
}
