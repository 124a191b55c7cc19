//! The tools that change nothing.

use serde_json::json;

use crate::server::{HttpServer, engine};

#[test]
fn cursors_reach_every_issue_once_while_new_ones_arrive() {
    let server = HttpServer::start();
    let mut page = server.call("search_issues", engine(json!({})));
    let mut numbers = page.issue_numbers();
    assert_eq!(numbers.len(), 20);
    while let Some(cursor) = page.next_cursor() {
        server.call("create_issue", engine(json!({"title": "Newer"}))).json();
        page = server.call("search_issues", engine(json!({"cursor": cursor, "limit": 50})));
        numbers.extend(page.issue_numbers());
    }
    assert_eq!(numbers, Vec::from_iter((1..=120).rev()));
}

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
    search(json!({"cursor": "page two"})).assert_refused(422, "cursor");
    search(json!({"limit": 101})).assert_fails("limit");
    search(json!({"state": "merged"})).assert_fails("closed");
    assert!(search(json!({"updatedSince": "yesterday"})).is_failure());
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
fn a_failure_says_what_is_missing_or_down() {
    let server = HttpServer::start();
    let get = |repo: &str, number: u32| {
        server.call("get_issue", json!({"owner": "demo", "repo": repo, "issueNumber": number}))
    };
    get("engine", 999).assert_refused(404, "issue 999");
    get("motor", 1).assert_refused(404, "repository demo/motor");
    get("offline", 1).assert_refused(503, "maintenance");
}

#[test]
fn a_name_stays_one_path_segment() {
    let server = HttpServer::start();
    for repo in ["engine/issues/2?", "../engine", "%65ngine", "café au lait"] {
        let arguments = json!({"owner": "demo", "repo": repo, "issueNumber": 1});
        server.call("get_issue", arguments).assert_refused(404, &format!("repository demo/{repo}"));
    }
}

#[test]
fn comments_come_in_numbered_pages_with_a_total() {
    let server = HttpServer::start();
    let list = |arguments| server.call("list_comments", engine(arguments));

    let first = list(json!({"issueNumber": 1}));
    assert_eq!(first.comment_ids(), Vec::from_iter(1..=20));
    assert_eq!(first.total(), 45);
    assert_eq!(list(json!({"issueNumber": 1, "page": 2, "perPage": 43})).comment_ids(), [44, 45]);
    assert!(list(json!({"issueNumber": 1, "page": 4})).comment_ids().is_empty());
    list(json!({"issueNumber": 1, "page": -1})).assert_fails("page");
}
