//! `diff` and `contract`. How each change is classed is tested with the contract file.

use std::fs;

use failure_first::Limits;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::audit::lookup;
use crate::run::{Run, program};
use crate::scripted::Scripted;
use crate::served::Served;
use crate::tools::{Work, ours};

/// A stdio server whose one tool has been changed by `change`.
fn scripted(change: impl FnOnce(&mut Value)) -> Scripted {
    let mut tool = lookup("lookup", json!({"readOnlyHint": true}));
    change(&mut tool);
    Scripted::new(json!([tool]), "")
}

fn side(server: &Scripted) -> String {
    format!("cmd:{}", server.command())
}

fn file_of(text: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    file
}

fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

fn contract(server: &str) -> Run {
    let run = program(&["contract", "--server", server]);
    assert_eq!(run.code, 0, "{run:#?}");
    run
}

#[test]
fn the_threshold_decides_the_exit_code() {
    let old = file_of(contract(&scripted(|_| {}).command()).stdout);
    let reworded = scripted(|tool| tool["description"] = json!("Looks up."));
    let widened = scripted(|tool| tool["inputSchema"]["properties"]["n"]["maximum"] = json!(6));
    let narrowed = scripted(|tool| tool["inputSchema"]["properties"]["n"]["maximum"] = json!(4));
    for (new, worst, codes) in [
        (scripted(|_| {}), json!(null), [0, 0, 0]),
        (reworded, json!("wording"), [1, 0, 0]),
        (widened, json!("behaviour"), [1, 1, 0]),
        (narrowed, json!("breaking"), [1, 1, 1]),
    ] {
        let thresholds = [&[][..], &["--fail-on", "behaviour"], &["--fail-on", "breaking"]];
        for (flags, code) in thresholds.into_iter().zip(codes) {
            let run = program(&[&["diff", "--json", path(&old), &side(&new)], flags].concat());
            assert_eq!(run.code, code, "{flags:?}: {run:#?}");
            assert_eq!(run.json()["passed"], code == 0);
            assert_eq!(run.json()["worst"], worst);
        }
    }
}

#[test]
fn the_changes_go_from_old_to_new() {
    let old = scripted(|_| {});
    let new = scripted(|tool| tool["inputSchema"]["properties"]["n"]["maximum"] = json!(4));
    let run = program(&["diff", &side(&old), &side(&new)]);
    assert!(run.stdout.starts_with("breaking (1):\n  lookup input.n: "), "{run:#?}");
    let run = program(&["diff", &side(&new), &side(&old)]);
    assert!(run.stdout.starts_with("behaviour (1):"), "{run:#?}");
}

#[test]
fn a_server_over_http_has_the_contract_that_its_own_test_records() {
    let server = || ours(&Work::default()).with_instructions("Call echo.");
    let served = Served::router(server().into_router("/mcp").unwrap());
    let printed = file_of(contract(&served.url()).stdout);
    served.runtime.block_on(failure_first_verify::assert_contract(&server(), &printed));

    for revision in ["2025-11-25", "2026-07-28"] {
        let run = program(&["diff", "--protocol", revision, path(&printed), &served.url()]);
        assert_eq!((run.code, run.stdout.as_str()), (0, "no changes\n"), "{revision}");
    }
}

#[test]
fn each_url_gets_the_shared_headers_and_its_own() {
    let limits: Limits =
        serde_json::from_value(json!({"tools": {"echo": {"after": "2s"}}})).unwrap();
    let old = Served::router(ours(&Work::default()).into_router("/mcp").unwrap());
    let new =
        Served::router(ours(&Work::default()).with_limits(limits).into_router("/mcp").unwrap());
    let headers = ["--header", "A: both", "--old-header", "B: old", "--new-header", "C: new"];
    let run = program(&[&["diff", "--json", &old.url(), &new.url()], &headers[..]].concat());
    assert_eq!(run.json()["worst"], "behaviour", "{run:#?}");

    let first_request =
        |served: &Served| ["a", "b", "c"].map(|name| served.requests(name).remove(0));
    assert_eq!(first_request(&old), ["POST both", "POST old", "POST"]);
    assert_eq!(first_request(&new), ["POST both", "POST", "POST new"]);
}

#[test]
fn a_listing_cannot_drive_the_terminal() {
    let hostile = scripted(|tool| {
        tool["name"] = json!("a\u{1b}[2J");
        tool["description"] = json!("one\rtwo\n\u{9b}2J\u{7}");
    });
    let empty = Scripted::new(json!([]), "");
    for run in [contract(&hostile.command()), program(&["diff", &side(&hostile), &side(&empty)])] {
        assert!(run.stdout.contains("[2J"), "{run:#?}");
        assert!(run.stdout.chars().all(|c| c == '\n' || !c.is_control()), "{run:#?}");
    }
}

#[test]
fn a_side_that_cannot_be_used_is_named_before_any_server_starts() {
    let server = scripted(|_| {});
    let damaged = file_of("version = 1\n[tools\n");
    let script = file_of("#!/bin/sh\n");
    for (new, words) in [
        (&[server.command().as_str()][..], "or 'cmd:' and its command"),
        (&[path(&script)], "is no contract file"),
        (&[path(&damaged)], "line 2"),
        (&["/dev/zero"], "over 64 MiB"),
        (&["cmd:"], "the command is empty"),
        (&["cmd:http://a.invalid"], "Leave out `cmd:`"),
        (&[path(&damaged), "--new-header", "A: b"], "is no URL"),
    ] {
        program(&[&["diff", &side(&server)], new].concat()).assert_failed(2, &["NEW: ", words]);
    }
    program(&["diff", &side(&server), &side(&server), "--header", "A: b"])
        .assert_failed(2, &["neither side"]);
    assert_eq!(server.file("received.jsonl"), "");
}

#[test]
fn a_server_that_gives_no_list_is_no_difference() {
    let server = scripted(|_| {});
    let run = program(&["diff", "cmd:./no-such-server", &side(&server)]);
    run.assert_failed(3, &["OLD: SERVER_START_FAILED"]);
    assert_eq!(run.stdout, "");
}
