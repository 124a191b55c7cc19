//! Over stdio, the token comes from the environment.

use serde_json::json;

use crate::server::{READ_TOKEN, StdioServer, WRITE_TOKEN, command, engine};

#[test]
fn a_session_writes_reads_and_ends_with_its_input() {
    let mut server = StdioServer::start_from(command().env("TRACKER_TOKEN", WRITE_TOKEN));
    let created = server.call("create_issue", engine(json!({"title": "From stdio"}))).json();
    assert_eq!(created["author"], "maintainer");
    let found = server.call("search_issues", engine(json!({"query": "from stdio"})));
    assert_eq!(found.issue_numbers(), [121]);
    let (status, log) = server.close();
    assert!(status.success(), "{log}");
}

#[test]
fn the_variable_decides_who_calls() {
    let mut server = StdioServer::start_from(command().env("TRACKER_TOKEN", READ_TOKEN));
    let user = server.call("whoami", json!({})).json();
    assert_eq!(user, json!({"login": "triage-bot", "can_write": false}));
}

#[test]
fn without_a_token_a_call_names_the_variable() {
    let mut server = StdioServer::start_from(&mut command());
    server.call("whoami", json!({})).assert_fails("EXEC_DENIED", "TRACKER_TOKEN");
}

#[test]
fn a_blank_or_broken_token_counts_as_none() {
    for token in ["", "two\nlines"] {
        let mut server = StdioServer::start_from(command().env("TRACKER_TOKEN", token));
        server.call("whoami", json!({})).assert_fails("EXEC_DENIED", "TRACKER_TOKEN");
    }
}

#[test]
fn the_log_has_a_refused_call_but_not_its_token() {
    let mut server = StdioServer::start_from(command().env("TRACKER_TOKEN", "expired-token"));
    server.call("whoami", json!({})).assert_fails("EXEC_DENIED", "401");
    let (_, log) = server.close();
    assert!(log.contains("tool=whoami code=EXEC_DENIED"), "{log}");
    assert!(!log.contains("expired-token"), "{log}");
}
