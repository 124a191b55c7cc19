//! The tools that change issues.

use serde_json::{Value, json};

use crate::server::{HttpServer, engine};

const LOCKED: u64 = 25;

fn issue(server: &HttpServer, number: u64) -> Value {
    server.call("get_issue", engine(json!({"issueNumber": number}))).json()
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
    create(json!({"title": " "})).assert_refused(422, "title must not be blank");
    create(json!({"title": "x".repeat(121)})).assert_fails("120");
    create(json!({"title": "Crash", "labels": ["urgent"]})).assert_refused(422, "bug, docs");
    create(json!({"title": "Crash", "assignee": "nobody"})).assert_refused(422, "`nobody`");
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
    server.call("update_issue", engine(fields)).assert_refused(422, "`urgent`");
    assert_eq!(issue(&server, 2), before);
}

#[test]
fn a_comment_is_added_last_under_the_callers_name() {
    let server = HttpServer::start();
    let added = server.call("add_comment", engine(json!({"issueNumber": 2, "body": "Fixed."})));
    assert!(added.text().contains("Added comment 3 to issue 2."), "{added:?}");
    let comments = server.call("list_comments", engine(json!({"issueNumber": 2}))).comments();
    assert_eq!(comments[2]["body"], "Fixed.");
    assert_eq!(comments[2]["author"], "maintainer");
}

#[test]
fn a_locked_issue_takes_no_change_and_no_comment() {
    let server = HttpServer::start();
    let close = engine(json!({"issueNumber": LOCKED, "state": "closed"}));
    server.call("update_issue", close).assert_refused(409, "locked");
    let comment = engine(json!({"issueNumber": LOCKED, "body": "Any news?"}));
    server.call("add_comment", comment).assert_refused(409, "locked");
}

#[test]
fn a_batch_goes_on_past_the_issues_that_fail() {
    let server = HttpServer::start();
    let reply = server.call("close_issues", engine(json!({"issueNumbers": [1, LOCKED, 999, 2]})));
    assert!(!reply.is_failure(), "{reply:?}");
    assert_eq!(reply.closed(), [1, 2]);
    assert_eq!(reply.not_closed(), [(LOCKED, 409), (999, 404)]);
    assert_eq!(issue(&server, 2)["state"], "closed");
    assert_eq!(issue(&server, LOCKED)["state"], "open");
}

#[test]
fn a_batch_that_closes_nothing_is_a_failure() {
    let reply = HttpServer::start().call("close_issues", engine(json!({"issueNumbers": [LOCKED]})));
    reply.assert_fails("locked");
}

#[test]
fn an_empty_or_oversized_batch_is_not_started() {
    let server = HttpServer::start();
    for numbers in [Vec::new(), Vec::from_iter(1..=21)] {
        let reply = server.call("close_issues", engine(json!({"issueNumbers": numbers})));
        reply.assert_fails("issueNumbers");
    }
    assert_eq!(issue(&server, 1)["state"], "open");
}
