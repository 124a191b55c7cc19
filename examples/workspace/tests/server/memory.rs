//! The server's peak memory on small and on large inputs.

use std::fs::{self, File};
use std::io::Write;

use serde_json::json;

use crate::commands::finish;
use crate::session::Session;

const MAX_GROWTH_KIB: u64 = 8 * 1024;

fn peak_kib(session: &Session) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", session.server.id().unwrap()));
    let status = status.unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim().trim_end_matches(" kB").parse().unwrap()
}

/// Lists a page, finds and searches through the whole tree, and deletes it.
async fn tree(files: usize, per_folder: usize) -> u64 {
    let session = Session::start(&["--plain"]).await;
    let path = |number| format!("tree/{:04}/file-{number:06}.txt", number / per_folder);
    (0..files).for_each(|number| session.write(&path(number), format!("<{number}>\n")));
    let last = [path(files - 1)];

    let page = session.ok("list_directory", json!({"path": "tree/0000"})).await;
    assert_eq!(page["total"], per_folder.min(files));
    assert_eq!(session.paths("find_files", json!({"glob": last[0]})).await, last);
    assert_eq!(session.paths("search", json!({"pattern": format!("<{}>", files - 1)})).await, last);
    // On a slow disk one call is not enough, and the next goes on from where it was stopped.
    let delete = json!({"paths": ["tree"], "recursive": true});
    while session.call("delete_files", delete.clone()).await.code() == Some("TIMEOUT_CANCELLED") {}
    assert!(!session.root.join("tree").exists());
    peak_kib(&session)
}

/// Reads both ends of the file, searches it, and edits its last word.
async fn file(kilobytes: usize, line_end: &str) -> u64 {
    let session = Session::start(&["--plain"]).await;
    let kilobyte = ("x".repeat(99) + line_end).repeat(10);
    let mut file = File::create(session.root.join("big")).unwrap();
    (0..kilobytes).for_each(|_| file.write_all(kilobyte.as_bytes()).unwrap());
    file.write_all(b"needle").unwrap();

    assert_eq!(session.ok("read_files", json!({"paths": ["big"]})).await["complete"], false);
    let hits = session.items("search", json!({"pattern": "needle"})).await;
    assert_eq!(hits[0]["line"], kilobyte.matches('\n').count() * kilobytes + 1);
    session.ok("edit_file", json!({"path": "big", "old_text": "needle", "new_text": "pin"})).await;
    let end = session.call("read_file", json!({"path": "big", "offset": kilobytes * 1000})).await;
    assert_eq!(end.body(), "pin");
    peak_kib(&session)
}

/// Runs a command that writes `bytes` to each stream, `runs` times, and searches what is kept.
async fn output(bytes: usize, runs: usize) -> u64 {
    let session = Session::start(&["--allow-commands", "--plain"]).await;
    let script = format!("yes | head -c {bytes}; yes | head -c {bytes} >&2");
    for run in 0..runs {
        let reply = finish(&session, "run_long_command", &script).await;
        if let Some(id) = reply.json().get("result_id") {
            session.ok("read_result", json!({"result_id": id, "find": "needle"})).await;
        } else {
            assert!(run > 0 && reply.text().contains("The rest was not kept."));
        }
    }
    peak_kib(&session)
}

#[tokio::test]
#[ignore = "takes a minute"]
async fn kept_output_is_bounded() {
    let small = output(100_000, 1).await;
    let log = growth("5 MB of output", small, output(2_500_000, 1).await);
    let flood = growth("2 GB of output", small, output(1_000_000_000, 1).await);
    let full = growth("30 outputs of 16 MB", small, output(8_000_000, 30).await);
    assert!(log < 40 * 1024, "{log}");
    assert!(flood < 100 * 1024, "{flood}");
    assert!(full < 350 * 1024, "{full}");
}

#[tokio::test]
#[ignore = "takes minutes, and 2 GB of disk"]
async fn memory_stays_flat() {
    let growths = [
        growth("100 files to a folder", tree(100, 100).await, tree(100_000, 100).await),
        growth("one folder", tree(100, 100).await, tree(100_000, 100_000).await),
        growth("a file of lines", file(100, "\n").await, file(1_000_000, "\n").await),
        growth("a file with no line end", file(100, " ").await, file(1_000_000, " ").await),
    ];
    assert!(growths.iter().all(|growth| *growth < MAX_GROWTH_KIB), "{growths:?}");
}

fn growth(input: &str, small: u64, large: u64) -> u64 {
    println!("{input}: peak RSS {small} KiB when small, {large} KiB when large");
    large.saturating_sub(small)
}
