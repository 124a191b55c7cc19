//! Over HTTP, each request is made with its own token.

use std::thread;

use serde_json::json;

use crate::server::{HttpServer, READ_TOKEN, WRITE_TOKEN, command, engine};

#[test]
fn two_callers_at_once_each_keep_their_identity() {
    let server = HttpServer::start();
    thread::scope(|scope| {
        for (token, login) in [(WRITE_TOKEN, "maintainer"), (READ_TOKEN, "triage-bot")] {
            let server = &server;
            scope.spawn(move || {
                for _ in 0..10 {
                    let user = server.call_as(Some(token), "whoami", json!({})).json();
                    assert_eq!(user["login"], login);
                }
            });
        }
    });
}

#[test]
fn a_read_only_caller_sees_what_another_wrote_and_cannot_change_it() {
    let server = HttpServer::start();
    let created = server.call("create_issue", engine(json!({"title": "Shared"}))).json();
    let number = &created["number"];

    let writes = [
        ("create_issue", json!({"title": "Another"})),
        ("update_issue", json!({"issueNumber": number, "title": "Renamed"})),
        ("add_comment", json!({"issueNumber": number, "body": "Seen."})),
    ];
    for (tool, arguments) in writes {
        server
            .call_as(Some(READ_TOKEN), tool, engine(arguments))
            .assert_fails("EXEC_DENIED", "read-only");
    }
    let issue = engine(json!({"issueNumber": number}));
    assert_eq!(server.call_as(Some(READ_TOKEN), "get_issue", issue).json(), created);
}

#[test]
fn a_request_without_a_token_borrows_neither_the_last_one_nor_the_environment() {
    let server = HttpServer::start_from(command().env("TRACKER_TOKEN", WRITE_TOKEN));
    assert_eq!(server.call("whoami", json!({})).json()["can_write"], true);
    server.call_as(None, "whoami", json!({})).assert_fails("EXEC_DENIED", "Authorization: Bearer");
}

#[test]
fn an_unknown_token_is_refused_and_not_repeated() {
    let reply = HttpServer::start().call_as(Some("expired-token"), "whoami", json!({}));
    reply.assert_fails("EXEC_DENIED", "the token `[token]` is not valid");
    assert!(!format!("{reply:?}").contains("expired-token"));
}
