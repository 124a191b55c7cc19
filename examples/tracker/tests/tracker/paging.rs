//! Both lists give every item exactly once, wherever a reply ends.

use serde_json::{Value, json};

use crate::server::{HttpServer, engine};

/// The issue numbers of each reply to a search of `demo/engine`, with these limits in turn.
fn issue_pages(server: &HttpServer, limits: &[u32]) -> Vec<Vec<u64>> {
    let mut pages = Vec::new();
    let mut cursor = None;
    for limit in limits.iter().cycle().take(200) {
        let reply = server.call("search_issues", engine(json!({"limit": limit, "cursor": cursor})));
        pages.push(reply.issue_numbers());
        cursor = reply.next_cursor();
        assert_eq!(reply.envelope()["complete"], cursor.is_none());
        if cursor.is_none() {
            return pages;
        }
    }
    panic!("the search has no end");
}

/// The comment ids of each reply for an issue that has `total` comments.
fn comment_pages(server: &HttpServer, number: u32, limit: u32, total: u64) -> Vec<Vec<u64>> {
    let mut pages = Vec::new();
    let mut offset = Value::Null;
    for _ in 0..200 {
        let arguments = json!({"issueNumber": number, "limit": limit, "offset": offset});
        let reply = server.call("list_comments", engine(arguments));
        pages.push(reply.comment_ids());
        offset = reply.envelope()["next_offset"].clone();
        assert_eq!(reply.envelope()["total"], total);
        assert_eq!(reply.envelope()["complete"], offset.is_null());
        if offset.is_null() {
            return pages;
        }
    }
    panic!("the comments have no end");
}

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
fn a_search_that_is_cut_inside_a_page_resumes_there_under_any_limit() {
    let server = HttpServer::start();
    for limits in [&[100][..], &[100, 7]] {
        let pages = issue_pages(&server, limits);
        assert!(pages[0].len() < 100, "the first reply was not cut");
        assert!(pages.iter().all(|page| !page.is_empty()), "{pages:?}");
        assert_eq!(pages.concat(), Vec::from_iter((1..=120).rev()));
    }
}

#[test]
fn offsets_reach_every_comment_once_whether_or_not_the_limit_divides_a_page() {
    let server = HttpServer::start();
    for limit in [7, 20, 99, 100] {
        let pages = comment_pages(&server, 1, limit, 245);
        assert_eq!(pages.concat(), Vec::from_iter(1..=245), "limit {limit}");
    }
}

#[test]
fn comments_that_are_cut_inside_a_page_resume_there() {
    let server = HttpServer::start();
    for _ in 0..110 {
        let arguments = json!({"issueNumber": 4, "body": "word ".repeat(100)});
        server.call("add_comment", engine(arguments)).envelope();
    }
    let pages = comment_pages(&server, 4, 100, 110);
    assert!(pages[0].len() < 100, "the first reply was not cut");
    assert_eq!(pages.concat(), Vec::from_iter(1..=110));
}

#[test]
fn an_offset_past_the_end_gives_nothing() {
    let arguments = engine(json!({"issueNumber": 1, "offset": 1_000}));
    let reply = HttpServer::start().call("list_comments", arguments);
    assert!(reply.comment_ids().is_empty());
    assert_eq!(reply.envelope()["complete"], true);
}
