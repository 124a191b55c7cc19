//! Making invalid calls from a tool's own schema.

use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::sample;
use super::schema::{Schema, join};
use super::wording::{self, Statement};

const MAX_PROBES_PER_TOOL: usize = 60;
const MAX_DEPTH: usize = 4;

/// One invalid call.
pub struct Probe {
    pub arguments: JsonObject,
    pub faults: Vec<Fault>,
    /// Whether the other arguments are believed valid. If not, a server may fairly blame those.
    pub rest_is_valid: bool,
}

#[derive(Clone)]
pub struct Fault {
    /// Where the fault is, as in `edits[].old`.
    pub path: String,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Missing,
    WrongType(&'static Statement),
    /// Holds the keyword that is broken, and its value.
    OutOfBounds(&'static str, Value),
    /// Out of bounds as the `0` or `[]` of an optional, which models send for "left out".
    Zero(&'static str, Value),
    NotAChoice(Vec<Value>),
    Misspelt,
}

impl Fault {
    /// The innermost field name in the path.
    pub fn field(&self) -> &str {
        let field = self.path.rsplit('.').next().unwrap_or_default();
        field.trim_end_matches("[]")
    }
}

/// A value with one fault in it.
struct Spoilt {
    value: Value,
    fault: Fault,
    rest_is_valid: bool,
}

/// A tool without parameters gets no probe: any call to it would simply run it.
pub fn for_tool(tool: &Value) -> Vec<Probe> {
    let input = Schema::of_input(tool);
    let single = spoil_fields(input, "", 0).into_iter().filter_map(|spoilt| {
        let Value::Object(arguments) = spoilt.value else {
            return None;
        };
        Some(Probe { arguments, faults: vec![spoilt.fault], rest_is_valid: spoilt.rest_is_valid })
    });
    two_faults(input).into_iter().chain(single).take(MAX_PROBES_PER_TOOL).collect()
}

fn two_faults(input: Schema<'_>) -> Option<Probe> {
    let (mut arguments, rest_is_valid) = sample::required_fields(input, 0);
    let mut faults = Vec::new();
    let spoilable =
        input.properties().filter_map(|(name, schema)| Some((name, wrong_type(schema)?)));
    for (name, (value, kind)) in spoilable.take(2) {
        arguments.insert(name.to_owned(), value);
        faults.push(Fault { path: name.to_owned(), kind });
    }
    (faults.len() == 2).then_some(Probe { arguments, faults, rest_is_valid })
}

fn spoil_fields(object: Schema<'_>, path: &str, depth: usize) -> Vec<Spoilt> {
    let (valid, whole) = sample::required_fields(object, depth);
    let with = |name: &str, value: Option<Value>, fault, rest_is_valid| {
        let mut fields = valid.clone();
        fields.remove(name);
        fields.extend(value.map(|value| (name.to_owned(), value)));
        Spoilt { value: fields.into(), fault, rest_is_valid: whole && rest_is_valid }
    };

    let mut spoilt = Vec::new();
    // A schema that invites more keys has no misspelt ones.
    let open = object.has("additionalProperties") && object.get("additionalProperties") != false;
    if let Some((name, _)) = object.properties().next().filter(|_| depth == 0 && !open) {
        let name = format!("{name}_typo");
        let fault = Fault { path: name.clone(), kind: Kind::Misspelt };
        spoilt.push(with(&name, Some(json!(1)), fault, true));
    }
    for (name, schema) in object.properties() {
        let path = join(path, name);
        if object.requires(name) && !schema.has("default") {
            spoilt.push(with(name, None, Fault { path: path.clone(), kind: Kind::Missing }, true));
        }
        for mut inner in spoil(schema, &path, depth + 1) {
            if let Kind::OutOfBounds(keyword, bound) = &inner.fault.kind
                && !object.requires(name)
                && (inner.value == 0 || inner.value == json!([]))
            {
                inner.fault.kind = Kind::Zero(keyword, bound.clone());
            }
            spoilt.push(with(name, Some(inner.value), inner.fault, inner.rest_is_valid));
        }
        if spoilt.len() >= MAX_PROBES_PER_TOOL {
            break;
        }
    }
    spoilt
}

fn spoil(schema: Schema<'_>, path: &str, depth: usize) -> Vec<Spoilt> {
    if depth > MAX_DEPTH {
        return Vec::new();
    }
    let own = wrong_type(schema).into_iter().chain(not_a_choice(schema));
    let own = own.chain(out_of_bounds(schema, depth)).map(|(value, kind)| Spoilt {
        value,
        fault: Fault { path: path.to_owned(), kind },
        rest_is_valid: true,
    });
    let mut spoilt: Vec<_> = own.collect();
    spoilt.extend(spoil_fields(schema, path, depth));
    if let Some(item) = schema.child("items") {
        let count = sample::length(schema, "minItems").unwrap_or(0).max(1);
        for inner in spoil(item, &format!("{path}[]"), depth + 1) {
            spoilt.push(Spoilt { value: vec![inner.value; count].into(), ..inner });
        }
    }
    spoilt
}

/// A value that no lenient server could convert, as it might 123 to "123".
fn wrong_type(schema: Schema<'_>) -> Option<(Value, Kind)> {
    let (value, expected) = match schema.types()[..] {
        ["string"] => (json!({"wrong": 1}), &wording::TEXT),
        ["integer" | "number"] => (json!("many"), &wording::NUMBER),
        ["boolean"] => (json!("perhaps"), &wording::BOOLEAN),
        ["array"] if may_be_boolean(schema.child("items")) => (json!("no list"), &wording::LIST),
        ["array"] => (json!(true), &wording::LIST),
        ["object"] => (json!(true), &wording::OBJECT),
        _ => return None,
    };
    schema.choices().is_empty().then_some((value, Kind::WrongType(expected)))
}

/// One item is a value that a lenient server could convert to a list.
fn may_be_boolean(schema: Option<Schema<'_>>) -> bool {
    schema.is_none_or(|schema| schema.types().is_empty() || schema.types().contains(&"boolean"))
}

fn not_a_choice(schema: Schema<'_>) -> Option<(Value, Kind)> {
    let choices: Vec<Value> = schema.choices().into_iter().cloned().collect();
    let value = match choices.first()? {
        Value::String(_) => json!("none-of-these"),
        Value::Number(_) => json!(987_654_321),
        _ => return None,
    };
    (!choices.contains(&value)).then_some((value, Kind::NotAChoice(choices)))
}

fn out_of_bounds(schema: Schema<'_>, depth: usize) -> Vec<(Value, Kind)> {
    if !schema.choices().is_empty() {
        return Vec::new();
    }
    let number = |keyword, step: f64| Some(sample::number(schema.bound(keyword)? + step));
    let length = |keyword, step| sample::length(schema, keyword)?.checked_add_signed(step);
    let list = |count| Some(vec![sample::value(schema.child("items")?, depth + 1)?; count].into());
    // Below a minimum of zero is a matter of type to many parsers, so that is not tried.
    let has_minimum = schema.bound("minimum") != Some(0.0);
    [
        ("minimum", number("minimum", -1.0).filter(|_| has_minimum)),
        ("maximum", number("maximum", 1.0)),
        ("exclusiveMinimum", number("exclusiveMinimum", 0.0)),
        ("exclusiveMaximum", number("exclusiveMaximum", 0.0)),
        // Empty text is a common way to leave a value out, so that is not tried either.
        ("minLength", length("minLength", -1).filter(|&chars| chars > 0).map(sample::text)),
        ("maxLength", length("maxLength", 1).map(sample::text)),
        ("minItems", length("minItems", -1).and_then(list)),
        ("maxItems", length("maxItems", 1).and_then(list)),
    ]
    .into_iter()
    .filter_map(|(keyword, value)| {
        Some((value?, Kind::OutOfBounds(keyword, sample::number(schema.bound(keyword)?))))
    })
    .collect()
}
