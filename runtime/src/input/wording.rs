//! What is said about arguments that break their bounds, or were repaired.

use super::check::Mode;
use super::note::{Found, Problem, Repair};
use super::weight::{KEY, LIST, OBJECT};
use crate::contract::text::{one_line, sentence};
use crate::contract::wording::{Unit, expected_type, like, limits, range};
use crate::contract::{
    Bounds, Choices, Code, Derived, Failure, Fault, Field, Form, Layout, OpaqueKind, Shape,
    Tagging, Variant,
};

pub(super) const LIMIT: &str = "Most items.";
pub(super) const ITEM_OFFSET: &str = "Items to skip: the last next_offset.";
pub(super) const BYTE_OFFSET: &str = "Bytes to skip: the last next_offset.";
pub(super) const CURSOR: &str = "The last next_cursor.";
pub(super) const PLAIN_OFFSET: &str = "Bytes to skip, to read on.";
pub(super) const PLAIN_CURSOR: &str = "From the last reply, to read on.";

/// The longest list of names, in bytes.
const MAX_NAMES: usize = 400;

pub(super) fn fault(path: &str, found: &Found, mode: Mode) -> Fault {
    let path = one_line(path, 200);
    let (code, what, mut fix) = explain(&path, &found.problem);
    if let Problem::NotSupplied = found.problem {
        return Fault { code, field: None, message: what, fix };
    }
    if path.is_empty() {
        let what = what.replacen("was refused", "were refused", 1);
        return Fault { code, field: None, message: format!("the arguments {what}"), fix };
    }
    if found.is_optional && !matches!(found.problem, Problem::BadCursor) {
        // Without a filter, a write may reach more than was meant.
        fix += if mode.is_read_only {
            " Or leave it out."
        } else {
            " If you did not mean to set it, leave it out."
        };
    }
    let subject = if found.of_key { "the key of field" } else { "field" };
    let message = format!("{subject} '{path}' {what}");
    Fault { code, field: Some(path.into_owned()), message, fix }
}

/// For a problem with the arguments as a whole.
pub(super) fn of_arguments(problem: Problem) -> Failure {
    let found = Found { problem, of_key: false, is_optional: false };
    let Fault { code, message, fix, .. } = fault("", &found, Mode::default());
    Failure::new(code, message, fix)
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
        Problem::NotSupplied => (
            Code::ExecDenied,
            "the request lacks something that this tool needs, such as HTTP headers or a sign-in"
                .into(),
            "Tell the user that the tool cannot be used over this connection.".into(),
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
        Problem::Type { expected, got, is_several } => {
            let for_each = if *is_several { " It takes one: make a call for each." } else { "" };
            let fix = format!("Retry with {} value.{for_each}", with_article(expected));
            (ParamTypeMismatch, format!("expected {expected}, got {got}"), fix)
        }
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
        Problem::Forms { variants, got } => {
            (ParamInvalid, no_form(path, got), format!("Retry with one of: {}.", forms(variants)))
        }
        Problem::Untagged { variants, got } => {
            (ParamInvalid, no_form(path, got), format!("Retry with {}.", contents(variants)))
        }
        Problem::TooManyReadings => (
            ParamOutOfRange,
            "could be read in too many ways to check".into(),
            "Retry with flatter data.".into(),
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
        Problem::Refused { kind, got, reason } => {
            let (what, fix) = refusal(kind, got, Some(&one_line(reason, 200)));
            (ParamInvalid, what, fix)
        }
        Problem::TooLongFor { kind, got } => {
            let (what, fix) = refusal(kind, got, None);
            (ParamOutOfRange, what, fix)
        }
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
        Problem::TooWide(values) => (
            ParamOutOfRange,
            format!(
                "went past this server's limit of {values} values (a key counts as {KEY}, a list \
                 as {LIST} and an object as {OBJECT})"
            ),
            "Retry with fewer items, in several calls if need be.".into(),
        ),
        Problem::TooCostly(values) => (
            ParamOutOfRange,
            format!(
                "would take more memory to check than this server's limit of {values} values allows"
            ),
            "Retry with less data, in several calls if need be.".into(),
        ),
        Problem::TooDeep(levels) => (
            ParamOutOfRange,
            format!("went past this server's limit of {levels} levels of nesting"),
            "Retry with flatter data.".into(),
        ),
    }
}

fn no_form(path: &str, got: &str) -> String {
    if path.is_empty() { "fit no single form".into() } else { format!("does not allow {got}") }
}

/// What is wrong with a value of a type that only serde knows, and the fix.
fn refusal(kind: &OpaqueKind, got: &str, reason: Option<&str>) -> (String, String) {
    match kind {
        OpaqueKind::Format(format) => {
            let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
            (format!("does not allow {got}{reason}"), format!("Retry with {}.", like(format)))
        }
        OpaqueKind::Choices(Choices { names: allowed, .. }) => {
            let allowed: Vec<_> = allowed.iter().map(String::as_str).collect();
            (format!("does not allow {got}"), format!("Retry with one of: {}.", names(&allowed)))
        }
        OpaqueKind::Other => (
            format!("was refused: {}", reason.unwrap_or(got)),
            "Retry with a value that fits its schema.".into(),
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
        Repair::ZeroLeftOut => {
            format!("'{path}' was zero or empty, which it cannot be, read as left out")
        }
        Repair::Listed => format!("'{path}' was one value, read as a list of it"),
        Repair::Quoted => format!("'{path}' was a number, read as text"),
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

/// The variants of an untagged enum: `an integer (1 to 9), or an object with from, to`.
fn contents(variants: &[Variant]) -> String {
    let contents = variants.iter().map(|variant| match (variant.form, variant.newtype_field()) {
        (Form::Unit, _) => "null".to_owned(),
        (_, None) => object_with(variant.fields),
        // An untagged enum can hold itself, so this does not go into one.
        (_, Some(inner)) => wanted_plainly(&inner.shape, &inner.bounds),
    });
    one_line(&contents.collect::<Vec<_>>().join("; or "), MAX_NAMES).into_owned()
}

/// `a string (1 to 200 characters)`.
fn wanted(shape: &Shape, bounds: &Bounds) -> String {
    match shape.on_wire(bounds).0 {
        Shape::Derived(Derived {
            layout: Layout::Enum { tagging: Tagging::Untagged, .. },
            variants,
            ..
        }) => contents(variants()),
        _ => wanted_plainly(shape, bounds),
    }
}

fn wanted_plainly(shape: &Shape, bounds: &Bounds) -> String {
    const ANYTHING: &str = "a value that fits its schema";

    let kind = with_article(expected_type(shape, bounds));
    match shape.on_wire(bounds).0 {
        Shape::Derived(Derived { layout, variants, .. }) => match layout {
            Layout::Struct => object_with(variants()[0].fields),
            Layout::Enum { tagging: Tagging::External, .. } => {
                format!("one of: {}", forms(variants()))
            }
            Layout::Enum { tagging: Tagging::Untagged, .. } => ANYTHING.into(),
            _ => kind,
        },
        Shape::Opaque { schema, .. } => match OpaqueKind::of(*schema) {
            OpaqueKind::Format(format) => like(format),
            OpaqueKind::Choices(Choices { names: allowed, .. }) => {
                format!("one of: {}", one_line(&allowed.join(", "), MAX_NAMES))
            }
            OpaqueKind::Other => ANYTHING.into(),
        },
        _ => match limits(shape, bounds) {
            Some(limits) => format!("{kind} ({limits})"),
            None => kind,
        },
    }
}

/// `an object with from, to`, by the fields that are required.
fn object_with(fields: &[Field]) -> String {
    let mut required = Vec::new();
    collect_required(fields, &mut required);
    if required.is_empty() {
        "an object".into()
    } else {
        format!("an object with {}", names(&required))
    }
}

fn collect_required(fields: &[Field], required: &mut Vec<&'static str>) {
    for field in fields.iter().filter(|field| field.is_required()) {
        match (field.flattened, field.shape) {
            (Some([only]), Shape::Derived(Derived { layout: Layout::Struct, .. })) => {
                collect_required(only.fields, required);
            }
            _ => required.extend(field.member(0).map(|member| member.name)),
        }
    }
}
