//! Finding the values that nothing bounds. A bound in words counts as much as a keyword.

use super::exemption::{Exemption, Outcome};
use super::schema::{MAX_DEPTH, Schema, join};
use super::wording::{
    MAX_COUNT, MAX_JSON_SIZE, MAX_LENGTH, MAXIMUM, MINIMUM, has_huge_number, without_quantities,
};

/// Formats whose values are short by definition.
const SHORT_FORMATS: [&str; 7] = ["date", "date-time", "time", "duration", "uuid", "ipv4", "ipv6"];

pub fn missing(input: Schema<'_>) -> Outcome {
    let mut walk = Walk { ancestors: vec![input] };
    let mut found = Outcome::default();
    for (name, parameter) in input.properties() {
        walk.visit(parameter, name, "", &mut found);
    }
    found
}

struct Walk<'a> {
    ancestors: Vec<Schema<'a>>,
}

impl<'a> Walk<'a> {
    /// `inherited` describes the list or union that holds this value, and may bound it.
    fn visit(&mut self, schema: Schema<'a>, path: &str, inherited: &str, found: &mut Outcome) {
        let words = format!("{} {inherited}", schema.description());
        let seen = self.ancestors.iter().any(|outer| outer.is(schema));
        if seen || !schema.choices().is_empty() || self.ancestors.len() > MAX_DEPTH {
            return;
        }
        let mut inside = self.lacking(schema, path, &words);

        self.ancestors.push(schema);
        for (name, property) in schema.properties() {
            self.visit(property, &join(path, name), "", &mut inside);
        }
        for keyword in ["items", "additionalProperties"] {
            if let Some(element) = schema.child(keyword) {
                self.visit(element, &format!("{path}[]"), &words, &mut inside);
            }
        }
        for branch in schema.branches(&["anyOf", "oneOf", "allOf", "prefixItems"]) {
            self.visit(branch, path, &words, &mut inside);
        }
        self.ancestors.pop();
        found.add(inside, MAX_JSON_SIZE.is_in(&words));
    }

    fn lacking(&self, schema: Schema<'a>, path: &str, words: &str) -> Outcome {
        let has = |keyword| schema.bound(keyword).is_some();
        let mut problems = Vec::new();
        let mut exemptions = Vec::new();
        let mut need = |what, stated: bool| {
            problems.extend((!stated).then(|| format!("'{path}' has no {what}")));
        };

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
                    if !has("maximum") && !has("exclusiveMaximum") {
                        let stated = MAXIMUM.is_in(&words);
                        need("maximum", stated);
                        if stated && has_huge_number(&words) {
                            exemptions.push(Exemption::HugeMaximum);
                        }
                    }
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
                "object" if !composed && is_open(schema) => {
                    let stated = has("maxProperties") || MAX_COUNT.is_in(words);
                    if !stated && self.may_be_recursion(schema) {
                        exemptions.push(Exemption::Recursion);
                    } else {
                        need("maximum number of entries", stated);
                    }
                }
                _ => {}
            }
        }
        Outcome { problems, exemptions }
    }

    /// A bare object within another is how a schema without `$ref` writes recursion.
    fn may_be_recursion(&self, object: Schema<'a>) -> bool {
        let nested = self.ancestors[1..].iter().any(|outer| outer.has("properties"));
        nested && !object.has("additionalProperties")
    }
}

/// Whether an object has no fields of its own, and takes any.
fn is_open(object: Schema<'_>) -> bool {
    !object.has("properties") && object.get("additionalProperties") != false
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn missing_in(parameter: Value) -> Outcome {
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
            json!({"type": "integer", "minimum": 0, "description": "0 to 1000000000000000."}),
            json!({"type": "boolean", "description": "At most 500 bytes as JSON."}),
            json!({"anyOf": [{"type": "string", "maxLength": 9}, {"type": "null"}]}),
            json!({"type": "array", "items": {"type": "string"},
                   "description": "1 to 5 items, each at most 3000 characters."}),
        ] {
            assert_eq!(missing_in(parameter.clone()), Outcome::default(), "{parameter}");
        }
    }

    #[test]
    fn an_exemption_is_counted_once_for_what_it_excuses() {
        use Exemption::{HugeMaximum, JsonSize, Recursion};
        let sized = "At most 500 bytes as JSON.";
        for (parameter, exemption) in [
            (json!({"type": "integer", "description": "0 to 9007199254740991."}), HugeMaximum),
            (json!({"type": "integer", "description": "0 to 2^53-1."}), HugeMaximum),
            (json!({"type": "integer", "description": "0 to 18446744073709551615."}), HugeMaximum),
            (json!({"type": "object", "description": sized}), JsonSize),
            (json!({"type": "array", "items": {}, "description": sized}), JsonSize),
            (json!({"type": "object", "properties": {"child": {"type": "object"}}}), Recursion),
        ] {
            assert_eq!(missing_in(parameter.clone()), Outcome::exempt(exemption), "{parameter}");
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
            assert_eq!(missing_in(parameter), Outcome::problem(expected));
        }
    }
}
