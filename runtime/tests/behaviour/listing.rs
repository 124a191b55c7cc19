//! What the model is shown.

use std::collections::BTreeMap;

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::session::{Session, server};
use crate::tool;

/// Finds rules.
///
/// Use it first.
///
/// # Errors
///
/// Never.
#[failure_first_tool(
    title = "Rules",
    returns = "rule names",
    next = "read_rule",
    effect(read_only, closed_world),
    timeout(cancel, after = "2s"),
    truncate(max_items = 50, default_items = 10, max_bytes = 8_000),
    max_running = 4,
    rate(calls = 60, per = "1m")
)]
async fn list_rules(
    /// A word.
    #[bounds(min_len = 1, max_len = 100, example = "retry")]
    keyword: String,
    /// The lowest score.
    #[bounds(min = 0, max = 10, default = 0)]
    min_score: u8,
    context: Context,
) -> Vec<String> {
    vec![format!("{keyword} {min_score} {}", context.is_cancelled())]
}

#[tokio::test]
async fn one_declaration_gives_schema_description_annotations_and_contract() {
    let tool = Session::of(tools![list_rules]).await.listed("list_rules").await;
    let properties = &tool["inputSchema"]["properties"];
    assert_eq!(properties.as_object().unwrap().len(), 4);
    assert_eq!(
        properties["keyword"],
        json!({"type": "string", "minLength": 1, "maxLength": 100, "description": "A word. (e.g. \"retry\")"})
    );
    assert_eq!(
        properties["min_score"],
        json!({"type": "integer", "minimum": 0, "maximum": 10, "default": 0, "description": "The lowest score."})
    );
    assert_eq!([&properties["limit"]["default"], &properties["limit"]["maximum"]], [10, 50]);
    assert_eq!(
        properties["offset"],
        json!({"type": "integer", "minimum": 0, "description": "Items to skip: the last next_offset. (0 to 2^53-1)"})
    );
    assert_eq!(tool["inputSchema"]["required"], json!(["keyword"]));
    assert_eq!(tool["inputSchema"]["additionalProperties"], false);

    let generated = tool["description"]
        .as_str()
        .unwrap()
        .strip_prefix("Finds rules.\n\nUse it first.\n")
        .unwrap();
    for fact in
        ["rule names", "8000 bytes", "Stops after 2s", "4 calls", "60 calls per 1m", "read_rule"]
    {
        assert!(generated.contains(fact), "{fact} is not in: {generated}");
    }
    assert!(generated.len() < 300 && !generated.contains("Never"), "{generated}");

    assert_eq!(tool["title"], "Rules");
    assert_eq!(
        tool["annotations"],
        json!({"readOnlyHint": true, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false})
    );
    assert_eq!(
        tool["_meta"]["failure-first/contract"],
        json!({
            "effect": "read_only", "idempotent": true, "strict": false, "output": "list",
            "timeout": {"mode": "cancel", "after_ms": 2000},
            "truncate": {"max_bytes": 8000, "max_items": 50, "default_items": 10, "keep": "head", "paging": "offset"},
            "max_running": 4, "rate": {"calls": 60, "per_ms": 60_000},
        })
    );
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
enum Mood {
    /// Glad.
    Up,
    Down,
    Mixed {
        share: f32,
    },
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type")]
enum Event {
    Ping,
    Grown(Tree),
}

/// A type with everything that schemars writes and some client refuses.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Tree {
    #[schemars(range(min = 5))]
    size: u32,
    note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<Tree>,
    parent: Option<Box<Tree>>,
    anything: Value,
    mood: Option<Mood>,
    events: Vec<Event>,
    by_number: BTreeMap<u8, (bool, String)>,
    #[serde(skip_serializing)]
    #[serde(default)]
    _private: u8,
}

tool!(
    async fn grow(
        /// A tree.
        #[bounds(max_bytes = 5_000)]
        tree: Tree,
        /// A long text.
        #[bounds(min_len = 0, max_len = 100_000)]
        text: Option<String>,
        /// A large id.
        #[bounds(min = 0, max = u64::MAX)]
        id: Option<u64>,
    ) -> Json<Tree> {
        Json(Tree { note: text.or(id.map(|id| id.to_string())), ..tree })
    }
);

tool!(
    async fn bare() {}
);

/// Every schema inside `schema`, itself included.
fn all_schemas(schema: &Value) -> Vec<&Value> {
    let named = schema["properties"].as_object().into_iter().flat_map(|map| map.values());
    let listed = schema["anyOf"].as_array().into_iter().flatten();
    let single = ["items", "propertyNames", "additionalProperties"]
        .into_iter()
        .filter_map(|key| schema.get(key));
    let inner = named.chain(listed).chain(single.filter(|inner| **inner != false));
    inner.flat_map(all_schemas).chain([schema]).collect()
}

#[tokio::test]
async fn schemas_stay_within_what_every_provider_takes() {
    const PORTABLE: [&str; 15] = [
        "type",
        "description",
        "properties",
        "required",
        "additionalProperties",
        "items",
        "enum",
        "anyOf",
        "default",
        "minimum",
        "maximum",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
    ];
    let session = Session::of(tools![grow, bare]).await;
    let tool = session.listed("grow").await;
    let schemas = [all_schemas(&tool["inputSchema"]), all_schemas(&tool["outputSchema"])];
    assert!(schemas.iter().all(|found| found.len() > 20), "the walk stopped short in {tool}");
    for schema in schemas.concat() {
        let keywords = schema.as_object().unwrap_or_else(|| panic!("{schema} is no object")).keys();
        keywords
            .for_each(|keyword| assert!(PORTABLE.contains(&&**keyword), "{keyword} in {schema}"));
        assert!(!schema["type"].is_array(), "{schema}");
    }
    let properties = &tool["inputSchema"]["properties"];
    assert_eq!(
        properties["text"],
        json!({"type": "string", "description": "A long text. (0 to 100000 characters)"})
    );
    assert_eq!(
        properties["id"],
        json!({"type": "integer", "minimum": 0, "description": "A large id. (0 to 18446744073709551615)"})
    );
    assert_eq!(properties["tree"]["properties"]["children"]["items"], json!({"type": "object"}));
    assert_eq!(
        properties["tree"]["properties"]["size"]["minimum"], 0,
        "nothing enforces a schemars range"
    );
    assert_eq!(
        session.listed("bare").await["inputSchema"],
        json!({"type": "object", "properties": {}, "additionalProperties": false})
    );
}

#[tokio::test]
async fn the_output_schema_fits_what_serde_writes_and_refuses_what_it_does_not() {
    let session = Session::of(tools![grow]).await;
    let full = Tree {
        children: vec![Tree::default()],
        parent: Some(Box::default()),
        anything: json!([null, {"a": 1}]),
        mood: Some(Mood::Mixed { share: 0.1 }),
        events: vec![Event::Ping, Event::Grown(Tree { mood: Some(Mood::Up), ..Tree::default() })],
        by_number: [(1, (true, "x".into()))].into(),
        ..Tree::default()
    };
    session.ok("grow", json!({"tree": Tree::default()})).await;
    let mut reply = session.ok("grow", json!({"tree": full, "id": 1})).await;
    assert_eq!(reply["value"]["mood"]["Mixed"]["share"], 0.1);
    reply["value"]["mood"] = "Sideways".into();
    assert!(!jsonschema::is_valid(&session.listed("grow").await["outputSchema"], &reply));
}

#[tokio::test]
async fn keywords_and_the_contract_can_be_left_out_and_the_bounds_still_hold() {
    let session = Session::with(
        server(tools![list_rules, grow]).without_bound_keywords().without_contract_meta(),
    )
    .await;
    for name in ["list_rules", "grow"] {
        let tool = session.listed(name).await;
        assert!(tool.get("_meta").is_none());
        let schemas = all_schemas(&tool["inputSchema"]);
        assert!(schemas.len() >= 5, "the walk stopped short in {tool}");
        for keyword in schemas.iter().flat_map(|schema| schema.as_object().unwrap().keys()) {
            assert!(
                ["type", "description", "properties", "required", "items", "enum", "anyOf"]
                    .contains(&&**keyword),
                "{keyword}"
            );
        }
    }
    let reply = session.call("list_rules", json!({"keyword": "a", "min_score": 11})).await;
    assert_eq!(reply.code(), Some("PARAM_OUT_OF_RANGE"));
}

#[tokio::test]
async fn an_unknown_tool_is_a_protocol_error_that_names_the_nearest() {
    let session = Session::of(tools![list_rules]).await;
    let request = rmcp::model::CallToolRequestParams::new("list_rule");
    let Err(rmcp::ServiceError::McpError(error)) =
        session.client.peer().call_tool_once(request).await
    else {
        panic!("the call was answered");
    };
    assert_eq!(
        (error.code.0, &*error.message),
        (-32602, "Unknown tool 'list_rule'. Use 'list_rules' instead.")
    );
}

crate::tool!(
    async fn label(
        /// A word.
        #[bounds(min_len = 1, max_len = 9, pattern = "(?i)^[a-z]+$")]
        word: String,
        /// Codes.
        #[bounds(
            min_items = 0,
            max_items = 2,
            each(min_len = 1, max_len = 9, pattern = r"\A[[:upper:]]\-\d\z")
        )]
        codes: Vec<String>,
    ) -> usize {
        word.len() + codes.len()
    }
);

#[tokio::test]
async fn a_pattern_is_published_only_as_javascript_reads_it_and_is_always_stated_and_enforced() {
    let session = Session::of(tools![label]).await;
    let properties = &session.listed("label").await["inputSchema"]["properties"];
    assert_eq!(properties["codes"]["items"]["pattern"], r"^[A-Z]-\d$");
    assert_eq!(properties["word"].get("pattern"), None);
    assert_eq!(
        properties["word"]["description"],
        "A word. (1 to 9 characters, matching (?i)^[a-z]+$)"
    );

    session.ok("label", json!({"word": "Ab", "codes": ["A-1"]})).await;
    let refused = session.call("label", json!({"word": "A1", "codes": ["a-1"]})).await;
    assert_eq!(crate::session::faults(&refused), ["PARAM_INVALID word", "PARAM_INVALID codes[0]"]);
}
