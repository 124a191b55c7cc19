//! What is said about arguments that break their bounds, or were repaired.

use super::check::{Problem, Repair};
use crate::contract::text::{one_line, sentence};
use crate::contract::wording::{Unit, expected_type, limits, range};
use crate::contract::{Bounds, Code, Derived, Failure, Fault, Form, Layout, Shape, Variant};

pub(super) const LIMIT: &str = "Most items to return.";
pub(super) const ITEM_OFFSET: &str = "Items to skip: the next_offset of the last reply.";
pub(super) const BYTE_OFFSET: &str = "Bytes to skip: the next_offset of the last reply.";
pub(super) const CURSOR: &str = "The next_cursor of the last reply.";

/// The longest list of names, in bytes.
const MAX_NAMES: usize = 400;

/// `of_key` is set if the problem is with the key of a map's entry, and not its value.
pub(super) fn fault(path: &str, problem: &Problem, of_key: bool) -> Fault {
    let path = one_line(path, 200);
    let (code, what, fix) = explain(&path, problem);
    if path.is_empty() {
        return Fault { code, field: None, message: format!("the arguments {what}"), fix };
    }
    let subject = if of_key { "the key of field" } else { "field" };
    let message = format!("{subject} '{path}' {what}");
    Fault { code, field: Some(path.into_owned()), message, fix }
}

/// The code of a problem, what is wrong, and the fix.
fn explain(path: &str, problem: &Problem) -> (Code, String, String) {
    use Code::{ParamInvalid, ParamMissing, ParamOutOfRange, ParamTypeMismatch, ParamUnknown};
    match problem {
        Problem::Missing(field) => (
            ParamMissing,
            "is required".into(),
            format!("Retry with '{path}' set to {}.", wanted(&field.shape, &field.bounds)),
        ),
        Problem::MissingTag(allowed) => (
            ParamMissing,
            "is required".into(),
            format!("Retry with '{path}' set to one of: {}.", names(allowed)),
        ),
        Problem::Type { got, .. } if path.is_empty() => (
            ParamTypeMismatch,
            format!("are no JSON object, but {got}"),
            "Retry with an object that has a member for each parameter.".into(),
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

pub(super) fn repair(path: &str, repair: &Repair) -> String {
    let path = one_line(path, 80);
    sentence(&match repair {
        Repair::Unquoted(_) if path.is_empty() => {
            "The arguments were text, read as an object".into()
        }
        Repair::Unquoted(kind) => format!("'{path}' was text, read as {}", with_article(kind)),
        Repair::LeftOut => format!("'{path}' was empty, read as left out"),
        Repair::Respelt(value) => format!("'{path}' was read as '{value}'"),
        Repair::Renamed(name) => format!("The key '{path}' was read as '{name}'"),
        Repair::Unwrapped => format!("The wrapper '{path}' was removed"),
    })
}

pub(super) fn foreign_cursor() -> Failure {
    Failure::invalid(
        "cursor",
        "it belongs to a call with other arguments",
        "Retry with the arguments of that call, or without a cursor.",
    )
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
