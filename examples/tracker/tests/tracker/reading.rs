//! The tools that change nothing.

use serde_json::json;

use crate::reply::Reply;
use crate::server::{HttpServer, engine};

#[test]
fn each_filter_narrows_a_search() {
    let server = HttpServer::start();
    let search = |filters| server.call("search_issues", engine(filters)).issue_numbers();
    assert_eq!(search(json!({"query": "PARSER fails"})), [120, 100, 80, 60, 40, 20]);
    assert_eq!(search(json!({"query": "parser fails", "state": "closed"})), [120, 60]);
    assert_eq!(search(json!({"label": "docs", "limit": 3})), [117, 113, 109]);
    assert_eq!(search(json!({"updatedSince": "2025-04-30T02:00:00+02:00"})), [120, 119]);
    assert!(search(json!({"query": "parser&state=open"})).is_empty());
}

#[test]
fn a_search_stays_in_its_repository() {
    let arguments = json!({"owner": "demo", "repo": "website"});
    let page = HttpServer::start().call("search_issues", arguments);
    assert_eq!(page.issue_numbers().len(), 12);
    assert_eq!(page.next_cursor(), None);
}

#[test]
fn a_bad_argument_fails_a_search() {
    let server = HttpServer::start();
    let search = |arguments| server.call("search_issues", engine(arguments));
    search(json!({"cursor": "page two"})).assert_fails("PARAM_INVALID", "'cursor'");
    search(json!({"limit": 101})).assert_fails("PARAM_OUT_OF_RANGE", "'limit'");
    search(json!({"state": "merged"})).assert_fails("PARAM_INVALID", "closed");
    search(json!({"updatedSince": "yesterday"})).assert_fails("PARAM_INVALID", "a date and time");
}

#[test]
fn an_issue_is_found_under_each_alias() {
    let server = HttpServer::start();
    for key in ["issueNumber", "issue_number", "number"] {
        let arguments = json!({"owner": "demo", "repository": "engine", key: 4});
        let issue = server.call("get_issue", arguments).json();
        assert_eq!(issue["title"], "The installer fails on empty input");
        assert_eq!(issue["updated_at"], "2025-01-05T00:00:00Z");
    }
}

#[test]
fn a_name_stays_one_path_segment() {
    let server = HttpServer::start();
    for repo in ["engine/issues/2?", "../engine", "%65ngine", "café au lait"] {
        let arguments = json!({"owner": "demo", "repo": repo, "issueNumber": 1});
        server
            .call("get_issue", arguments)
            .assert_fails("EXEC_NOT_FOUND", &format!("repository demo/{repo}"));
    }
}

#[test]
fn a_long_body_is_cut_in_a_search_and_whole_in_its_issue() {
    let server = HttpServer::start();
    let body = "word ".repeat(4_000);
    server.call("create_issue", engine(json!({"title": "Long", "body": body}))).json();

    let page = server.call("search_issues", engine(json!({"limit": 2})));
    assert_eq!(page.issue_numbers(), [121, 120]);
    assert!(page.text().contains("bytes cut...]"));
    let issue = server.call("get_issue", engine(json!({"issueNumber": 121}))).json();
    assert_eq!(issue["body"], body);
}

/// All that was kept of a reply that is cut.
fn kept(server: &HttpServer, reply: &Reply) -> String {
    assert!(reply.text().contains("bytes cut...]"));
    let mut arguments = json!({"result_id": reply.envelope()["result_id"]});
    let mut text = String::new();
    loop {
        let page = server.call("read_result", arguments.clone());
        text += page.envelope()["text"].as_str().unwrap();
        let Some(offset) = page.envelope().get("next_offset") else { return text };
        arguments["offset"] = offset.clone();
    }
}

#[test]
fn a_body_or_a_comment_that_fits_no_reply_is_read_to_its_end() {
    let server = HttpServer::start();
    let body = "李明\n".repeat(6_000) + "The end.";
    server.call("create_issue", engine(json!({"title": "Long", "body": body}))).json();
    server.call("add_comment", engine(json!({"issueNumber": 121, "body": body}))).envelope();
    for tool in ["get_issue", "list_comments"] {
        let reply = server.call(tool, engine(json!({"issueNumber": 121})));
        assert!(kept(&server, &reply).contains(&body), "{tool}");
    }
}
