//! Each way in which the tracker fails has its own code, remedy and advice on a retry.

use serde_json::json;

use crate::reply::Reply;
use crate::server::{HttpServer, READ_TOKEN, engine};

/// Tries to open an issue, which is not safe to repeat.
fn create_in(repo: &str) -> Reply {
    let arguments = json!({"owner": "demo", "repo": repo, "title": "Crash"});
    HttpServer::start().call("create_issue", arguments)
}

#[track_caller]
fn assert_advises(reply: &Reply, retry: &str, remedy: &str) {
    assert_eq!(reply.failure()["retry"], retry, "{}", reply.text());
    assert!(reply.text().contains(remedy), "no `{remedy}` in {}", reply.text());
}

#[test]
fn a_401_asks_for_a_valid_token() {
    let reply = HttpServer::start().call_as(Some("expired-token"), "whoami", json!({}));
    reply.assert_fails("EXEC_DENIED", "401 Unauthorized");
    assert_advises(&reply, "never", "Ask the user for a valid token.");
}

#[test]
fn a_403_asks_for_a_stronger_token() {
    let arguments = engine(json!({"title": "Crash"}));
    let reply = HttpServer::start().call_as(Some(READ_TOKEN), "create_issue", arguments);
    reply.assert_fails("EXEC_DENIED", "403 Forbidden: the token is read-only");
    assert_advises(&reply, "never", "a token that may do this");
}

#[test]
fn a_404_says_what_is_missing_and_where_to_look() {
    let reply = create_in("motor");
    reply.assert_fails("EXEC_NOT_FOUND", "there is no repository demo/motor");
    assert_advises(&reply, "after_fix", "Check `owner` and `repo`.");

    let reply = HttpServer::start().call("get_issue", engine(json!({"issueNumber": 999})));
    reply.assert_fails("EXEC_NOT_FOUND", "there is no issue 999");
    assert_advises(&reply, "after_fix", "`search_issues`");
}

#[test]
fn a_409_says_that_no_tool_unlocks_an_issue() {
    let arguments = engine(json!({"issueNumber": 25, "body": "Any news?"}));
    let reply = HttpServer::start().call("add_comment", arguments);
    reply.assert_fails("EXEC_REJECTED", "issue 25 is locked");
    assert_advises(&reply, "after_fix", "cannot unlock");
}

#[test]
fn a_422_passes_on_the_values_that_the_tracker_takes() {
    let arguments = engine(json!({"title": "Crash", "labels": ["urgent"]}));
    let reply = HttpServer::start().call("create_issue", arguments);
    reply.assert_fails("EXEC_REJECTED", "label `urgent` is not one of bug, docs");
    assert_advises(&reply, "after_fix", "Correct that argument");
}

#[test]
fn a_429_says_how_long_to_wait() {
    let reply = HttpServer::start().call_as(Some("throttled-token"), "whoami", json!({}));
    reply.assert_fails("EXEC_UNAVAILABLE", "too many requests");
    assert_advises(&reply, "later", "30s");
    assert_eq!(reply.failure()["retry_after_ms"], 30_000);
}

#[test]
fn after_a_500_a_write_is_to_be_checked_and_a_read_repeated() {
    let write = create_in("broken");
    write.assert_fails("EXEC_UNAVAILABLE", "the storage failed");
    assert_advises(&write, "unsafe", "check before you retry");

    let arguments = json!({"owner": "demo", "repo": "broken"});
    let read = HttpServer::start().call("search_issues", arguments);
    assert_advises(&read, "later", "Retry later");
}

#[test]
fn after_a_503_even_a_write_may_be_repeated() {
    let reply = create_in("offline");
    reply.assert_fails("EXEC_UNAVAILABLE", "down for maintenance");
    assert_advises(&reply, "later", "Retry later");
}

#[test]
fn a_request_without_an_answer_ends_before_the_tool_times_out() {
    let reply = create_in("silent");
    reply.assert_fails("EXEC_UNAVAILABLE", "the tracker did not answer");
    assert_advises(&reply, "unsafe", "check before you retry");
}
