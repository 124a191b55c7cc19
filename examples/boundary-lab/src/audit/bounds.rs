//! Finding the values that nothing bounds. A bound in words counts as much as a keyword.

use super::schema::{MAX_DEPTH, Schema, join};
use super::wording::{MAX_COUNT, MAX_JSON_SIZE, MAX_LENGTH, MAXIMUM, MINIMUM, without_quantities};

/// Formats whose values are short by definition.
const SHORT_FORMATS: [&str; 7] = ["date", "date-time", "time", "duration", "uuid", "ipv4", "ipv6"];

pub fn missing(input: Schema<'_>) -> Vec<String> {
    let mut walk = Walk { ancestors: vec![input], found: Vec::new() };
    for (name, parameter) in input.properties() {
        walk.visit(parameter, name, "");
    }
    walk.found
}

struct Walk<'a> {
    ancestors: Vec<Schema<'a>>,
    found: Vec<String>,
}

impl<'a> Walk<'a> {
    /// `inherited` describes the list or union that holds this value, and may bound it.
    fn visit(&mut self, schema: Schema<'a>, path: &str, inherited: &str) {
        let words = format!("{} {inherited}", schema.description());
        let seen = self.ancestors.iter().any(|outer| outer.is(schema));
        let bounded = !schema.choices().is_empty() || MAX_JSON_SIZE.is_in(&words);
        if seen || bounded || self.ancestors.len() > MAX_DEPTH {
            return;
        }
        let lacking = self.lacking(schema, &words).into_iter();
        self.found.extend(lacking.map(|what| format!("'{path}' has no {what}")));

        self.ancestors.push(schema);
        for (name, property) in schema.properties() {
            self.visit(property, &join(path, name), "");
        }
        for keyword in ["items", "additionalProperties"] {
            if let Some(element) = schema.child(keyword) {
                self.visit(element, &format!("{path}[]"), &words);
            }
        }
        for branch in schema.branches(&["anyOf", "oneOf", "allOf", "prefixItems"]) {
            self.visit(branch, path, &words);
        }
        self.ancestors.pop();
    }

    fn lacking(&self, schema: Schema<'a>, words: &str) -> Vec<&'static str> {
        let has = |keyword| schema.bound(keyword).is_some();
        let mut lacking = Vec::new();
        let mut need = |what, stated: bool| lacking.extend((!stated).then_some(what));

        let types = schema.types();
        let composed = !schema.branches(&["anyOf", "oneOf", "allOf"]).is_empty();
        need("type or size limit", !types.is_empty() || composed || schema.has("properties"));
        for name in types {
            match name {
                "integer" | "number" => {
                    let words = without_quantities(words);
                    need(
                        "minimum",
                        has("minimum") || has("exclusiveMinimum") || MINIMUM.is_in(&words),
                    );
                    need(
                        "maximum",
                        has("maximum") || has("exclusiveMaximum") || MAXIMUM.is_in(&words),
                    );
                }
                "string" => {
                    let short = SHORT_FORMATS.iter().any(|format| schema.get("format") == format);
                    need(
                        "maximum length",
                        has("maxLength") || short || composed || MAX_LENGTH.is_in(words),
                    );
                }
                "array" => {
                    need("maximum number of items", has("maxItems") || MAX_COUNT.is_in(words))
                }
                "object" if !composed && self.is_map(schema) => {
                    need(
                        "maximum number of entries",
                        has("maxProperties") || MAX_COUNT.is_in(words),
                    );
                }
                _ => {}
            }
        }
        lacking
    }

    fn is_map(&self, object: Schema<'a>) -> bool {
        if object.has("properties") || object.get("additionalProperties") == false {
            return false;
        }
        // A bare object within another is how a schema without `$ref` writes recursion.
        let nested = self.ancestors[1..].iter().any(|outer| outer.has("properties"));
        object.has("additionalProperties") || !nested
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn missing_in(parameter: Value) -> Vec<String> {
        let node = json!({"type": "object", "properties": {
            "next": {"$ref": "#/$defs/Node"}, "label": {"type": "string"},
        }});
        let tool =
            json!({"inputSchema": {"properties": {"p": parameter}, "$defs": {"Node": node}}});
        missing(Schema::of_input(&tool))
    }

    #[test]
    fn bounds_count_in_keywords_and_in_words() {
        for parameter in [
            json!({"type": "boolean"}),
            json!({"type": "string", "enum": ["a"]}),
            json!({"type": "string", "description": "1 to 4096 characters."}),
            json!({"type": "integer", "minimum": 0, "description": "0 to 18446744073709551615."}),
            json!({"type": "object", "description": "At most 500 bytes as JSON."}),
            json!({"anyOf": [{"type": "string", "maxLength": 9}, {"type": "null"}]}),
            json!({"type": "object", "properties": {"child": {"type": "object"}}}),
            json!({"type": "array", "items": {"type": "string"},
                   "description": "1 to 5 items, each at most 3000 characters."}),
        ] {
            assert_eq!(missing_in(parameter.clone()), [""; 0], "{parameter}");
        }
    }

    #[test]
    fn a_missing_bound_is_found_at_any_depth() {
        for (parameter, expected) in [
            (json!({}), "'p' has no type or size limit"),
            (json!({"type": "object"}), "'p' has no maximum number of entries"),
            (json!({"type": ["string", "null"]}), "'p' has no maximum length"),
            (
                json!({"type": "integer", "minimum": 0, "maximum": 9_007_199_254_740_991_u64}),
                "'p' has no maximum",
            ),
            (
                json!({"type": "array", "items": {"type": "string"}, "description": "1 to 5 items."}),
                "'p[]' has no maximum length",
            ),
            (json!({"$ref": "#/$defs/Node"}), "'p.label' has no maximum length"),
        ] {
            assert_eq!(missing_in(parameter), [expected]);
        }
    }
}
