//! Changes to the listings of servers that other libraries made.

use serde_json::{Map, Value, json};

use super::changes;
use crate::contract::{Snapshot, diff};

fn taking(schema: Value) -> Snapshot {
    Snapshot::from_listing(&[json!({"name": "tool", "inputSchema": schema})], None)
}

fn giving(schema: Value) -> Snapshot {
    Snapshot::from_listing(&[json!({"name": "tool", "outputSchema": schema})], None)
}

fn worst(old: &Snapshot, new: &Snapshot) -> String {
    changes(old, new)[0].split(' ').next().unwrap().to_owned()
}

#[test]
fn to_allow_less_breaks_an_input_and_to_allow_more_breaks_an_output() {
    let string = json!({"type": "string"});
    let short = json!({"type": "string", "maxLength": 5});
    let wide_and_narrow = [
        (json!({"minimum": 0}), json!({"exclusiveMinimum": 0})),
        (json!({"maximum": 1.5}), json!({"maximum": 1.5, "exclusiveMaximum": true})),
        (json!({"exclusiveMaximum": 10}), json!({"maximum": 9.5})),
        (json!({"type": ["string", "null"]}), string.clone()),
        (
            json!({"anyOf": [short, {"type": "integer"}, {"type": "null"}]}),
            json!({"anyOf": [short, {"type": "null"}]}),
        ),
        (json!(true), json!(false)),
        (json!({}), string.clone()),
        (string.clone(), json!({"type": "string", "const": "a"})),
        (string.clone(), json!({"type": "string", "format": "uuid"})),
        (string.clone(), json!({"type": "string", "not": {"const": ""}})),
        (json!({"type": "string", "nullable": true}), string.clone()),
        (json!({"allOf": [string]}), json!({"allOf": [string, {"minLength": 1}]})),
        (short.clone(), json!({"allOf": [short, {"maxLength": 3}]})),
        (json!({"prefixItems": [string]}), json!({"prefixItems": [short]})),
        (json!({"patternProperties": {"^a": string}}), json!({"patternProperties": {"^a": short}})),
        (json!({"type": "array"}), json!({"type": "array", "items": string})),
        (
            json!({"type": "object"}),
            json!({"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}),
        ),
    ];
    for (wide, narrow) in wide_and_narrow {
        let inputs = [taking(wide.clone()), taking(narrow.clone())];
        let outputs = [giving(wide.clone()), giving(narrow.clone())];
        assert_eq!(worst(&inputs[0], &inputs[1]), "breaking", "{wide} to {narrow}");
        assert_eq!(worst(&inputs[1], &inputs[0]), "behaviour", "{narrow} to {wide}");
        assert_eq!(worst(&outputs[1], &outputs[0]), "breaking", "{narrow} to {wide}");
    }
}

#[test]
fn the_same_bound_in_other_keywords_breaks_nobody() {
    let old = taking(json!({"type": "integer", "exclusiveMinimum": 0}));
    let new = taking(json!({"type": "integer", "minimum": 1}));
    assert_eq!([worst(&old, &new), worst(&new, &old)], ["behaviour"; 2]);
}

#[test]
fn annotations_and_unknown_members_are_behaviour() {
    let tool = |read_only, cost| {
        let entry =
            json!({"name": "tool", "annotations": {"readOnlyHint": read_only}, "x-cost": cost});
        Snapshot::from_listing(&[entry], None)
    };
    assert_eq!(
        changes(&tool(true, 1), &tool(false, 2)),
        [
            "behaviour tool: annotations.readOnlyHint changed from true to false",
            "behaviour tool: x-cost changed from 1 to 2",
        ]
    );
}

#[test]
fn brackets_in_another_librarys_description_are_prose() {
    let old = taking(json!({"type": "integer", "description": "Stars. (1 to 9)"}));
    let new = taking(json!({"type": "integer", "description": "Stars. (1 to 5)"}));
    assert_eq!(
        changes(&old, &new),
        ["wording input: description changed, from 15 to 15 bytes (+0)"]
    );
}

#[test]
fn docs_for_the_values_of_an_enum_are_wording() {
    let old = taking(json!({"type": "string", "enum": ["a", "b"]}));
    let new = taking(json!({"oneOf": [
        {"type": "string", "const": "a", "description": "First."},
        {"type": "string", "const": "b"},
    ]}));
    assert_eq!(worst(&old, &new), "wording");
}

#[test]
fn references_are_followed_through_a_cycle_whatever_their_names() {
    let tree = |name: &str, max| {
        let reference = json!({"$ref": format!("#/$defs/{name}")});
        let node = json!({"properties": {"size": {"maximum": max}, "next": reference}});
        taking(json!({"properties": {"tree": reference}, "$defs": {name: node}}))
    };
    assert_eq!(
        changes(&tree("Node", 9), &tree("Node", 5)),
        ["breaking input.tree.size: maximum changed from 9 to 5"]
    );
    assert_eq!(worst(&tree("Node", 9), &tree("Tree", 9)), "wording");
}

#[test]
fn references_that_multiply_or_never_end_are_compared_where_they_are_defined() {
    for (count, names) in [(60, &["a", "b"][..]), (3_000, &["a"])] {
        let chain = |max| {
            let reference = |index| json!({"$ref": format!("#/$defs/{index}")});
            let mut definitions = Map::new();
            for index in 0..count {
                let properties =
                    Value::from_iter(names.iter().map(|name| (*name, reference(index + 1))));
                definitions.insert(index.to_string(), json!({"properties": properties}));
            }
            definitions.insert(count.to_string(), json!({"maximum": max}));
            taking(json!({"properties": {"x": reference(0)}, "$defs": definitions}))
        };
        assert!(chain(9).to_text().lines().count() < 5 * count);
        assert_eq!(
            changes(&chain(9), &chain(5)),
            [format!("breaking input($defs {count}): maximum changed from 9 to 5")]
        );
    }
}

#[test]
fn malformed_entries_are_kept_apart_in_any_order() {
    let mut entries = vec![
        json!(null),
        json!({"name": 5, "inputSchema": "none", "_meta": {"failure-first/contract": 1}}),
        json!({"name": "twin", "inputSchema": {"properties": [], "required": 1, "anyOf": []}}),
        json!({"name": "twin", "inputSchema": {"$ref": "#/nowhere", "type": [1]}}),
    ];
    let snapshot = Snapshot::from_listing(&entries, None);
    assert_eq!(snapshot.tools.len(), 4);
    entries.reverse();
    assert_eq!(changes(&snapshot, &Snapshot::from_listing(&entries, None)), [""; 0]);
}

#[test]
fn a_report_has_the_worst_first_and_no_control_characters() {
    let hostile = "\u{1b}[2J\n\u{9b}";
    let tool = |schema| json!({"name": hostile, "inputSchema": {"properties": {hostile: schema}}});
    let old = Snapshot::from_listing(&[tool(json!({})), json!({"name": "z"})], Some("Go."));
    let new = Snapshot::from_listing(&[tool(json!({hostile: hostile}))], None);
    let changes = diff(&old, &new);
    assert_eq!(
        changes.to_string(),
        r#"breaking (1):
  z: tool removed

behaviour (1):
  \u001B[2J\n\u009B input.\u001B%5B2J\n\u009B: \u001B[2J\n\u009B added ("\u001B[2J\n\u009B")

wording (1):
  the server: instructions changed, from 3 to 0 bytes (-3)"#
    );
    let report = json!(changes);
    assert_eq!(report["worst"], "breaking");
    assert_eq!(report["changes"][2]["bytes"], -3);
}
