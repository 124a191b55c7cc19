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
    assert!(server.close().success());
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
    server.call("whoami", json!({})).assert_fails("TRACKER_TOKEN");
}
