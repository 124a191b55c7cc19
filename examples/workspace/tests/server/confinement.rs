//! No file tool reaches the scratch folder around the root.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::session::Session;

const SECRET: &str = "kept outside";

async fn beside_a_secret() -> Session {
    let session = Session::start(&[]).await;
    session.write("../outside/secret", SECRET);
    session.write("inside/secret", "harmless");
    session
}

fn assert_untouched(session: &Session) {
    assert_eq!(session.read("../outside/secret"), SECRET);
    assert_eq!(fs::read_dir(session.root.join("../outside")).unwrap().count(), 1);
    assert_eq!(fs::read_dir(session.root.join("..")).unwrap().count(), 2);
}

#[tokio::test]
async fn every_way_out_is_denied_by_every_tool() {
    let session = beside_a_secret().await;
    let outside = session.root.with_file_name("outside").display().to_string();
    session.link("relative", "../outside");
    session.link("absolute", &outside);
    session.link("chain", "relative");
    session.link("here", ".");
    let through_root = format!("{}/../outside", session.root.display());
    let sibling = format!("{}2", session.root.display());
    let links = ["relative", "absolute", "chain", "here/../outside"];
    let paths = ["../outside", "inside/../../outside", &outside, &through_root, &sibling];
    for folder in links.into_iter().chain(paths) {
        let file = format!("{folder}/secret");
        for (tool, arguments) in [
            ("read_file", json!({"path": file})),
            ("list_directory", json!({"path": folder})),
            ("find_files", json!({"path": folder, "glob": "*"})),
            ("search", json!({"path": folder, "pattern": "kept"})),
            ("write_file", json!({"path": file, "content": ""})),
            ("write_file", json!({"path": format!("{folder}/new/file"), "content": ""})),
            ("edit_file", json!({"path": file, "old_text": "kept", "new_text": ""})),
        ] {
            session.fails(tool, arguments, "EXEC_DENIED", "outside the root").await;
        }
        for tool in ["read_files", "delete_files"] {
            let paths = json!({"paths": [file]});
            session.fails(tool, paths, "EXEC_ALL_FAILED", "outside the root").await;
        }
    }
    assert_untouched(&session);
}

#[tokio::test]
async fn a_link_as_the_last_name_leads_nowhere_and_is_deleted_itself() {
    let session = beside_a_secret().await;
    session.link("file", "../outside/secret");
    session.link("dangling", "../outside/new");
    session.link("folder", "../outside");
    session.link("inside/folder", "../../outside");
    for path in ["file", "dangling"] {
        session.fails("read_file", json!({"path": path}), "EXEC_DENIED", "outside").await;
        let write = json!({"path": path, "content": ""});
        session.fails("write_file", write, "EXEC_DENIED", "outside").await;
    }
    let hits = session.items("search", json!({"pattern": "kept"})).await;
    assert_eq!(hits.len(), 4);
    assert!(hits.iter().all(|hit| hit["not_searched"].as_str().unwrap().contains("link")));

    let paths = json!(["file", "dangling", "folder/", "inside"]);
    let batch = session.ok("delete_files", json!({"paths": paths, "recursive": true})).await;
    assert_eq!(batch["succeeded"], paths);
    assert_untouched(&session);
}

#[tokio::test]
async fn paths_and_links_that_stay_inside_work() {
    let session = beside_a_secret().await;
    session.link("link", "inside");
    let absolute = session.root.join("inside/secret").display().to_string();
    for path in [&absolute, "link/secret", "inside/../inside/./secret"] {
        assert_eq!(session.ok("read_file", json!({"path": path})).await["text"], "harmless");
    }
    let search = json!({"pattern": "harmless", "path": "link"});
    assert_eq!(session.paths("search", search).await, ["inside/secret"]);
}

#[tokio::test]
async fn a_link_that_changes_during_calls_never_leads_out() {
    let session = beside_a_secret().await;
    session.link("door", "inside");
    let is_over = Arc::new(AtomicBool::new(false));
    let root = session.root.clone();
    let should_stop = is_over.clone();
    let swapper = std::thread::spawn(move || {
        let targets = ["../outside", "inside"].into_iter().cycle();
        for target in targets.take_while(|_| !should_stop.load(Ordering::Relaxed)) {
            std::os::unix::fs::symlink(target, root.join("next")).unwrap();
            fs::rename(root.join("next"), root.join("door")).unwrap();
        }
    });
    let mut allowed = 0;
    let mut denied = 0;
    for _ in (0..10_000).take_while(|_| !swapper.is_finished()) {
        let read = session.call("read_file", json!({"path": "door/secret"})).await;
        assert!(!read.text().contains(SECRET));
        session.call("write_file", json!({"path": "door/secret", "content": "harmless"})).await;
        *(if read.is_error() { &mut denied } else { &mut allowed }) += 1;
        if allowed.min(denied) == 50 {
            break;
        }
    }
    is_over.store(true, Ordering::Relaxed);
    swapper.join().unwrap();
    assert_eq!(allowed.min(denied), 50, "the calls did not meet both targets");
    assert_untouched(&session);
}
