//! A field is named in the contract's words, whatever path the caller took to it.

use std::collections::BTreeMap;

use failure_first::prelude::*;
use serde_json::{Value, json};

use crate::rig::{Telemetry, connect};

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 5))]
#[expect(dead_code)]
struct Line {
    /// How many.
    #[bounds(min = 1, max = 9)]
    unit_count: Option<u8>,
    /// Notes by name.
    #[bounds(min_items = 0, max_items = 2)]
    notes: Option<BTreeMap<String, String>>,
    /// The lines inside this one.
    #[bounds(min_items = 0, max_items = 2)]
    parts: Option<Vec<Line>>,
}

#[derive(ToolInput)]
#[serde(rename_all = "lowercase")]
#[expect(dead_code)]
enum External {
    Post(Line),
}

#[derive(ToolInput)]
#[serde(tag = "by", rename_all = "lowercase")]
#[expect(dead_code)]
enum Internal {
    Post {
        /// Whether it is fast.
        fast: bool,
    },
}

#[derive(ToolInput)]
#[serde(tag = "by", content = "with", rename_all = "lowercase")]
#[expect(dead_code)]
enum Adjacent {
    Post(Line),
}

#[derive(ToolInput)]
#[serde(untagged)]
#[expect(dead_code)]
enum Untagged {
    Flag(bool),
    Line(Line),
}

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 50))]
#[expect(dead_code)]
struct Order {
    /// What is ordered.
    #[bounds(min_items = 0, max_items = 3)]
    lines: Option<Vec<Line>>,
    /// One way to send it.
    external: Option<External>,
    /// Another.
    internal: Option<Internal>,
    /// Another.
    adjacent: Option<Adjacent>,
    /// Another.
    untagged: Option<Untagged>,
    /// Who pays.
    #[bounds(secret)]
    card: Option<Line>,
    /// A field for the body to refuse.
    #[serde(rename = "to.refuse")]
    to_refuse: Option<String>,
}

/// Takes an order.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10m"),
    truncate(max_bytes = 4_000)
)]
async fn order(#[serde(flatten)] order: Order) -> Result<(), Failure> {
    match order.to_refuse {
        Some(field) => Err(Failure::invalid(field, "it is wrong", "Change it.")),
        None => Ok(()),
    }
}

/// The fields that each call had repaired or refused.
async fn check(cases: &[(Value, &str)]) {
    let _telemetry = Telemetry::start().await;
    let (client, records) = connect(Server::new("test", "1").with_tools(tools![order])).await;
    for (arguments, expected) in cases {
        let reply = client.call("order", arguments.clone()).await;
        let call = records.last();
        let repaired = call.repaired().map(|path| format!("repaired '{path}'"));
        let refused = call.refused().map(|(path, code)| format!("{code} '{path}'"));
        let found: Vec<_> = repaired.chain(refused).collect();
        assert_eq!(found.join(", "), *expected, "{arguments}: {}", reply.text());
    }
}

#[tokio::test]
async fn indexes_keys_and_unknown_names_are_left_out() {
    let too_many = json!({"unit_count": 10});
    check(&[
        (json!({"lines": [too_many, too_many]}), "PARAM_OUT_OF_RANGE 'lines[].unit_count'"),
        (json!({"lines": [{}, {}, {}, {}]}), "PARAM_OUT_OF_RANGE 'lines'"),
        (json!({"lines": [{"notes": {"a.b": ""}}]}), "PARAM_OUT_OF_RANGE 'lines[].notes.*'"),
        (json!({"lines": [{"colour": 1}]}), "PARAM_UNKNOWN 'lines[]'"),
        (json!({"lines_of_mine": 1}), "PARAM_UNKNOWN ''"),
        (json!({"to.refuse": []}), "PARAM_TYPE_MISMATCH 'to.refuse'"),
        (json!({"card": too_many}), "PARAM_OUT_OF_RANGE 'card'"),
    ])
    .await;
}

#[tokio::test]
async fn a_path_leads_through_each_kind_of_enum() {
    let line = json!({"unit_count": 10});
    check(&[
        (json!({"external": {"post": line}}), "PARAM_OUT_OF_RANGE 'external.post.unit_count'"),
        (json!({"internal": {"by": "post"}}), "PARAM_MISSING 'internal.fast'"),
        (json!({"internal": {}}), "PARAM_MISSING 'internal.by'"),
        (
            json!({"adjacent": {"by": "post", "with": line}}),
            "PARAM_OUT_OF_RANGE 'adjacent.with.unit_count'",
        ),
        (json!({"untagged": line}), "PARAM_OUT_OF_RANGE 'untagged.unit_count'"),
    ])
    .await;
}

#[tokio::test]
async fn a_type_that_holds_itself_has_one_path_at_any_depth() {
    let deep = json!({"parts": [{"parts": [{"unit_count": 10}]}]});
    check(&[(json!({"lines": [deep]}), "PARAM_OUT_OF_RANGE 'lines[].unit_count'")]).await;
}

#[tokio::test]
async fn a_repair_is_named_by_the_field_that_was_meant() {
    check(&[
        (json!({"lines": [{"unitCount": "1"}, {"UnitCount": 1}]}), "repaired 'lines[].unit_count'"),
        (json!({"Lines": []}), "repaired 'lines'"),
        (json!({"lines": [{"unit_count": 0}]}), "repaired 'lines[].unit_count'"),
        (json!({"card": {"unitCount": 1}}), "repaired 'card'"),
        (json!({"my_wrapper": {"lines": []}}), "repaired ''"),
    ])
    .await;
}

#[tokio::test]
async fn a_field_that_the_body_names_is_held_to_the_contract_too() {
    check(&[
        (json!({"to.refuse": "lines[7].notes.mine"}), "PARAM_INVALID 'lines[].notes.*'"),
        (json!({"to.refuse": "made up"}), "PARAM_INVALID ''"),
    ])
    .await;
}
