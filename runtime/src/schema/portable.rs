//! A schemars schema, rewritten without what some client or provider refuses: `$ref`, `const`,
//! `oneOf`, type arrays, boolean schemas and Rust's formats.
//!
//! Keywords such as `minimum` are dropped unless the Rust type implies them. Nothing enforces a
//! `#[schemars(range(..))]`, so it would be a promise that input need not keep, and output may break.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{BoundKeywords, Schema, object};
use crate::contract::SchemaOf;

/// How many references are inlined. Types that refer to each other could grow without a useful end.
const MAX_INLINED: usize = 500;

/// The formats that providers know.
const FORMATS: [&str; 8] =
    ["date", "date-time", "duration", "email", "ipv4", "ipv6", "uri", "uuid"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Input(BoundKeywords),
    Output,
}

pub(super) fn schema(schema_of: SchemaOf, direction: Direction) -> Schema {
    let settings = SchemaSettings::draft2020_12();
    let settings = if direction == Direction::Output { settings.for_serialize() } else { settings };
    let mut generator = settings.into_generator();
    let root = schema_of(&mut generator);
    let mut rewriter =
        Rewriter { definitions: generator.definitions(), direction, open: Vec::new(), inlined: 0 };
    rewriter.value(root.as_value())
}

/// Allows what `{}` does. Clients send a value that has no type as text, and Vertex refuses it.
pub(super) fn any_json() -> Schema {
    object(json!({"anyOf": [
        {"type": "object"},
        {"type": "array", "items": {}},
        {"type": "string"},
        {"type": "number"},
        {"type": "boolean"},
        {"type": "null"},
    ]}))
}

struct Rewriter<'a> {
    definitions: &'a Schema,
    direction: Direction,
    /// The definitions that are being inlined, to see one recur.
    open: Vec<String>,
    inlined: usize,
}

impl Rewriter<'_> {
    /// The schema of a whole value, and not of a part that is merged into one.
    fn value(&mut self, source: &Value) -> Schema {
        let mut schema = self.rewrite(source);
        let has_type =
            ["type", "anyOf", "enum"].iter().any(|keyword| schema.contains_key(*keyword));
        if !has_type && self.direction != Direction::Output {
            schema.extend(any_json());
        }
        schema
    }

    fn rewrite(&mut self, source: &Value) -> Schema {
        let mut schema = self.own_keywords(source);
        if let Some(reference) = source["$ref"].as_str() {
            merge(&mut schema, self.inline(reference));
        }
        for part in source["allOf"].as_array().into_iter().flatten() {
            merge(&mut schema, self.rewrite(part));
        }
        if let Some(alternatives) = source["anyOf"].as_array().or(source["oneOf"].as_array()) {
            let alternatives = alternatives.iter().map(|schema| self.rewrite(schema)).collect();
            merge(&mut schema, self.any_of(alternatives));
        }
        let Some(types) = source["type"].as_array() else { return schema };
        let description = schema.remove("description");
        let alternatives = types.iter().map(|name| {
            let mut alternative = if name == "null" { Schema::new() } else { schema.clone() };
            alternative.insert("type".into(), name.clone());
            if let Some(Value::Array(values)) = alternative.get_mut("enum") {
                values.retain(|value| !value.is_null());
            }
            alternative
        });
        let mut schema = self.any_of(alternatives.collect());
        schema.extend(description.map(|text| ("description".to_owned(), text)));
        schema
    }

    fn own_keywords(&mut self, source: &Value) -> Schema {
        let mut schema = Schema::new();
        let mut keep = |keyword: &str, value: Option<Value>| {
            schema.extend(value.map(|value| (keyword.to_owned(), value)))
        };
        keep("type", source.get("type").filter(|name| name.is_string()).cloned());
        keep("description", source.get("description").filter(|text| *text != "").cloned());
        keep("required", source.get("required").cloned());
        keep("enum", source.get("enum").cloned().or(source.get("const").map(|only| json!([only]))));

        let properties = source["properties"].as_object().map(|properties| {
            properties
                .iter()
                .map(|(name, schema)| (name.clone(), Value::from(self.value(schema))))
                .collect()
        });
        keep("properties", properties);
        let by_pattern =
            source["patternProperties"].as_object().and_then(|patterns| patterns.values().next());
        let values =
            by_pattern.or(source.get("additionalProperties")).filter(|schema| schema.is_object());
        if self.direction != Direction::Input(BoundKeywords::LeftOut) {
            keep("additionalProperties", values.map(|values| self.value(values).into()));
        }
        if let Some(parts) = source["prefixItems"].as_array() {
            let parts = parts.iter().map(|part| self.rewrite(part)).collect();
            keep("items", Some(self.any_of(parts).into()));
        } else {
            keep("items", source.get("items").map(|items| self.value(items).into()));
        }

        if self.direction == Direction::Input(BoundKeywords::Included) {
            let format = source["format"].as_str().unwrap_or_default();
            keep("format", FORMATS.contains(&format).then(|| format.into()));
            keep(
                "additionalProperties",
                source
                    .get("additionalProperties")
                    .filter(|allowed| **allowed == false && by_pattern.is_none())
                    .cloned(),
            );
            let (min, max) = integer_range(format);
            keep("minimum", min.map(Value::from));
            keep("maximum", max.map(Value::from));
            // A tuple or an array.
            let length = source.get("maxItems").filter(|max| **max == source["minItems"]);
            keep("minItems", length.cloned());
            keep("maxItems", length.cloned());
        }
        schema
    }

    fn inline(&mut self, reference: &str) -> Schema {
        let name = definition_name(reference);
        let Some(definition) = self.definitions.get(&name) else { return Schema::new() };
        if self.open.contains(&name) || self.inlined == MAX_INLINED {
            let alternatives = definition["oneOf"].as_array().or(definition["anyOf"].as_array());
            let forms = alternatives.map_or(std::slice::from_ref(definition), Vec::as_slice);
            let is_object = forms.iter().all(|form| form["type"] == "object");
            return if is_object { object(json!({"type": "object"})) } else { Schema::new() };
        }
        self.open.push(name);
        self.inlined += 1;
        let schema = self.rewrite(definition);
        self.open.pop();
        schema
    }

    fn any_of(&self, all: Vec<Schema>) -> Schema {
        let is_name = |schema: &Schema| {
            schema.get("type").is_some_and(|name| name == "string") && schema.contains_key("enum")
        };
        // A model leaves a value out rather than send null.
        let is_unwanted = |schema: &Schema| {
            self.direction != Direction::Output
                && schema.get("type").is_some_and(|name| name == "null")
        };
        let mut alternatives = Vec::new();
        let mut names = Vec::new();
        for alternative in all.into_iter().filter(|schema| !is_unwanted(schema)) {
            if is_name(&alternative) {
                names.extend(alternative["enum"].as_array().into_iter().flatten().cloned());
            } else if !alternatives.contains(&alternative) {
                alternatives.push(alternative);
            }
        }
        if !names.is_empty() {
            alternatives.insert(0, object(json!({"type": "string", "enum": names})));
        }
        match alternatives.len() {
            0 | 1 => alternatives.pop().unwrap_or_default(),
            _ => object(json!({"anyOf": alternatives})),
        }
    }
}

/// Adds what `other` asks for. Where both have a keyword that cannot be joined, ours stands, which
/// can only make the schema wider.
fn merge(schema: &mut Schema, other: Schema) {
    for (keyword, theirs) in other {
        match (keyword.as_str(), schema.get_mut(&keyword), theirs) {
            ("properties", Some(Value::Object(ours)), Value::Object(theirs)) => ours.extend(theirs),
            ("required", Some(Value::Array(ours)), Value::Array(mut theirs)) => {
                theirs.retain(|name| !ours.contains(name));
                ours.append(&mut theirs);
            }
            (_, Some(_), _) => {}
            (_, None, theirs) => _ = schema.insert(keyword, theirs),
        }
    }
}

/// The limits of `uint8` and its like, where a double holds them.
fn integer_range(format: &str) -> (Option<i64>, Option<i64>) {
    let bits = |prefix| {
        format.strip_prefix(prefix)?.parse::<u32>().ok().filter(|bits| (1..=32).contains(bits))
    };
    match (bits("int"), bits("uint")) {
        (Some(bits), _) => (Some(-(1 << (bits - 1))), Some((1 << (bits - 1)) - 1)),
        (_, bits) => (format.starts_with("uint").then_some(0), bits.map(|bits| (1 << bits) - 1)),
    }
}

/// A reference is a JSON pointer inside a URI fragment, so the name is escaped twice.
fn definition_name(reference: &str) -> String {
    let name = reference.rsplit('/').next().unwrap_or_default();
    percent_encoding::percent_decode_str(name)
        .decode_utf8_lossy()
        .replace("~1", "/")
        .replace("~0", "~")
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;

    use super::*;

    const INPUT: Direction = Direction::Input(BoundKeywords::Included);

    fn portable<T: JsonSchema>(direction: Direction) -> Value {
        schema(|generator| generator.subschema_for::<T>(), direction).into()
    }

    #[test]
    fn a_rust_format_becomes_the_range_that_it_implies() {
        assert_eq!(portable::<u8>(INPUT), json!({"type": "integer", "minimum": 0, "maximum": 255}));
    }

    #[test]
    fn null_is_an_alternative_in_output_and_is_not_offered_in_input() {
        let expected = json!({"anyOf": [{"type": "string"}, {"type": "null"}]});
        assert_eq!(portable::<Option<String>>(Direction::Output), expected);
        assert_eq!(portable::<Option<String>>(INPUT), json!({"type": "string"}));
    }

    #[test]
    fn a_type_that_holds_itself_is_a_plain_object_where_it_recurs() {
        #[derive(JsonSchema)]
        struct Tree {
            _children: Vec<Tree>,
        }
        let children = &portable::<Tree>(INPUT)["properties"]["_children"];
        assert_eq!(children, &json!({"type": "array", "items": {"type": "object"}}));
    }
}
