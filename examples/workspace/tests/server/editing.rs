//! `write_file`, `edit_file` and `delete_files`.

use std::fs;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::session::Session;

fn edit(old: &str, new: &str) -> Value {
    json!({"path": "a", "old_text": old, "new_text": new})
}

#[tokio::test]
async fn a_write_makes_folders_and_says_whether_the_file_is_new() {
    let session = Session::start(&[]).await;
    for (content, created) in [("é\r\n", true), ("", false)] {
        let reply = session.ok("write_file", json!({"path": "a/b/c", "content": content})).await;
        assert_eq!(reply["value"], json!({"bytes": content.len(), "created": created}));
        assert_eq!(session.read("a/b/c"), content);
    }
    for path in [".", "a", "new/", "new/.", "a/b/c/d"] {
        let write = json!({"path": path, "content": ""});
        session.fails("write_file", write, "EXEC_REJECTED", "folder").await;
    }
    assert_eq!(session.paths("find_files", json!({"glob": "*"})).await, ["a", "a/b", "a/b/c"]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_write_replaces_the_file_whole_and_keeps_its_mode_and_links() {
    use std::os::unix::fs::PermissionsExt;

    let session = Session::start(&[]).await;
    session.write("script", "old");
    session.link("link", "script");
    let script = session.root.join("script");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o750)).unwrap();
    let opened_before = fs::File::open(&script).unwrap();

    session.ok("write_file", json!({"path": "link", "content": "new"})).await;
    assert_eq!(std::io::read_to_string(opened_before).unwrap(), "old");
    assert_eq!(session.read("script"), "new");
    assert_eq!(script.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert!(session.root.join("link").is_symlink());

    fs::set_permissions(&script, fs::Permissions::from_mode(0o444)).unwrap();
    let write = json!({"path": "script", "content": ""});
    session.fails("write_file", write, "EXEC_DENIED", "read-only").await;
}

#[tokio::test]
async fn an_edit_that_is_not_exact_changes_nothing() {
    let session = Session::start(&[]).await;
    session.write("a", "one two one aaa");
    session.fails("edit_file", edit("three", "3"), "EXEC_NOT_FOUND", "copy the text").await;
    session.fails("edit_file", edit("one", "1"), "EXEC_REJECTED", "replace_all").await;
    session.fails("edit_file", edit("aa", "b"), "EXEC_REJECTED", "more than once").await;
    assert_eq!(session.read("a"), "one two one aaa");
    assert_eq!(session.paths("list_directory", json!({})).await, ["a"]);

    let mut all = edit("one", "$1 one");
    all["replace_all"] = true.into();
    assert_eq!(session.ok("edit_file", all).await["value"]["replaced"], 2);
    assert_eq!(session.read("a"), "$1 one two $1 one aaa");
}

#[tokio::test]
async fn an_edit_keeps_line_ends_and_bytes_that_are_not_utf8() {
    let session = Session::start(&[]).await;
    session.write("a", b"caf\xe9\r\none\r\ntwo\r\n");
    let reply = session.ok("edit_file", edit("one\ntwo", "1\n2")).await;
    assert_eq!(fs::read(session.root.join("a")).unwrap(), b"caf\xe9\r\n1\r\n2\r\n");
    assert!(reply["hint"].as_str().unwrap().contains("CRLF"));
}

#[tokio::test]
async fn edits_sent_together_all_land() {
    let session = Arc::new(Session::start(&[]).await);
    session.write("a", "abcdefgh");
    let edits = ('a'..='h').map(String::from).map(|old| {
        let session = session.clone();
        async move { session.ok("edit_file", edit(&old, &old.to_uppercase())).await }
    });
    JoinSet::from_iter(edits).join_all().await;
    assert_eq!(session.read("a"), "ABCDEFGH");
}

#[tokio::test]
async fn a_delete_accounts_for_every_path() {
    let session = Session::start(&[]).await;
    ["a", "full/b", "z"].iter().for_each(|path| session.write(path, ""));
    let batch = session.ok("delete_files", json!({"paths": ["a", "gone", "full", "z"]})).await;
    assert_eq!(batch["succeeded"], json!(["a", "z"]));
    let failed = batch["failed"].as_array().unwrap();
    assert_eq!(failed.iter().map(|item| &item["item"]).collect::<Vec<_>>(), ["gone", "full"]);
    assert!(failed[1]["fix"].as_str().unwrap().contains("recursive"));

    let root = json!({"paths": [".", "full/..", session.root], "recursive": true});
    session.fails("delete_files", root, "EXEC_ALL_FAILED", "the root").await;
    assert_eq!(session.paths("find_files", json!({"glob": "*"})).await, ["full", "full/b"]);
    session.ok("delete_files", json!({"paths": ["full"], "recursive": true})).await;
    assert_eq!(fs::read_dir(&session.root).unwrap().count(), 0);
}
