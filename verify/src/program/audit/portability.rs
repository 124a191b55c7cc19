//! Finding what some client or model provider refuses in a tool's definition.

use std::collections::BTreeSet;

use serde_json::Value;

const MAX_NAME_CHARS: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1_024;
/// Decoders that compile a schema to a grammar unroll each length.
const MAX_LENGTH_KEYWORD: f64 = 2_000.0;
const MAX_EXACT_NUMBER: f64 = (1_u64 << 53) as f64;

const REFUSED_KEYWORDS: [&str; 9] = [
    "$schema",
    "$ref",
    "const",
    "nullable",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "oneOf",
    "allOf",
    "not",
];

pub fn problems(tool: &Value) -> Vec<String> {
    let mut problems = Vec::new();
    let name = tool["name"].as_str().unwrap_or_default();
    let plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !(1..=MAX_NAME_CHARS).contains(&name.len()) || !name.chars().all(plain) {
        problems.push(format!("the name is not 1 to {MAX_NAME_CHARS} letters, digits, '_' or '-'"));
    }
    let description = tool["description"].as_str().unwrap_or_default();
    if description.chars().count() > MAX_DESCRIPTION_CHARS {
        problems.push(format!("the description is over {MAX_DESCRIPTION_CHARS} characters"));
    }

    let input = &tool["inputSchema"];
    if input["type"] != "object" || !input["properties"].is_object() {
        problems.push("the input schema is not `type: object` with `properties`".to_owned());
    }
    let mut refused = BTreeSet::new();
    if input.get("anyOf").is_some() {
        refused.insert("`anyOf` at the root".to_owned());
    }
    walk(input, &mut |schema| refused.extend(refused_in(schema)));
    if !refused.is_empty() {
        problems.push(format!("the input schema uses {}", Vec::from_iter(refused).join(", ")));
    }

    // Only clients read the output schema, and they ask less of it than model providers do.
    if let Some(output) = tool.get("outputSchema").filter(|schema| !schema.is_null()) {
        if output["type"] != "object" {
            problems.push("the output schema is not `type: object`".to_owned());
        }
        let mut properties = output["properties"].as_object().into_iter().flatten();
        if properties.any(|(_, schema)| schema.is_boolean()) {
            problems.push("the output schema uses a boolean in place of a schema".to_owned());
        }
    }
    problems
}

fn refused_in(schema: &Value) -> Vec<String> {
    let mut refused = Vec::new();
    let mut refuse = |found: bool, what: &str| refused.extend(found.then(|| what.to_owned()));
    let over = |keywords: &[&str], limit: f64| {
        let mut numbers = keywords.iter().filter_map(|keyword| schema[keyword].as_f64());
        numbers.any(|number| number.abs() > limit)
    };

    for keyword in REFUSED_KEYWORDS {
        refuse(schema.get(keyword).is_some(), &format!("`{keyword}`"));
    }
    refuse(schema.is_boolean(), "a boolean in place of a schema");
    refuse(schema["type"].is_array(), "a list of types");
    refuse(schema["type"] == "array" && schema.get("items").is_none(), "an array without `items`");
    refuse(over(&["minimum", "maximum"], MAX_EXACT_NUMBER), "a bound beyond 2^53");
    refuse(
        over(&["minLength", "maxLength", "minItems", "maxItems"], MAX_LENGTH_KEYWORD),
        "a length over 2,000",
    );
    if let Some(format) = schema["format"].as_str() {
        let rust_only =
            format.starts_with("uint") || matches!(format, "int" | "int8" | "int16" | "int128");
        refuse(rust_only, &format!("`format: {format}`"));
    }
    refused
}

/// Visits schemas only, so that a property named `const` or a default value is not taken for one.
fn walk(schema: &Value, visit: &mut impl FnMut(&Value)) {
    visit(schema);
    let named = ["properties", "$defs", "definitions"].into_iter();
    let named =
        named.filter_map(|keyword| schema[keyword].as_object()).flat_map(|map| map.values());
    let listed = ["anyOf", "oneOf", "allOf", "prefixItems", "items"].into_iter();
    let listed = listed.filter_map(|keyword| schema[keyword].as_array()).flatten();
    let items = schema.get("items").filter(|items| !items.is_array());
    let values = schema.get("additionalProperties").filter(|values| values.is_object());
    for child in named.chain(listed).chain(items).chain(values) {
        walk(child, visit);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn problems_with(properties: Value) -> Vec<String> {
        let input =
            json!({"type": "object", "properties": properties, "additionalProperties": false});
        problems(&json!({"name": "a-tool", "inputSchema": input}))
    }

    #[test]
    fn names_and_values_are_not_keywords() {
        let properties = json!({"const": {"type": "object", "default": {"$ref": 1}}});
        assert_eq!(problems_with(properties), [""; 0]);
    }

    #[test]
    fn refused_forms_are_found_inside_lists() {
        for (items, expected) in [
            (json!(true), "a boolean in place of a schema"),
            (json!({"type": ["string", "null"]}), "a list of types"),
            (json!({"$ref": "#/$defs/A"}), "`$ref`"),
            (json!({"format": "uint32"}), "`format: uint32`"),
            (json!({"maxLength": 2001}), "a length over 2,000"),
            (json!({"maximum": u64::MAX}), "a bound beyond 2^53"),
            (json!({"type": "array"}), "an array without `items`"),
        ] {
            let found = problems_with(json!({"p": {"type": "array", "items": items}}));
            assert_eq!(found, [format!("the input schema uses {expected}")]);
        }
    }

    #[test]
    fn the_rest_of_the_definition_is_checked() {
        let tool = json!({"name": "a.b", "description": "x".repeat(1025), "outputSchema": {"type": "array"}});
        let found = problems(&tool);
        let subjects = ["the name", "the description", "the input schema", "the output schema"];
        assert_eq!(found.len(), subjects.len(), "{found:?}");
        assert!(found.iter().zip(subjects).all(|(problem, subject)| problem.starts_with(subject)));
    }
}
