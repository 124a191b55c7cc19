//! Bounds in words, and what is said about arguments that break them or were repaired.

use super::{one_line, sentence};
use crate::failure::{Code, Fault};
use crate::input::{Bounds, Derived, Form, Layout, Number, Problem, Repair, Shape, Unit, Variant};

const MAX_NAMES: usize = 400;

pub(crate) fn fault(path: String, problem: &Problem, of_key: bool) -> Fault {
    let path = one_line(&path, 200);
    let (code, what, fix) = explain(&path, problem);
    let message = match (&path, of_key) {
        (path, _) if path.is_empty() => format!("the arguments {what}"),
        (path, false) => format!("field '{path}' {what}"),
        (path, true) => format!("the key of field '{path}' {what}"),
    };
    let field = Some(path.into_owned()).filter(|path| !path.is_empty());
    Fault { code, field, message, fix }
}

fn explain(path: &str, problem: &Problem) -> (Code, String, String) {
    use Code::{ParamInvalid, ParamMissing, ParamOutOfRange, ParamTypeMismatch, ParamUnknown};
    match problem {
        Problem::Missing(missing) => (
            ParamMissing,
            "is required".into(),
            format!("Retry with '{path}' set to {}.", wanted(&missing.0, &missing.1)),
        ),
        Problem::MissingTag(allowed) => (
            ParamMissing,
            "is required".into(),
            format!("Retry with '{path}' set to one of: {}.", names(allowed)),
        ),
        Problem::Type { expected, got } => (
            ParamTypeMismatch,
            format!("expected {expected}, got {got}"),
            format!("Retry with {} value.", with_article(expected)),
        ),
        Problem::Range { bounds, unit, got } => {
            let range = range(bounds, *unit);
            let fix = match unit {
                Unit::Value => format!("Retry with a value from {range}."),
                _ => format!("Retry with {range}."),
            };
            (ParamOutOfRange, format!("expected {range}, got {got}"), fix)
        }
        Problem::Unknown { nearest, known } => {
            let fix = match nearest {
                Some(name) => format!("Retry with '{name}' instead."),
                None if known.is_empty() => "Retry without it.".into(),
                None => format!("Retry with only these: {}.", names(known)),
            };
            (ParamUnknown, "does not exist".into(), fix)
        }
        Problem::Twice(name) => {
            (ParamUnknown, format!("repeats '{name}'"), format!("Retry with '{name}' alone."))
        }
        Problem::Choice { allowed, got } => (
            ParamInvalid,
            format!("does not allow {got}"),
            format!("Retry with one of: {}.", names(allowed)),
        ),
        Problem::Forms { variants, got } => (
            ParamInvalid,
            format!("does not allow {got}"),
            format!("Retry with one of: {}.", forms(variants)),
        ),
        Problem::Pattern { pattern, got } => (
            ParamInvalid,
            format!("expected text matching {pattern}, got {got}"),
            "Retry with text that matches.".into(),
        ),
        Problem::Repeated => {
            (ParamInvalid, "repeats an earlier item".into(), "Retry with each item once.".into())
        }
        Problem::Inexact => (
            ParamInvalid,
            "is too large to be exact with a decimal point or an exponent".into(),
            "Retry with all of its digits and nothing else.".into(),
        ),
        Problem::Refused(reason) => (
            ParamInvalid,
            format!("was refused: {}", one_line(reason, 200)),
            "Retry with a value that fits its schema.".into(),
        ),
        Problem::BadCursor => (
            ParamInvalid,
            "is not a cursor that this tool gave".into(),
            "Retry with the exact next_cursor of the last reply, or without a cursor.".into(),
        ),
        Problem::TooLarge(bytes) => (
            ParamOutOfRange,
            format!("went past this server's limit of {bytes} bytes"),
            "Retry with less data, in several calls if need be.".into(),
        ),
        Problem::TooDeep(levels) => (
            ParamOutOfRange,
            format!("went past this server's limit of {levels} levels of nesting"),
            "Retry with flatter data.".into(),
        ),
    }
}

pub(crate) fn repair(path: &str, repair: &Repair) -> String {
    let path = one_line(path, 80);
    sentence(&match repair {
        Repair::Unquoted(kind) => format!("'{path}' was text, read as {}", with_article(kind)),
        Repair::LeftOut => format!("'{path}' was empty, read as left out"),
        Repair::Respelt(value) => format!("'{path}' was read as '{value}'"),
        Repair::Renamed(name) => format!("The key '{path}' was read as '{name}'"),
        Repair::Unwrapped => format!("The wrapper '{path}' was removed"),
    })
}

pub(crate) fn and_more(count: usize) -> String {
    format!("and {count} more")
}

pub(crate) fn offset_moved(to: u64) -> String {
    format!("The offset was inside a character, so the text starts at {to}.")
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'i', 'o']) { "an" } else { "a" })
}

fn names(names: &[&str]) -> String {
    one_line(&names.join(", "), MAX_NAMES).into_owned()
}

fn forms(variants: &[Variant]) -> String {
    let forms = variants.iter().map(|Variant { name, form, .. }| match form {
        Form::Unit => format!("\"{name}\""),
        Form::Newtype | Form::Struct => format!("{{\"{name}\": ...}}"),
    });
    one_line(&forms.collect::<Vec<_>>().join(", "), MAX_NAMES).into_owned()
}

/// The JSON type of a shape.
pub(crate) fn expected_type(shape: &Shape, bounds: &Bounds) -> &'static str {
    match shape.on_wire(bounds).0 {
        Shape::Bool => "boolean",
        Shape::Integer { .. } => "integer",
        Shape::Float { .. } => "number",
        Shape::Text
        | Shape::Derived(Derived { layout: Layout::Enum { tag: None, has_data: false }, .. }) => {
            "string"
        }
        Shape::List { .. } => "array",
        Shape::Map { .. } | Shape::Derived(_) => "object",
        _ => "non-null",
    }
}

/// `a string (1 to 200 characters)`.
fn wanted(shape: &Shape, bounds: &Bounds) -> String {
    let kind = with_article(expected_type(shape, bounds));
    match (shape.on_wire(bounds).0, limits(shape, bounds)) {
        (Shape::Derived(Derived { layout: Layout::Enum { tag: None, .. }, variants, .. }), _) => {
            format!("one of: {}", forms(variants()))
        }
        (Shape::Derived(Derived { layout: Layout::Struct, variants, .. }), _) => {
            let required = variants()[0].fields.iter().filter(|field| field.is_required());
            match required.map(|field| field.name).collect::<Vec<_>>() {
                fields if fields.is_empty() => kind,
                fields => format!("{kind} with {}", names(&fields)),
            }
        }
        (Shape::Opaque { .. }, _) => "a value that fits its schema".into(),
        (_, Some(limits)) => format!("{kind} ({limits})"),
        (_, None) => kind,
    }
}

/// `0 to 5 items, each 1 to 20 characters`.
pub(crate) fn limits(shape: &Shape, bounds: &Bounds) -> Option<String> {
    limits_within(shape, bounds, 8)
}

/// A newtype can hold a list of itself, so only `levels` ends this.
fn limits_within(shape: &Shape, bounds: &Bounds, levels: usize) -> Option<String> {
    let (shape, bounds) = shape.on_wire(bounds);
    let inner = |word, shape, bounds| {
        let limits = limits_within(shape, bounds, levels.checked_sub(1)?)?;
        Some(format!("{word} {limits}"))
    };
    let parts = match shape {
        Shape::Integer { .. } | Shape::Float { .. } => {
            [Some(range(bounds, Unit::Value)), None, None]
        }
        Shape::Text => {
            let pattern = bounds.pattern.map(|pattern| format!("matching {}", pattern().source));
            [Some(range(bounds, Unit::Characters)), pattern, None]
        }
        Shape::List { item, unique } => [
            Some(range(bounds, Unit::Items)),
            unique.then(|| "no repeats".into()),
            inner("each", item, bounds.each()),
        ],
        Shape::Map { key, value } => [
            Some(range(bounds, Unit::Entries)),
            inner("keys", key, bounds.keys()),
            inner("values", value, bounds.each()),
        ],
        Shape::Opaque { .. } => [Some(range(bounds, Unit::Bytes)), None, None],
        _ => return None,
    };
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn range(bounds: &Bounds, unit: Unit) -> String {
    let [min, max] =
        [bounds.min, bounds.max].map(|limit| limit.unwrap_or(Number::Int(0)).to_json());
    match unit {
        Unit::Value => format!("{min} to {max}"),
        Unit::Characters => format!("{min} to {max} characters"),
        Unit::Items => format!("{min} to {max} items"),
        Unit::Entries => format!("{min} to {max} entries"),
        Unit::Bytes => format!("at most {max} bytes as JSON"),
    }
}
