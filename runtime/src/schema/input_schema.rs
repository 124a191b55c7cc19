//! The input schema, in the subset of JSON Schema that every model provider takes.
//! A limit that the subset cannot hold is stated in the parameter's description alone.

use serde_json::{Value, json};

use super::portable::{self, Direction};
use super::{BoundKeywords, Schema, description, object};
use crate::contract::{Bounds, Derived, Field, Form, Layout, Number, Shape, Variant, wording};

/// The largest bound in a schema. A parser that reads numbers as doubles would change a larger one.
const MAX_BOUND: i128 = 1 << 53;

/// The largest length in a schema. Grammar-based decoders unroll a length, and choke on a larger one.
const MAX_LENGTH: i128 = 2_000;

pub(super) fn input_schema(parameters: &[Field], keywords: BoundKeywords) -> Schema {
    Writer { keywords, open_types: Vec::new() }.fields(parameters)
}

struct Writer {
    keywords: BoundKeywords,
    /// The derived types that are being written, to see one recur.
    open_types: Vec<&'static str>,
}

impl Writer {
    fn fields(&mut self, fields: &[Field]) -> Schema {
        let visible = || fields.iter().filter(|field| !field.shape.is_injected());
        let properties: Schema =
            visible().map(|field| (field.name.into(), self.field(field).into())).collect();
        let required: Vec<_> =
            visible().filter(|field| field.is_required()).map(|field| field.name).collect();
        self.closed_object(properties, &required)
    }

    fn closed_object(&self, properties: Schema, required: &[&str]) -> Schema {
        let mut schema = object(json!({"type": "object", "properties": properties}));
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        self.keyword(&mut schema, "additionalProperties", Some(false.into()));
        schema
    }

    fn field(&mut self, field: &Field) -> Schema {
        let mut schema = self.shape(&field.shape, &field.bounds);
        schema.insert("description".into(), description::field_description(field).into());
        if !field.secret {
            let default = field.default.map(|default| default.to_json());
            self.keyword(&mut schema, "default", default.filter(|default| !default.is_null()));
        }
        schema
    }

    fn shape(&mut self, shape: &Shape, bounds: &Bounds) -> Schema {
        let typed = |name| object(json!({"type": name}));
        let mut schema;
        match shape {
            Shape::Optional(inner) => return self.shape(inner, bounds),
            Shape::Derived(derived) => return self.derived(derived, bounds),
            Shape::Opaque { schema, .. } => {
                return portable::schema(*schema, Direction::Input(self.keywords));
            }
            Shape::Integer { .. } | Shape::Float { .. } => {
                schema = typed(wording::expected_type(shape, bounds));
                for (keyword, limit) in [("minimum", bounds.min), ("maximum", bounds.max)] {
                    let limit = limit.filter(|limit| match limit {
                        Number::Int(int) => int.abs() <= MAX_BOUND,
                        Number::Float(float) => float.abs() <= MAX_BOUND as f64,
                    });
                    self.keyword(&mut schema, keyword, limit.map(Number::to_json));
                }
            }
            Shape::Text => {
                schema = typed("string");
                self.lengths(&mut schema, ["minLength", "maxLength"], bounds);
                self.keyword(
                    &mut schema,
                    "pattern",
                    bounds.pattern.map(|pattern| pattern().source.into()),
                );
            }
            Shape::List { item, unique } => {
                schema = typed("array");
                schema.insert("items".into(), self.shape(item, bounds.each()).into());
                self.lengths(&mut schema, ["minItems", "maxItems"], bounds);
                self.keyword(&mut schema, "uniqueItems", unique.then_some(true.into()));
            }
            Shape::Map { key, value } => {
                schema = self.map(key, value, bounds);
                self.lengths(&mut schema, ["minProperties", "maxProperties"], bounds);
            }
            Shape::Bool | Shape::Context | Shape::Window | Shape::Unknown => {
                schema = typed("boolean")
            }
        }
        schema
    }

    fn map(&mut self, key: &Shape, value: &Shape, bounds: &Bounds) -> Schema {
        let mut schema = object(json!({"type": "object", "properties": {}}));
        let names = match key.on_wire(bounds.keys()).0 {
            Shape::Integer { .. } => {
                Some(json!({"type": "string", "pattern": "^(0|-?[1-9][0-9]*)$"}))
            }
            Shape::Opaque { .. } => None,
            _ => Some(self.shape(key, bounds.keys()).into()),
        };
        let values = self.shape(value, bounds.each()).into();
        self.keyword(&mut schema, "propertyNames", names);
        self.keyword(&mut schema, "additionalProperties", Some(values));
        schema
    }

    fn derived(&mut self, derived: &Derived, bounds: &Bounds) -> Schema {
        let name = (derived.type_name)();
        let variants = (derived.variants)();
        if self.open_types.contains(&name) {
            return recurrence(derived, bounds);
        }
        self.open_types.push(name);
        let schema = match derived.layout {
            Layout::Struct | Layout::Newtype => self.content(&variants[0]),
            Layout::Enum { tag: Some(tag), .. } => {
                any_of(variants.iter().map(|variant| self.tagged(variant, tag)))
            }
            Layout::Enum { tag: None, .. } => {
                let names = derived.unit_names;
                let units =
                    (!names.is_empty()).then(|| object(json!({"type": "string", "enum": names})));
                let with_data = variants.iter().filter(|variant| variant.form != Form::Unit);
                any_of(units.into_iter().chain(with_data.map(|variant| self.keyed(variant))))
            }
        };
        self.open_types.pop();
        schema
    }

    fn content(&mut self, variant: &Variant) -> Schema {
        match variant.fields {
            [inner] if variant.form == Form::Newtype => self.shape(&inner.shape, &inner.bounds),
            fields => self.fields(fields),
        }
    }

    /// `{"name": content}`.
    fn keyed(&mut self, variant: &Variant) -> Schema {
        let mut content = self.content(variant);
        let limits = match variant.fields {
            [inner] if variant.form == Form::Newtype => {
                wording::limits(&inner.shape, &inner.bounds)
            }
            _ => None,
        };
        describe(&mut content, variant.doc, limits);
        self.closed_object(
            Schema::from_iter([(variant.name.into(), content.into())]),
            &[variant.name],
        )
    }

    /// `{"tag": "name", ..content}`.
    fn tagged(&mut self, variant: &Variant, tag: &str) -> Schema {
        let mut schema = self.content(variant);
        schema.entry("properties").or_insert(json!({}))[tag] =
            json!({"type": "string", "enum": [variant.name]});
        if let Value::Array(required) = schema.entry("required").or_insert(json!([])) {
            required.insert(0, tag.into());
        }
        describe(&mut schema, variant.doc, None);
        schema
    }

    fn lengths(&self, schema: &mut Schema, keywords: [&str; 2], bounds: &Bounds) {
        let least = bounds.min.filter(|min| !matches!(min, Number::Int(0)));
        for (keyword, limit) in keywords.into_iter().zip([least, bounds.max]) {
            let limit = limit.filter(|limit| matches!(limit, Number::Int(..=MAX_LENGTH)));
            self.keyword(schema, keyword, limit.map(Number::to_json));
        }
    }

    /// Adds a keyword that some providers refuse, unless those are left out.
    fn keyword(&self, schema: &mut Schema, keyword: &str, value: Option<Value>) {
        if self.keywords == BoundKeywords::Included
            && let Some(value) = value
        {
            schema.insert(keyword.into(), value);
        }
    }
}

/// Without `$ref`, a type that holds itself can only be named by its JSON type.
fn recurrence(derived: &Derived, bounds: &Bounds) -> Schema {
    let shape = Shape::Derived(*derived);
    object(match shape.on_wire(bounds).0 {
        Shape::List { .. } => json!({"type": "array", "items": {}}),
        Shape::Derived(Derived {
            layout: Layout::Enum { tag: None, .. },
            unit_names: names @ [_, ..],
            ..
        }) => {
            json!({"anyOf": [{"type": "string", "enum": names}, {"type": "object"}]})
        }
        _ => json!({"type": "object"}),
    })
}

fn describe(schema: &mut Schema, doc: &str, limits: Option<String>) {
    let limits = limits.map(|limits| format!("({limits})")).unwrap_or_default();
    let description = format!("{} {limits}", description::doc(doc));
    if !description.trim().is_empty() {
        schema.insert("description".into(), description.trim().into());
    }
}

fn any_of(alternatives: impl Iterator<Item = Schema>) -> Schema {
    match <[Schema; 1]>::try_from(alternatives.collect::<Vec<_>>()) {
        Ok([only]) => only,
        Err(several) => object(json!({"anyOf": several})),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(max_len: i128, keywords: BoundKeywords) -> Value {
        let parameters = [
            Field::new("context", "", Shape::Context, Bounds::NONE),
            Field::new("query", "Words.", Shape::Text, Bounds::between(1, max_len)),
        ];
        input_schema(&parameters, keywords).into()
    }

    #[test]
    fn bounds_are_keywords_and_words_and_an_injected_parameter_is_not_shown() {
        let query = json!({
            "type": "string",
            "minLength": 1,
            "maxLength": 200,
            "description": "Words. (1 to 200 characters)",
        });
        let expected = json!({
            "type": "object",
            "properties": {"query": query},
            "required": ["query"],
            "additionalProperties": false,
        });
        assert_eq!(text(200, BoundKeywords::Included), expected);
    }

    #[test]
    fn a_length_that_decoders_choke_on_is_only_in_words() {
        let expected = json!({"type": "string", "minLength": 1, "description": "Words. (1 to 2001 characters)"});
        assert_eq!(text(2_001, BoundKeywords::Included)["properties"]["query"], expected);
    }

    #[test]
    fn keywords_can_be_left_out() {
        let query = json!({"type": "string", "description": "Words. (1 to 200 characters)"});
        let expected =
            json!({"type": "object", "properties": {"query": query}, "required": ["query"]});
        assert_eq!(text(200, BoundKeywords::LeftOut), expected);
    }
}
