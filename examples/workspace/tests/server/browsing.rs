//! `list_directory` and `find_files`.

use std::fs;

use serde_json::json;

use crate::session::Session;

#[tokio::test]
async fn a_listing_has_everything_in_one_folder() {
    let session = Session::start(&[]).await;
    session.write(".gitignore", "b\n");
    session.write("b/inner", "");
    session.write("a", "12345");
    let page = session.ok("list_directory", json!({})).await;
    assert_eq!((&page["complete"], &page["total"]), (&json!(true), &json!(3)));
    let expected = json!([
        {"path": ".gitignore", "kind": "file", "bytes": 2},
        {"path": "a", "kind": "file", "bytes": 5},
        {"path": "b", "kind": "folder"},
    ]);
    assert_eq!(page["items"], expected);
    session.fails("list_directory", json!({"path": "a"}), "EXEC_REJECTED", "a folder").await;
}

#[tokio::test]
async fn deleting_what_was_listed_makes_the_next_page_skip_nothing() {
    let session = Session::start(&[]).await;
    ["a", "b", "c", "d", "e"].iter().for_each(|name| session.write(name, ""));
    let first = session.ok("list_directory", json!({"limit": 2})).await;
    ["a", "b", "c"].iter().for_each(|name| fs::remove_file(session.root.join(name)).unwrap());
    let rest = json!({"limit": 2, "cursor": first["next_cursor"]});
    assert_eq!(session.paths("list_directory", rest).await, ["d", "e"]);
}

#[tokio::test]
async fn deleting_a_page_that_its_size_cut_short_skips_nothing() {
    let session = Session::start(&[]).await;
    let names: Vec<_> = (0..60).map(|number| format!("{number:0200}")).collect();
    names.iter().for_each(|name| session.write(name, ""));
    let first = session.ok("list_directory", json!({})).await;
    let (listed, rest) = names.split_at(first["items"].as_array().unwrap().len());
    listed.iter().for_each(|name| fs::remove_file(session.root.join(name)).unwrap());
    assert!(!rest.is_empty());
    assert_eq!(
        session.paths("list_directory", json!({"cursor": first["next_cursor"]})).await,
        rest
    );
}

#[tokio::test]
async fn pages_of_any_size_give_a_tree_once_and_in_order() {
    let session = Session::start(&[]).await;
    let mut random = fastrand::Rng::with_seed(6);
    let mut expected = std::collections::BTreeSet::new();
    for _ in 0..60 {
        let mut names: Vec<_> = (0..random.usize(..4))
            .map(|_| random.choice(["a", "a-b", "a b", "100%", "李"]).unwrap().to_owned())
            .collect();
        names.push(format!("{}.{}", random.u8(..3), "x".repeat(random.usize(1..200))));
        session.write(&names.join("/"), "");
        expected.extend((1..=names.len()).map(|depth| names[..depth].to_vec()));
    }
    let mut expected: Vec<_> = expected.iter().map(|names| names.join("/")).collect();
    // The largest limit is cut by bytes instead.
    for limit in [1, 7, 200] {
        let found = session.paths("find_files", json!({"glob": "*", "limit": limit})).await;
        assert_eq!(found, expected, "limit {limit}");
    }
    expected.retain(|path| path.starts_with("a/"));
    let under = json!({"glob": "*", "path": "./a/", "limit": 2});
    assert_eq!(session.paths("find_files", under).await, expected);
}

#[tokio::test]
async fn a_folder_that_takes_several_passes_comes_whole_and_in_order() {
    let session = Session::start(&[]).await;
    let mut names: Vec<_> = (0..17_000).map(|number| format!("{number:05}")).collect();
    names.iter().for_each(|name| fs::write(session.root.join(name), "").unwrap());
    // The first pass ends after 08191.
    names.retain(|name| name.ends_with("191") || name.ends_with("192") || name.ends_with("999"));
    assert_eq!(session.paths("find_files", json!({"glob": "*{191,192,999}"})).await, names);
}

#[tokio::test]
async fn a_glob_matches_names_anywhere_and_paths_from_the_start() {
    let session = Session::start(&[]).await;
    ["a.rs", "src/b.rs", "src/deep/c.rs", "src/d.md"].iter().for_each(|f| session.write(f, ""));
    for (glob, path, expected) in [
        ("*.rs", ".", &["a.rs", "src/b.rs", "src/deep/c.rs"][..]),
        ("./*.rs", ".", &["a.rs"]),
        ("src/*.{rs,md}", ".", &["src/b.rs", "src/d.md"]),
        ("deep/*", "src", &["src/deep/c.rs"]),
    ] {
        let found = session.paths("find_files", json!({"glob": glob, "path": path})).await;
        assert_eq!(found, expected, "{glob}");
    }
    session.fails("find_files", json!({"glob": "[a"}), "PARAM_INVALID", "unclosed").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_name_that_is_not_utf8_is_flagged_and_paged_past() {
    use std::os::unix::ffi::OsStrExt;

    let session = Session::start(&[]).await;
    for name in [&b"a"[..], b"b\xfe", b"b\xff"] {
        fs::write(session.root.join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
    }
    let items = session.items("list_directory", json!({"limit": 1})).await;
    let flagged: Vec<_> = items.iter().map(|item| item.get("problem").is_some()).collect();
    assert_eq!(flagged, [false, true, true]);
}

/// Permissions would not stop a test that runs as root, but a path that is too long does.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_folder_that_cannot_be_opened_is_reported() {
    let session = Session::start(&[]).await;
    let half = format!("{}/", "d".repeat(250)).repeat(9);
    session.write(&format!("a/{half}file"), "");
    session.write(&format!("b/{half}wanted"), "wanted");
    fs::rename(session.root.join("b"), session.root.join(format!("a/{half}b"))).unwrap();

    let found = session.ok("find_files", json!({"glob": "wanted"})).await;
    assert_eq!(found["complete"], false);
    assert_eq!(found["items"][0]["problem"], "file name too long");
    let searched = session.ok("search", json!({"pattern": "wanted"})).await;
    assert_eq!(searched["complete"], false);
    assert_eq!(searched["items"][0]["not_searched"], "file name too long");
}
