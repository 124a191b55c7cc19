//! The tools that change nothing.

use serde_json::json;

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
