//! Whether a default or an example is a value that the parameter would accept.

use super::bounds::{clamp, fits, toward};
use super::message::{Message, equal, fail};
use crate::contract::{Bounds, Derived, Field, Layout, Literal, Number, Shape};

#[track_caller]
pub const fn default(field: &Field, text: &str) {
    check(field, field.default, "default", text);
}

#[track_caller]
pub const fn example(field: &Field, text: &str) {
    check(field, field.example, "example", text);
}

#[track_caller]
const fn check(field: &Field, given: Option<Literal>, key: &str, text: &str) {
    let shape = field.shape.without_option();
    let Some(given) = given else { return };
    if is_accepted(given, shape, &field.bounds) {
        return;
    }
    let mut instead = Message::new();
    match *shape {
        Shape::Bool => instead.push("false"),
        Shape::Integer { .. } | Shape::Float { .. } => {
            let (given, Bounds { min, max, .. }) = (measure(Some(given)), field.bounds);
            let whole = toward(toward(0, given, true), given, false);
            let nearest = clamp(toward(toward(whole, max, false), min, true), shape);
            if is_within(Literal::Number(Number::Int(nearest)), &field.bounds) {
                instead.push_int(nearest);
            }
        }
        Shape::Derived(Derived {
            unit_names: names @ [_, ..],
            layout: Layout::Enum { tag: None, .. },
            ..
        }) => not_a_choice(field, key, names),
        _ => {}
    }
    if instead.is_empty() {
        fail(
            "the {} of `{}` is not a value that its type and bounds allow\nhelp: remove `{} = {}`",
            &[key, field.name, key, text],
        );
    }
    fail(
        "the {} of `{}` is outside what it accepts\nhelp: write `{} = {}`",
        &[key, field.name, key, instead.as_str()],
    );
}

#[track_caller]
const fn not_a_choice(field: &Field, key: &str, names: &[&str]) {
    let (mut choices, mut rest) = (Message::new(), names);
    while let [name, others @ ..] = rest {
        choices.push(if choices.is_empty() { "" } else { ", " });
        choices.push(name);
        rest = others;
    }
    fail(
        "the {} of `{}` is not one of its choices\n\
         help: write `{} = \"{}\"`\n\
         note: the choices are {}",
        &[key, field.name, key, names[0], choices.as_str()],
    );
}

/// What cannot be told here is accepted, and tried when a server starts.
const fn is_accepted(given: Literal, shape: &Shape, bounds: &Bounds) -> bool {
    match (given, shape.without_option()) {
        (_, Shape::Context | Shape::Window) => false,
        (Literal::Computed(_), _)
        | (_, Shape::Opaque { .. } | Shape::Unknown)
        | (_, Shape::Derived(Derived { layout: Layout::Newtype, .. }))
        | (Literal::Bool(_), Shape::Bool) => true,
        (Literal::Number(number), shape @ (Shape::Integer { .. } | Shape::Float { .. })) => {
            fits(number, shape) && is_within(given, bounds)
        }
        (Literal::Text(_), Shape::Text) => is_within(given, bounds),
        (
            Literal::Text(name),
            Shape::Derived(Derived { layout: Layout::Enum { tag: None, .. }, unit_names, .. }),
        ) => {
            let mut rest = *unit_names;
            while let [first, others @ ..] = rest {
                if equal(first, name) {
                    return true;
                }
                rest = others;
            }
            false
        }
        (Literal::List(mut rest), Shape::List { item, .. }) => {
            while let [first, others @ ..] = rest {
                if !is_accepted(*first, item, bounds.each()) {
                    return false;
                }
                rest = others;
            }
            is_within(given, bounds)
        }
        _ => false,
    }
}

const fn is_within(given: Literal, bounds: &Bounds) -> bool {
    // Bounds that allow nothing have their own error.
    let is_empty =
        matches!((bounds.min, bounds.max), (Some(min), Some(max)) if max.is_less_than(min));
    match measure(Some(given)) {
        Some(size) => is_empty || bounds.contains(size),
        None => true,
    }
}

/// The number that bounds are held against: the value, its characters or its items.
pub(super) const fn measure(given: Option<Literal>) -> Option<Number> {
    match given {
        Some(Literal::Number(number)) => Some(number),
        Some(Literal::List(items)) => Some(Number::Int(items.len() as i128)),
        Some(Literal::Text(text)) => {
            let (mut rest, mut characters) = (text.as_bytes(), 0);
            while let [byte, others @ ..] = rest {
                characters += (*byte & 0xC0 != 0x80) as i128;
                rest = others;
            }
            Some(Number::Int(characters))
        }
        _ => None,
    }
}
