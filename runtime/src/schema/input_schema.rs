//! The input schema, in the subset of JSON Schema that every model provider takes.
//! A limit that the subset cannot hold is stated in the parameter's description instead.

use std::mem;

use serde_json::{Value, json};

use super::object::Object;
use super::portable::{self, Direction};
use super::{BoundKeywords, Schema, description, object};
use crate::contract::{
    Bounds, Derived, Field, Form, Layout, Number, OpaqueKind, Presence, Shape, Tagging, Variant,
    wording,
};

/// The largest bound in a schema. A parser that reads numbers as doubles would change a larger one.
const MAX_BOUND: i128 = 1 << 53;

/// The largest length in a schema. Grammar-based decoders unroll a length, and choke on a larger one.
const MAX_LENGTH: i128 = 2_000;

pub(super) fn input_schema(parameters: &[Field], keywords: BoundKeywords) -> Schema {
    let mut writer = Writer { keywords, open_types: Vec::new(), depth: 0, needs_words: false };
    let forms = writer.fields(parameters);
    writer.one_of(forms)
}

struct Writer {
    keywords: BoundKeywords,
    /// The derived types that are being written, to see one recur.
    open_types: Vec<&'static str>,
    /// How many members the schema at hand is inside.
    depth: usize,
    /// Whether the value at hand has a limit that no keyword has stated.
    needs_words: bool,
}

impl Writer {
    /// The forms of an object with these fields. At the root there is always one.
    fn fields(&mut self, fields: &[Field]) -> Vec<Object> {
        let mut forms = vec![Object::default()];
        for field in fields.iter().filter(|field| !field.shape.is_injected()) {
            let additions = match field.flattened {
                None => vec![Object::with(field.name, self.field(field), field.is_required())],
                Some(_) if self.depth == 0 => vec![Object::union(self.flattened(field))],
                Some(_) => self.flattened(field),
            };
            forms = Object::product(forms, &additions);
        }
        forms
    }

    fn flattened(&mut self, field: &Field) -> Vec<Object> {
        let Shape::Derived(derived) = field.shape.without_option() else {
            // No keyword can count or bound the members that are not properties.
            let mut values = self.member(field.shape.item(), field.bounds.each());
            describe(&mut values, field.doc, wording::limits(&field.shape, &field.bounds));
            return vec![Object { others: Some(values), ..Object::default() }];
        };
        let variants = (derived.variants)();
        let mut forms = match derived.layout {
            Layout::Enum { tagging, .. } => self.variants(variants, tagging),
            Layout::Struct | Layout::Newtype => self.fields(variants[0].fields),
        };
        if field.shape.is_optional() && field.needs_a_member() {
            forms.push(Object::default());
        }
        forms
    }

    /// The forms of those variants that are objects.
    fn variants(&mut self, variants: &[Variant], tagging: Tagging) -> Vec<Object> {
        let mut all = Vec::new();
        for variant in variants {
            let tagged = |tag| {
                Object::with(tag, object(json!({"type": "string", "enum": [variant.name]})), true)
            };
            let mut forms = match (tagging, variant.form) {
                (Tagging::External, Form::Unit) => continue,
                (Tagging::External, _) => {
                    all.push(Object::with(variant.name, self.content(variant, variant.doc), true));
                    continue;
                }
                (Tagging::Adjacent { tag, .. }, Form::Unit) => vec![tagged(tag)],
                (Tagging::Adjacent { tag, content }, _) => {
                    let content = Object::with(content, self.content(variant, ""), true);
                    Object::product(vec![tagged(tag)], &[content])
                }
                (Tagging::Internal { tag }, _) => {
                    let mut forms = Object::product(self.fields(variant.fields), &[tagged(tag)]);
                    forms.iter_mut().for_each(|form| form.required.rotate_right(1));
                    forms
                }
                (Tagging::Untagged, _) => self.fields(variant.fields),
            };
            for form in &mut forms {
                form.doc = format!("{} {}", description::doc(variant.doc), form.doc).trim().into();
            }
            all.append(&mut forms);
        }
        all
    }

    fn one_of(&self, forms: Vec<Object>) -> Schema {
        any_of(forms.into_iter().map(|form| self.close(form)))
    }

    fn close(&self, form: Object) -> Schema {
        let mut schema = object(json!({"type": "object", "properties": form.properties}));
        if !form.required.is_empty() {
            schema.insert("required".into(), form.required.into());
        }
        let others = form.others.map_or(false.into(), Value::from);
        self.keyword(&mut schema, "additionalProperties", Some(others));
        let dependent = (!form.dependent.is_empty()).then(|| form.dependent.into());
        self.keyword(&mut schema, "dependentRequired", dependent);
        describe(&mut schema, &form.doc, None);
        schema
    }

    fn field(&mut self, field: &Field) -> Schema {
        let (mut schema, limits) =
            self.one_level_down(|writer| writer.shape_and_words(&field.shape, &field.bounds));
        if field.shape.presence() != Presence::Nullable
            && !field.is_required()
            && let Some(Value::Array(alternatives)) = schema.get_mut("anyOf")
        {
            // For such a field, `null` is no value but a way to leave it out.
            alternatives.retain(|alternative| alternative["type"] != "null");
        }
        let description = description::field_description(field, limits, self.keywords);
        schema.insert("description".into(), description.into());
        if !field.secret {
            self.keyword(&mut schema, "default", field.shown_default());
        }
        schema
    }

    /// The schema of a value, and its limits in words unless the keywords state all of them.
    fn shape_and_words(&mut self, shape: &Shape, bounds: &Bounds) -> (Schema, Option<String>) {
        let of_outer = mem::replace(&mut self.needs_words, self.keywords == BoundKeywords::LeftOut);
        let schema = self.shape(shape, bounds);
        let needs_words = mem::replace(&mut self.needs_words, of_outer);
        let words = match shape.on_wire(bounds) {
            _ if !needs_words => None,
            (Shape::List { item, .. }, bounds) if schema.contains_key("maxItems") => {
                wording::limits(item, bounds.each()).map(|limits| format!("each {limits}"))
            }
            _ => wording::limits(shape, bounds),
        };
        (schema, words)
    }

    fn member(&mut self, shape: &Shape, bounds: &Bounds) -> Schema {
        self.one_level_down(|writer| writer.shape(shape, bounds))
    }

    fn one_level_down<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }

    fn shape(&mut self, shape: &Shape, bounds: &Bounds) -> Schema {
        let schema = self.non_null(shape.without_option(), bounds);
        if shape.presence() == Presence::Nullable {
            return any_of([schema, object(json!({"type": "null"}))].into_iter());
        }
        schema
    }

    fn non_null(&mut self, shape: &Shape, bounds: &Bounds) -> Schema {
        let typed = |name| object(json!({"type": name}));
        let mut schema;
        match shape {
            Shape::Derived(derived) => return self.derived(derived, bounds),
            Shape::Opaque { schema: schema_of, .. } => {
                schema = portable::schema(*schema_of, Direction::Input(self.keywords));
                self.needs_words = true;
                // The words leave the size to the format. Where that is no keyword, this stands in.
                if !schema.contains_key("format")
                    && let OpaqueKind::Format(_) = OpaqueKind::of(*schema_of)
                {
                    self.lengths(&mut schema, ["minLength", "maxLength"], bounds);
                }
            }
            Shape::Integer { .. } | Shape::Float { .. } => {
                schema = typed(wording::expected_type(shape, bounds));
                for (keyword, limit) in [("minimum", bounds.min), ("maximum", bounds.max)] {
                    self.limit(&mut schema, keyword, limit, |limit| {
                        let fits = match limit {
                            Number::Int(int) => int.abs() <= MAX_BOUND,
                            Number::Float(float) => float.abs() <= MAX_BOUND as f64,
                        };
                        let is_nominal = keyword == "maximum" && bounds.is_any_offset();
                        (fits && !is_nominal).then(|| limit.to_json())
                    });
                }
            }
            Shape::Text => {
                schema = typed("string");
                self.needs_words |= bounds.format.is_some();
                self.lengths(&mut schema, ["minLength", "maxLength"], bounds);
                self.limit(&mut schema, "pattern", bounds.pattern, |pattern| {
                    Some(super::pattern::to_ecma(pattern().source)?.into())
                });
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
            _ => schema = typed("boolean"),
        }
        schema
    }

    fn map(&mut self, key: &Shape, value: &Shape, bounds: &Bounds) -> Schema {
        let mut schema = object(json!({"type": "object", "properties": {}}));
        let names = match key.on_wire(bounds.keys()).0 {
            Shape::Integer { .. } => {
                self.needs_words = true;
                Some(json!({"type": "string", "pattern": "^(0|-?[1-9][0-9]*)$"}))
            }
            Shape::Opaque { .. } => {
                self.needs_words = true;
                None
            }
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
            self.needs_words = true;
            return recurrence(derived, bounds);
        }
        self.open_types.push(name);
        let schema = match derived.layout {
            Layout::Struct => self.object(variants[0].fields),
            Layout::Newtype => {
                self.shape(&variants[0].fields[0].shape, &variants[0].fields[0].bounds)
            }
            Layout::Enum { tagging: Tagging::Untagged, .. } => {
                any_of(variants.iter().map(|variant| self.content(variant, variant.doc)))
            }
            Layout::Enum { tagging, .. } => {
                let names = derived.unit_names;
                let units = (matches!(tagging, Tagging::External) && !names.is_empty())
                    .then(|| object(json!({"type": "string", "enum": names})));
                let objects = self.variants(variants, tagging);
                any_of(units.into_iter().chain(objects.into_iter().map(|form| self.close(form))))
            }
        };
        self.open_types.pop();
        schema
    }

    fn object(&mut self, fields: &[Field]) -> Schema {
        let forms = self.fields(fields);
        self.one_of(forms)
    }

    /// What a variant holds, where that is a value of its own.
    fn content(&mut self, variant: &Variant, doc: &str) -> Schema {
        let (mut content, limits) = self.one_level_down(|writer| match variant.newtype_field() {
            Some(inner) => writer.shape_and_words(&inner.shape, &inner.bounds),
            None if variant.form == Form::Unit => (object(json!({"type": "null"})), None),
            None => (writer.object(variant.fields), None),
        });
        describe(&mut content, doc, limits);
        content
    }

    fn lengths(&mut self, schema: &mut Schema, keywords: [&str; 2], bounds: &Bounds) {
        let least = bounds.min.filter(|min| !matches!(min, Number::Int(0)));
        for (keyword, limit) in keywords.into_iter().zip([least, bounds.max]) {
            self.limit(schema, keyword, limit, |limit| {
                matches!(limit, Number::Int(..=MAX_LENGTH)).then(|| limit.to_json())
            });
        }
    }

    /// States `limit` as a keyword, or leaves it to the words if `to_keyword` has no value for it.
    fn limit<T>(
        &mut self,
        schema: &mut Schema,
        keyword: &str,
        limit: Option<T>,
        to_keyword: impl FnOnce(T) -> Option<Value>,
    ) {
        let Some(limit) = limit else { return };
        let value = to_keyword(limit);
        self.needs_words |= value.is_none();
        self.keyword(schema, keyword, value);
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
            layout: Layout::Enum { tagging: Tagging::External, .. },
            unit_names: names @ [_, ..],
            ..
        }) => {
            json!({"anyOf": [{"type": "string", "enum": names}, {"type": "object"}]})
        }
        Shape::Derived(Derived {
            layout: Layout::Enum { tagging: Tagging::Untagged, .. }, ..
        }) => portable::any_json().into(),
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

/// An alternative that is itself no more than alternatives is taken apart.
fn any_of(alternatives: impl Iterator<Item = Schema>) -> Schema {
    let mut all = Vec::new();
    for alternative in alternatives {
        match alternative.get("anyOf") {
            Some(Value::Array(inner)) if alternative.len() == 1 => all.extend_from_slice(inner),
            _ => all.push(alternative.into()),
        }
    }
    match <[Value; 1]>::try_from(all) {
        Ok([only]) => object(only),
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
    fn bounds_are_said_once_and_an_injected_parameter_is_not_shown() {
        let query = json!({
            "type": "string",
            "minLength": 1,
            "maxLength": 200,
            "description": "Words.",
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
