//! The tools that change issues.

use serde_json::{Value, json};

use crate::server::{HttpServer, engine};

const LOCKED: u64 = 25;

fn issue(server: &HttpServer, number: u64) -> Value {
    server.call("get_issue", engine(json!({"issueNumber": number}))).json()
}

/// Each failed item of a batch, with its reason.
fn reasons(batch: &Value) -> Vec<String> {
    let mut reasons = Vec::new();
    for failed in batch["failed"].as_array().unwrap() {
        let item = failed["item"].as_str().unwrap();
        let reason = failed["reason"].as_str().unwrap();
        reasons.push(format!("{item} {reason}"));
    }
    reasons
}

#[test]
fn a_new_issue_has_what_it_was_given() {
    let server = HttpServer::start();
    let fields =
        json!({"title": "Crash", "body": "On exit.", "labels": ["bug"], "assignee": "contributor"});
    let created = server.call("create_issue", engine(fields.clone())).json();
    assert_eq!(created, issue(&server, 121));
    for key in ["title", "body", "labels", "assignee"] {
        assert_eq!(created[key], fields[key]);
    }
}

#[test]
fn an_invalid_issue_is_refused_with_the_reason() {
    let server = HttpServer::start();
    let create = |fields| server.call("create_issue", engine(fields));
    create(json!({"title": " "})).assert_fails("EXEC_REJECTED", "title must not be blank");
    create(json!({"title": "x".repeat(121)})).assert_fails("PARAM_OUT_OF_RANGE", "120");
    create(json!({"title": "Crash", "labels": ["urgent"]}))
        .assert_fails("EXEC_REJECTED", "bug, docs");
    create(json!({"title": "Crash", "assignee": "nobody"}))
        .assert_fails("EXEC_REJECTED", "`nobody`");
    assert_eq!(create(json!({"title": "Crash"})).json()["number"], 121);
}

#[test]
fn an_absent_assignee_is_kept_and_null_clears_it() {
    let server = HttpServer::start();
    let update = |fields| server.call("update_issue", engine(fields)).json();

    let renamed = update(json!({"issueNumber": 2, "title": "Renamed"}));
    assert_eq!(renamed["assignee"], "maintainer");
    let reassigned = update(json!({"issueNumber": 2, "assignee": "contributor"}));
    assert_eq!(reassigned["assignee"], "contributor");
    let cleared = update(json!({"issueNumber": 2, "assignee": null}));
    assert_eq!(cleared["assignee"], Value::Null);
    assert_eq!(cleared["title"], "Renamed");
}

#[test]
fn a_refused_update_changes_nothing() {
    let server = HttpServer::start();
    let before = issue(&server, 2);
    let fields = json!({"issueNumber": 2, "title": "Renamed", "labels": ["urgent"]});
    server.call("update_issue", engine(fields)).assert_fails("EXEC_REJECTED", "`urgent`");
    assert_eq!(issue(&server, 2), before);
}

#[test]
fn a_comment_is_added_last_under_the_callers_name() {
    let server = HttpServer::start();
    let added = server.call("add_comment", engine(json!({"issueNumber": 2, "body": "Fixed."})));
    assert!(added.text().contains("Added comment 3 to issue 2."), "{added:?}");
    let comments = server.call("list_comments", engine(json!({"issueNumber": 2})));
    let last = &comments.envelope()["items"][2];
    assert_eq!(last["body"], "Fixed.");
    assert_eq!(last["author"], "maintainer");
}

#[test]
fn a_batch_goes_on_past_the_issues_that_fail() {
    let server = HttpServer::start();
    let reply = server.call("close_issues", engine(json!({"issueNumbers": [1, LOCKED, 999, 2]})));
    let batch = reply.envelope();
    assert_eq!(batch["succeeded"], json!([1, 2]));
    assert_eq!(reasons(batch), ["25 EXEC_REJECTED", "999 EXEC_NOT_FOUND"]);
    assert!(batch["notice"].as_str().unwrap().starts_with("PARTIAL:"));
    assert_eq!(issue(&server, 2)["state"], "closed");
    assert_eq!(issue(&server, LOCKED)["state"], "open");
}

#[test]
fn a_batch_that_closes_nothing_is_a_failure() {
    let reply = HttpServer::start().call("close_issues", engine(json!({"issueNumbers": [LOCKED]})));
    reply.assert_fails("EXEC_ALL_FAILED", "locked");
}

#[test]
fn an_empty_or_oversized_batch_is_not_started() {
    let server = HttpServer::start();
    for numbers in [Vec::new(), Vec::from_iter(1..=21)] {
        let reply = server.call("close_issues", engine(json!({"issueNumbers": numbers})));
        reply.assert_fails("PARAM_OUT_OF_RANGE", "issueNumbers");
    }
    assert_eq!(issue(&server, 1)["state"], "open");
}

#[test]
fn a_batch_stops_when_the_tracker_asks_for_a_pause() {
    let arguments = engine(json!({"issueNumbers": [1, 2]}));
    let reply = HttpServer::start().call_as(Some("throttled-token"), "close_issues", arguments);
    reply.assert_fails("EXEC_ALL_FAILED", "Wait 30s first.");
    assert_eq!(reasons(&reply.failure()["partial"]), ["1 EXEC_UNAVAILABLE", "2 NOT_ATTEMPTED"]);
}
