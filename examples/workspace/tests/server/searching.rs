//! `search`.

use serde_json::{Value, json};

use crate::session::Session;

fn lines(items: &[Value]) -> Vec<u64> {
    items.iter().map(|item| item["line"].as_u64().unwrap()).collect()
}

#[tokio::test]
async fn a_pattern_is_plain_text_unless_asked() {
    let session = Session::start(&[]).await;
    session.write("a", "\u{feff}f(x)\r\nF(X)\r\nfx\r\nÉté");
    for (arguments, expected) in [
        (json!({"pattern": "f(x)"}), &[1][..]),
        (json!({"pattern": "f(x)", "ignore_case": true}), &[1, 2]),
        (json!({"pattern": "f(x)", "regex": true}), &[3]),
        (json!({"pattern": r"^f.*\)$", "regex": true}), &[1]),
        (json!({"pattern": r"\)\s+F", "regex": true}), &[]),
        (json!({"pattern": "éTÉ", "ignore_case": true, "path": "a"}), &[4]),
        (json!({"pattern": "f", "glob": "*.rs"}), &[]),
    ] {
        assert_eq!(
            lines(&session.items("search", arguments.clone()).await),
            expected,
            "{arguments}"
        );
    }
    let unclosed = json!({"pattern": "f(", "regex": true});
    session.fails("search", unclosed, "PARAM_INVALID", "unclosed group").await;
    session.fails("search", json!({"pattern": "a\nb"}), "PARAM_INVALID", "one line").await;
}

#[tokio::test]
async fn pages_give_every_match_once() {
    let session = Session::start(&[]).await;
    let content = format!("hit hit {}\nmiss\n", "x".repeat(2000)).repeat(60);
    ["a", "b/c"].iter().for_each(|path| session.write(path, &content));
    let expected: Vec<u64> = (1..120).step_by(2).chain((1..120).step_by(2)).collect();
    for limit in [1, 7, 100] {
        let items = session.items("search", json!({"pattern": "hit", "limit": limit})).await;
        assert_eq!(lines(&items), expected, "limit {limit}");
    }
}

#[tokio::test]
async fn ignore_files_apply_as_in_git() {
    let session = Session::start(&[]).await;
    session.write(".gitignore", "\u{feff}*.log\r\n/top\r\nbuild/\r\n");
    session.write(".git/info/exclude", "private\n");
    session.write("src/.gitignore", "!kept.log\n/local\n");
    session.write("src/.ignore", "generated\n");
    let kept = [".env", "local", "src/build", "src/kept.log", "src/top"];
    let ignored = [
        ".git/HEAD",
        "a.log",
        "build/a",
        "private",
        "src/a.log",
        "src/generated",
        "src/local",
        "top",
    ];
    kept.iter().chain(&ignored).for_each(|path| session.write(path, "needle"));

    assert_eq!(session.paths("search", json!({"pattern": "needle", "limit": 1})).await, kept);
    assert_eq!(
        session.paths("search", json!({"pattern": "needle", "path": "src"})).await,
        kept[2..]
    );
    let all = session.paths("search", json!({"pattern": "needle", "include_ignored": true})).await;
    assert_eq!(all.len(), kept.len() + ignored.len());
    let none = session.ok("search", json!({"pattern": "needle", "glob": "a.log"})).await;
    assert!(none["hint"].as_str().unwrap().contains("include_ignored"));
}

#[tokio::test]
async fn a_bad_ignore_pattern_is_pointed_out_and_the_rest_apply() {
    let session = Session::start(&[]).await;
    session.write(".gitignore", "a\n[z-a]\n");
    ["a", "b"].iter().for_each(|path| session.write(path, "needle"));
    let page = session.ok("search", json!({"pattern": "needle"})).await;
    assert_eq!((&page["returned"], &page["items"][0]["path"]), (&json!(1), &json!("b")));
    assert!(page["hint"].as_str().unwrap().contains("line 2"), "{page}");
}

#[tokio::test]
async fn binary_files_are_searched_and_utf16_is_reported() {
    let session = Session::start(&[]).await;
    session.write("program", b"\0\x01needle\nneedle");
    session.write("unrelated", b"\0\x01");
    session.write("wide", b"\xff\xfen\0e\0e\0d\0l\0e\0");
    let page = session.ok("search", json!({"pattern": "needle"})).await;
    let expected = json!([
        {"path": "program", "offset": 2, "binary": true},
        {"path": "wide", "not_searched": "it is UTF-16, not UTF-8"},
    ]);
    assert_eq!((&page["items"], &page["complete"]), (&expected, &json!(false)));
}

#[tokio::test]
async fn a_match_deep_in_a_long_line_leads_read_file_to_it() {
    let session = Session::start(&[]).await;
    session.write("a", format!("first\n{0}needle{0}", "李".repeat(100_000)));
    let page = session.ok("search", json!({"pattern": "needle"})).await;
    assert_eq!((&page["complete"], &page["items"][0]["line"]), (&json!(true), &json!(2)));
    let offset = &page["items"][0]["offset"];
    let read = session.ok("read_file", json!({"path": "a", "offset": offset})).await;
    assert!(read["text"].as_str().unwrap().trim_start_matches('李').starts_with("needle"));

    let spanning = session.ok("search", json!({"pattern": "^李+needle", "regex": true})).await;
    assert_eq!(spanning["complete"], false);
    assert!(spanning["items"][0]["not_searched"].as_str().unwrap().starts_with("line 2"));
}
