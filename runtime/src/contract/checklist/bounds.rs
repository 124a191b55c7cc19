//! Whether `#[bounds(..)]` has the keys that a type needs, and no others.
//!
//! A `path` leads from a field to one level of its bounds: `e` for `each(..)`, `k` for `keys(..)`.

use super::message::{Message, equal, fail};
use crate::contract::{Bounds, Field, Literal, Number, Shape};

/// Which parts of a level the author wrote, rightly or not.
struct Written {
    lower: bool,
    upper: bool,
    each: bool,
    keys: bool,
}

const NOTHING: Written = Written { lower: false, upper: false, each: false, keys: false };

/// The keys of a shape's limits, and the values to suggest for them.
struct Keys {
    lower: Option<(&'static str, i128)>,
    upper: Option<(&'static str, i128)>,
}

const fn keys_of(shape: &Shape) -> Keys {
    let (lower, upper) = match *shape {
        Shape::Integer { min: 1, .. } => (Some(("min", 1)), Some(("max", 100))),
        Shape::Integer { .. } | Shape::Float { .. } => (Some(("min", 0)), Some(("max", 100))),
        Shape::Text => (Some(("min_len", 1)), Some(("max_len", 200))),
        Shape::List { .. } | Shape::Map { .. } => (Some(("min_items", 0)), Some(("max_items", 50))),
        Shape::Opaque { .. } => (None, Some(("max_bytes", 4000))),
        _ => (None, None),
    };
    Keys { lower, upper }
}

/// `None` if the path does not exist in the type, which [`inner`] reports.
const fn level<'a>(field: &'a Field, path: &[u8]) -> Option<(&'a Shape, &'a Bounds)> {
    let (mut shape, mut bounds, mut path) = (field.shape.without_option(), &field.bounds, path);
    while let [step, rest @ ..] = path {
        (shape, bounds) = match (shape, step) {
            (Shape::List { item: inner, .. } | Shape::Map { value: inner, .. }, b'e') => {
                (inner.without_option(), bounds.each())
            }
            (Shape::Map { key, .. }, b'k') => (key.without_option(), bounds.keys()),
            _ => return None,
        };
        path = rest;
    }
    match shape {
        Shape::Unknown => None,
        _ => Some((shape, bounds)),
    }
}

/// Reports all that one level lacks, with what to add.
#[track_caller]
pub const fn bounded(
    field: &Field,
    path: &str,
    has_parentheses: bool,
    lower: bool,
    upper: bool,
    each: bool,
    keys: bool,
) {
    let Some((shape, bounds)) = level(field, path.as_bytes()) else { return };
    let mut missing = Message::new();
    let default = if path.is_empty() { field.default } else { None };
    suggest(shape, bounds, default, &Written { lower, upper, each, keys }, &mut missing);
    if missing.is_empty() {
        return;
    }
    if has_parentheses {
        fail(
            "the bounds of `{}` are incomplete\nhelp: add `{}` inside the parentheses",
            &[field.name, missing.as_str()],
        );
    }
    if let Shape::Opaque { .. } = shape {
        fail(
            "`{}` has no bounds, and only serde knows its type\n\
             help: add `#[bounds({})]` above it\n\
             note: or derive ToolInput for the type, and each of its fields gets bounds",
            &[field.name, missing.as_str()],
        );
    }
    fail("`{}` has no bounds\nhelp: add `#[bounds({})]` above it", &[field.name, missing.as_str()]);
}

/// Writes the keys that a level lacks, with values that agree with what is there.
const fn suggest(
    shape: &Shape,
    bounds: &Bounds,
    default: Option<Literal>,
    written: &Written,
    out: &mut Message,
) {
    let keys = keys_of(shape);
    let default = super::given::measure(default);
    let mut first = true;
    if let (Some((key, value)), false) = (keys.lower, written.lower) {
        let value = toward(past(value, bounds.max, false), default, false);
        push_limit(key, clamp(value, shape), &mut first, out);
    }
    if let (Some((key, value)), false) = (keys.upper, written.upper) {
        let value = toward(past(value, bounds.min, true), default, true);
        push_limit(key, clamp(value, shape), &mut first, out);
    }
    if let (Shape::Map { key, .. }, false) = (shape, written.keys) {
        push_inner("keys(", key, &mut first, out);
    }
    if let (Shape::List { item: inner, .. } | Shape::Map { value: inner, .. }, false) =
        (shape, written.each)
    {
        push_inner("each(", inner, &mut first, out);
    }
}

/// As [`toward`], but twice as far from zero if it has to move, so that a range is left.
const fn past(value: i128, other: Option<Number>, up: bool) -> i128 {
    match toward(value, other, up) {
        moved if moved == value => value,
        moved => moved.saturating_mul(2),
    }
}

/// `value`, moved up or down to the whole number that takes in `other`.
pub(super) const fn toward(value: i128, other: Option<Number>, up: bool) -> i128 {
    let Some(other) = other else { return value };
    let whole = match other {
        Number::Int(int) => int,
        Number::Float(float) if up && float > 0.0 => (float as i128).saturating_add(1),
        Number::Float(float) if !up && float < 0.0 => (float as i128).saturating_sub(1),
        Number::Float(float) => float as i128,
    };
    if (whole > value) == up { whole } else { value }
}

pub(super) const fn clamp(value: i128, shape: &Shape) -> i128 {
    let (min, max) = match *shape {
        Shape::Integer { min, max } => (min, max),
        Shape::Float { .. } => (i64::MIN as i128, i64::MAX as i128),
        _ => (0, usize::MAX as i128),
    };
    if value < min {
        min
    } else if value > max {
        max
    } else {
        value
    }
}

const fn push_separator(first: &mut bool, out: &mut Message) {
    if !*first {
        out.push(", ");
    }
    *first = false;
}

const fn push_limit(key: &str, value: i128, first: &mut bool, out: &mut Message) {
    push_separator(first, out);
    out.push(key);
    out.push(" = ");
    out.push_int(value);
}

const fn push_inner(opening: &str, shape: &Shape, first: &mut bool, out: &mut Message) {
    let shape = shape.without_option();
    if keys_of(shape).upper.is_some() {
        push_separator(first, out);
        out.push(opening);
        suggest(shape, &Bounds::NONE, None, &NOTHING, out);
        out.push(")");
    }
}

/// Checks `key = text`. It is `alone` unless another key bounds the same side.
#[track_caller]
pub const fn limit(field: &Field, path: &str, key: &str, text: &str, alone: bool) {
    let Some((shape, bounds)) = level(field, path.as_bytes()) else { return };
    let is_upper = key.as_bytes()[1] == b'a';
    let keys = keys_of(shape);
    match if is_upper { keys.upper } else { keys.lower } {
        Some((right, _)) if equal(right, key) => {}
        Some((right, _)) if alone => fail(
            "`{}` is the wrong kind of bound for `{}`\nhelp: write `{} = {}`",
            &[key, field.name, right, text],
        ),
        _ => fail(
            "`{}` does not apply to the type of `{}`\nhelp: remove `{} = {}`",
            &[key, field.name, key, text],
        ),
    }
    let Some(value) = (if is_upper { bounds.max } else { bounds.min }) else { return };
    if !fits(value, shape) {
        let nearest = Message::of_int(clamp(toward(0, Some(value), value.as_f64() > 0.0), shape));
        fail(
            "the type of `{}` cannot have `{} = {}`\nhelp: write `{} = {}`",
            &[field.name, key, text, key, nearest.as_str()],
        );
    }
    if let Some(min) = bounds.min
        && fits(min, shape)
        && value.is_less_than(min)
    {
        let default = if path.is_empty() { super::given::measure(field.default) } else { None };
        let enough = toward(toward(i128::MIN, Some(min), true), default, true);
        let enough = Message::of_int(clamp(enough, shape));
        fail(
            "no value of `{}` is allowed: its upper bound is below its lower bound\n\
             help: write `{} = {}`",
            &[field.name, key, enough.as_str()],
        );
    }
}

/// Whether `limit` is a value of the shape, or a count if the shape is bounded by one.
pub(super) const fn fits(limit: Number, shape: &Shape) -> bool {
    match (*shape, limit) {
        (Shape::Float { max }, _) => limit.as_f64().abs() <= max,
        (_, Number::Int(int)) => clamp(int, shape) == int,
        (_, Number::Float(_)) => false,
    }
}

#[track_caller]
pub const fn pattern(field: &Field, path: &str, text: &str) {
    if !matches!(level(field, path.as_bytes()), None | Some((Shape::Text, _))) {
        fail(
            "`pattern` applies only to text, which `{}` is not\n\
             help: remove `pattern = {}`\n\
             note: for the items of a list, it goes inside each(..)",
            &[field.name, text],
        );
    }
}

/// Checks that the type has the level that `each(..)` or `keys(..)` opens.
#[track_caller]
pub const fn inner(field: &Field, path: &str, entry: &str) {
    let path = path.as_bytes();
    if let [outer @ .., step] = path
        && level(field, outer).is_some()
        && level(field, path).is_none()
    {
        let parts = if *step == b'e' { "items" } else { "keys" };
        fail("`{}` has no {} to bound here\nhelp: remove `{}`", &[field.name, parts, entry]);
    }
}
