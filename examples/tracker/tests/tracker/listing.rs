//! What `tools/list` tells a client.

use serde_json::{Value, json};

use crate::server::HttpServer;

fn input_schema(name: &str) -> Value {
    let tools = HttpServer::start().tools();
    tools.iter().find(|tool| tool["name"] == name).unwrap()["inputSchema"].clone()
}

#[test]
fn five_of_the_nine_tools_are_read_only() {
    let tools = HttpServer::start().tools();
    assert_eq!(tools.len(), 9);
    let read_only = tools.iter().filter(|tool| tool["annotations"]["readOnlyHint"] == true);
    let mut names: Vec<_> = read_only.map(|tool| tool["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["get_issue", "list_comments", "read_result", "search_issues", "whoami"]);
}

#[test]
fn a_schema_has_the_flattened_fields_with_their_bounds_and_defaults() {
    let schema = input_schema("list_comments");
    assert_eq!(schema["required"], json!(["owner", "repo", "issueNumber"]));
    assert_eq!(schema["properties"]["limit"]["maximum"], 100);
    assert_eq!(schema["properties"]["limit"]["default"], 20);
}

#[test]
fn the_assignee_may_be_null_but_that_is_not_its_default() {
    let schema = input_schema("update_issue");
    let assignee = &schema["properties"]["assignee"];
    assert_eq!(assignee["anyOf"][1], json!({"type": "null"}));
    assert_eq!(assignee.get("default"), None);
}
