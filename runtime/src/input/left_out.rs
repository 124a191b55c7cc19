//! What models send for an optional field when they mean to leave it out.

use serde_json::Value;

use super::names::respelt;
use super::note::Problem;
use crate::contract::wording::Unit;
use crate::contract::{Bounds, Choices, Derived, Field, Layout, OpaqueKind, Shape, Tagging};

/// Empty text, and nothing as JSON and Python write it.
pub(super) const WORDS_FOR_NOTHING: [&str; 3] = ["", "null", "None"];

/// A quick test that spares every other value the exact ones.
#[inline]
pub(super) fn may_mean_nothing(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(_) => false,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => WORDS_FOR_NOTHING.contains(&text.as_str()),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
    }
}

/// Whether `text`, one of the [`WORDS_FOR_NOTHING`], can be no value of the shape.
pub(super) fn is_nothing(text: &str, shape: &Shape, bounds: &Bounds) -> bool {
    !may_take(text, shape, bounds, 8)
}

/// An untagged enum can hold itself, so only `levels` ends this.
fn may_take(text: &str, shape: &Shape, bounds: &Bounds, levels: usize) -> bool {
    match shape.on_wire(bounds).0 {
        Shape::Text => true,
        Shape::Opaque { schema, .. } => match OpaqueKind::of(*schema) {
            OpaqueKind::Choices(Choices { names, .. }) => {
                respelt(text, names.iter().map(String::as_str)).is_some()
            }
            // Its decoder can tell.
            OpaqueKind::Format(_) | OpaqueKind::Other => true,
        },
        Shape::Derived(Derived {
            layout: Layout::Enum { tagging: Tagging::Untagged, .. },
            variants,
            ..
        }) => {
            let mut inner = variants().iter().filter_map(|variant| variant.newtype_field());
            levels == 0
                || inner.any(|field| may_take(text, &field.shape, &field.bounds, levels - 1))
        }
        Shape::Derived(Derived { unit_names, variants, .. }) => {
            respelt(text, unit_names.iter().copied()).is_some()
                || variants().iter().any(|variant| variant.aliases.contains(&text))
        }
        _ => false,
    }
}

/// What is wrong with the zero value of a field whose bounds exclude it.
pub(super) fn zero_problem(field: &Field) -> Problem {
    let (shape, bounds) = field.shape.on_wire(&field.bounds);
    if let Some(pattern) = bounds.pattern.filter(|_| bounds.contains_count(0)) {
        return Problem::Pattern { pattern: pattern().source, got: "\"\"".into() };
    }
    let unit = match shape {
        Shape::Text => Unit::Characters,
        Shape::List { .. } => Unit::Items,
        Shape::Map { .. } => Unit::Entries,
        _ => Unit::Value,
    };
    Problem::Range { bounds: Box::new(*bounds), unit, got: "0".into() }
}
