//! Checks that a default or an example is a value that its field would accept.

use super::message::{Message, fail};
use super::number::{at_least, at_most, clamp_to_shape, fits_shape, round_down};
use super::text::{count_chars, is_one_of};
use crate::contract::{Bounds, Derived, Field, Layout, Literal, Number, Shape, Tagging};

/// Checks `default = value_text`.
#[track_caller]
pub const fn check_default(field: &Field, value_text: &str) {
    if let Some(default) = field.default {
        check_literal(field, default, "default", value_text);
    }
}

/// Checks `example = value_text`.
#[track_caller]
pub const fn check_example(field: &Field, value_text: &str) {
    if let Some(example) = field.example {
        check_literal(field, example, "example", value_text);
    }
}

#[track_caller]
const fn check_literal(field: &Field, literal: Literal, key: &str, value_text: &str) {
    let shape = field.shape.without_option();
    if is_accepted(literal, shape, &field.bounds) {
        return;
    }
    if let choices @ [first_choice, ..] = choices(shape) {
        fail(
            "the {} of `{}` is not one of its choices\n\
             help: write `{} = \"{}\"`\n\
             note: the choices are {}",
            &[key, field.name, key, first_choice, Message::join(choices).as_str()],
        );
    }
    if let Some(replacement) = replacement(literal, shape, &field.bounds) {
        fail(
            "the {} of `{}` is outside what it accepts\nhelp: write `{} = {}`",
            &[key, field.name, key, replacement.as_str()],
        );
    }
    fail(
        "the {} of `{}` is not a value that its type and bounds allow\nhelp: remove `{} = {}`",
        &[key, field.name, key, value_text],
    );
}

/// Whether a field would accept the literal. What cannot be told at compile time counts as
/// accepted, and is tried when a server starts.
const fn is_accepted(literal: Literal, shape: &Shape, bounds: &Bounds) -> bool {
    let shape = shape.without_option();
    match (literal, shape) {
        _ if shape.is_injected() => false,
        (Literal::Computed(_) | Literal::Serde(_), _)
        | (_, Shape::Opaque { .. } | Shape::Unknown)
        | (_, Shape::Derived(Derived { layout: Layout::Newtype, .. }))
        | (
            _,
            Shape::Derived(Derived {
                layout: Layout::Enum { tagging: Tagging::Untagged, .. }, ..
            }),
        )
        | (Literal::Bool(_), Shape::Bool) => true,
        (Literal::Number(number), Shape::Integer { .. } | Shape::Float { .. }) => {
            fits_shape(number, shape) && is_within(literal, bounds)
        }
        (Literal::Text(_), Shape::Text) => is_within(literal, bounds),
        (Literal::Text(name), Shape::Derived(_)) => is_one_of(name, choices(shape)),
        (Literal::List(items), Shape::List { item, .. }) => {
            are_accepted(items, item, bounds.each()) && is_within(literal, bounds)
        }
        _ => false,
    }
}

const fn are_accepted(mut literals: &[Literal], shape: &Shape, bounds: &Bounds) -> bool {
    while let [literal, rest @ ..] = literals {
        if !is_accepted(*literal, shape, bounds) {
            return false;
        }
        literals = rest;
    }
    true
}

const fn is_within(literal: Literal, bounds: &Bounds) -> bool {
    // Bounds that allow nothing have an error of their own.
    if let Bounds { min: Some(min), max: Some(max), .. } = *bounds
        && max.is_less_than(min)
    {
        return true;
    }
    match measure(literal) {
        Some(measure) => bounds.contains(measure),
        None => true,
    }
}

/// The number that bounds are compared with: a number itself, or a count of characters or items.
pub(super) const fn measure(literal: Literal) -> Option<Number> {
    match literal {
        Literal::Number(number) => Some(number),
        Literal::Text(text) => Some(Number::Int(count_chars(text) as i128)),
        Literal::List(items) => Some(Number::Int(items.len() as i128)),
        Literal::Bool(_) | Literal::Computed(_) | Literal::Serde(_) => None,
    }
}

/// The strings that stand for the unit variants of an enum without a tag. Other shapes have none.
const fn choices(shape: &Shape) -> &'static [&'static str] {
    match shape {
        Shape::Derived(Derived {
            layout: Layout::Enum { tagging: Tagging::External, .. },
            unit_names,
            ..
        }) => unit_names,
        _ => &[],
    }
}

/// An accepted value to suggest in place of `literal`, for a `bool` or a number.
const fn replacement(literal: Literal, shape: &Shape, bounds: &Bounds) -> Option<Message> {
    match shape {
        Shape::Bool => {
            let mut message = Message::new();
            message.push("false");
            Some(message)
        }
        Shape::Integer { .. } | Shape::Float { .. } => {
            let written = match measure(literal) {
                Some(number) => round_down(number),
                None => 0,
            };
            let nearest = clamp_to_shape(at_least(at_most(written, bounds.max), bounds.min), shape);
            // A range such as 0.1 to 0.9 has no whole number in it.
            if is_within(Literal::Number(Number::Int(nearest)), bounds) {
                Some(Message::from_int(nearest))
            } else {
                None
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const U8: Shape = Shape::Integer { min: 0, max: 255 };
    const ONE_TO_TWO: Bounds =
        Bounds { min: Some(Number::Int(1)), max: Some(Number::Int(2)), ..Bounds::NONE };

    const fn int(value: i128) -> Literal {
        Literal::Number(Number::Int(value))
    }

    #[test]
    fn text_is_measured_in_characters() {
        assert!(is_accepted(Literal::Text("名前"), &Shape::Text, &ONE_TO_TWO));
        assert!(!is_accepted(Literal::Text("abc"), &Shape::Text, &ONE_TO_TWO));
        assert!(!is_accepted(Literal::Text("1"), &U8, &ONE_TO_TWO));
    }

    #[test]
    fn a_list_must_fit_by_its_length_and_by_each_item() {
        let shape = Shape::List { item: &U8, unique: false };
        let bounds = Bounds { each: Some(&ONE_TO_TWO), ..ONE_TO_TWO };
        assert!(is_accepted(Literal::List(&const { [int(1), int(2)] }), &shape, &bounds));
        assert!(!is_accepted(Literal::List(&const { [int(1), int(3)] }), &shape, &bounds));
        assert!(!is_accepted(Literal::List(&[]), &shape, &bounds));
    }

    #[test]
    fn bounds_that_allow_nothing_are_not_held_against_a_default() {
        let empty = Bounds { min: Some(Number::Int(5)), ..ONE_TO_TWO };
        assert!(is_accepted(int(9), &U8, &empty));
    }

    #[test]
    fn the_replacement_of_a_number_is_the_nearest_that_is_accepted() {
        assert_eq!(replacement(int(9), &U8, &ONE_TO_TWO).unwrap().as_str(), "2");
        assert_eq!(replacement(int(-9), &U8, &ONE_TO_TWO).unwrap().as_str(), "1");
        assert_eq!(replacement(int(300), &U8, &Bounds::NONE).unwrap().as_str(), "255");
    }

    #[test]
    fn a_range_without_a_whole_number_has_no_replacement() {
        let bounds =
            Bounds { min: Some(Number::Float(0.1)), max: Some(Number::Float(0.9)), ..Bounds::NONE };
        assert!(replacement(int(2), &Shape::Float { max: f64::MAX }, &bounds).is_none());
    }
}
