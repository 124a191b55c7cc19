//! The sample limits file.

use serde_json::json;

use crate::server::{HttpServer, command, engine};

fn limited() -> HttpServer {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/limits.toml");
    HttpServer::start_from(command().args(["--limits", file]))
}

#[test]
fn a_limit_above_the_page_size_of_the_api_still_gives_every_issue() {
    let server = limited();
    let first = server.call("search_issues", engine(json!({"limit": 200})));
    let rest = json!({"limit": 200, "cursor": first.next_cursor().unwrap()});
    let rest = server.call("search_issues", engine(rest));
    assert!(first.issue_numbers().into_iter().chain(rest.issue_numbers()).eq((1..=120).rev()));
    assert_eq!(rest.next_cursor(), None);
}

#[test]
fn a_rate_that_no_tool_declares_is_kept() {
    let server = limited();
    let create = || server.call("create_issue", engine(json!({"title": "Another"})));
    assert_eq!([create(), create()].map(|reply| reply.json()["number"].clone()), [121, 122]);
    create().assert_fails("EXEC_BUSY", "2 calls per 1m");
}
