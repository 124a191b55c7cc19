//! Making the valid arguments that surround a probe's one fault.

use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::schema::{MAX_DEPTH, Schema};

/// Texts and lists are never made longer than this.
pub const MAX_LEN: usize = 10_000;

/// A server that ignores a fault runs the tool on the rest. Under the reserved `.invalid` domain,
/// this names nothing, whether it is taken as a host or as a file.
const TEXT: &str = "audit.invalid";

/// The least that `schema` accepts, or `None` if that cannot be worked out.
pub fn value(schema: Schema<'_>, depth: usize) -> Option<Value> {
    if depth > MAX_DEPTH {
        return None;
    }
    if let Some(&choice) = schema.choices().first() {
        return Some(choice.clone());
    }
    if let Some(&alternative) = schema.alternatives().first() {
        return value(alternative, depth + 1);
    }
    match *schema.types().first()? {
        "boolean" => Some(json!(false)),
        "integer" | "number" => Some(number(least(schema)?)),
        "string" if schema.has("pattern") || schema.has("format") => None,
        "string" => {
            let min = length(schema, "minLength").unwrap_or(0);
            let max = length(schema, "maxLength").unwrap_or(MAX_LEN);
            Some(text(TEXT.len().max(min).min(max)))
        }
        "array" => match length(schema, "minItems").unwrap_or(0) {
            0 => Some(json!([])),
            count => Some(vec![value(schema.child("items")?, depth + 1)?; count].into()),
        },
        "object" => {
            let (fields, whole) = required_fields(schema, depth);
            whole.then(|| fields.into())
        }
        _ => None,
    }
}

/// The required fields that can be made, and whether those are all of them.
pub fn required_fields(object: Schema<'_>, depth: usize) -> (JsonObject, bool) {
    let required: Vec<_> = object.properties().filter(|(name, _)| object.requires(name)).collect();
    let made = |&(name, schema): &(&str, _)| Some((name.to_owned(), value(schema, depth + 1)?));
    let fields: JsonObject = required.iter().filter_map(made).collect();
    let whole = fields.len() == required.len();
    (fields, whole)
}

fn least(schema: Schema<'_>) -> Option<f64> {
    let above = schema.bound("exclusiveMinimum").map(|bound| bound.floor() + 1.0);
    let below = schema.bound("exclusiveMaximum").map(|bound| bound.ceil() - 1.0);
    let min = schema.bound("minimum").or(above).unwrap_or(f64::MIN);
    let max = schema.bound("maximum").or(below).unwrap_or(f64::MAX);
    (min <= max && !schema.has("multipleOf")).then(|| 1_f64.clamp(min, max))
}

pub fn length(schema: Schema<'_>, keyword: &str) -> Option<usize> {
    let length = usize::try_from(schema.get(keyword).as_u64()?).ok()?;
    (length < MAX_LEN).then_some(length)
}

pub fn text(chars: usize) -> Value {
    let padding = "a".repeat(chars.saturating_sub(TEXT.len()));
    json!(padding + &TEXT[TEXT.len().saturating_sub(chars)..])
}

/// A whole number is written without a fraction, which some parsers refuse for an integer.
pub fn number(number: f64) -> Value {
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}
