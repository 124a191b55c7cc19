//! Finds the keys that a `#[bounds(..)]` lacks, and suggests values for them.

use super::bound_key::BoundKey;
use super::level::{Level, Step, default_measure};
use super::message::{Message, fail};
use super::number::{at_least, at_most, clamp_to_shape};
use super::usual::usual_value;
use crate::contract::{Field, Number, Shape};

/// Which parts of one level the author wrote, whether they are valid or not.
#[derive(Clone, Copy)]
pub struct Written {
    /// False only for a field without `#[bounds(..)]`.
    pub parentheses: bool,
    pub lower: bool,
    pub upper: bool,
    pub each: bool,
    pub map_keys: bool,
}

impl Written {
    const NOTHING: Self =
        Self { parentheses: false, lower: false, upper: false, each: false, map_keys: false };
}

/// Checks that the level at `path` has every key that its type needs. One error lists all it lacks.
#[track_caller]
pub const fn check_bounds_complete(field: &Field, path: &[Step], written: Written) {
    let Some(level) = Level::find(field, path) else { return };
    let mut missing = Message::new();
    push_missing_keys(&mut missing, field.name, &level, written, default_measure(field, path));
    if missing.is_empty() {
        return;
    }
    if written.parentheses {
        fail(
            "the bounds of `{}` are incomplete\nhelp: add `{}` inside the parentheses",
            &[field.name, missing.as_str()],
        );
    }
    if let Shape::Opaque { .. } = level.shape {
        fail(
            "`{}` has no bounds, and only serde knows its type\n\
             help: add `#[bounds({})]` above it\n\
             note: a type of your own can derive ToolInput, and each of its fields gets bounds",
            &[field.name, missing.as_str()],
        );
    }
    if let Shape::Text = level.shape {
        fail(
            "`{}` has no bounds\n\
             help: add `#[bounds({})]` above it\n\
             note: the figures are a guess, and a call past them is refused. #[tool_input(text(..))] \
             bounds all the text of a struct, and #[toolbox(text(..))] all text parameters",
            &[field.name, missing.as_str()],
        );
    }
    fail(
        "`{}` has no bounds\n\
         help: add `#[bounds({})]` above it\n\
         note: the figures are a guess, and a call past them is refused",
        &[field.name, missing.as_str()],
    );
}

/// Writes the keys that a level has neither written nor inherited, with values that agree with its
/// other bound and its default.
const fn push_missing_keys(
    message: &mut Message,
    name: &str,
    level: &Level<'_>,
    written: Written,
    default: Option<Number>,
) {
    let Level { shape, bounds } = *level;
    if !written.lower
        && bounds.min.is_none()
        && let Some(key) = BoundKey::lower_of(shape)
    {
        let usual = clamp_to_shape(usual_value(key, name, shape), shape);
        let value = leave_room(usual, at_most(usual, bounds.max));
        push_bound(message, key, clamp_to_shape(at_most(value, default), shape));
    }
    if !written.upper
        && bounds.max.is_none()
        && let Some(key) = BoundKey::upper_of(shape)
    {
        let usual = usual_value(key, name, shape);
        let value = leave_room(usual, at_least(usual, bounds.min));
        push_bound(message, key, clamp_to_shape(at_least(value, default), shape));
    }
    if !written.map_keys
        && let Some(key_shape) = Step::MapKeys.apply(shape)
    {
        push_level(message, name, "keys(", &Level { shape: key_shape, bounds: bounds.keys() });
    }
    if !written.each
        && let Some(item_shape) = Step::Each.apply(shape)
    {
        push_level(message, name, "each(", &Level { shape: item_shape, bounds: bounds.each() });
    }
}

/// Doubles a value that had to be moved onto the opposite bound, so that a range is left between.
const fn leave_room(usual: i128, moved: i128) -> i128 {
    if moved == usual { usual } else { moved.saturating_mul(2) }
}

const fn push_bound(message: &mut Message, key: BoundKey, value: i128) {
    message.push_entry(key.name());
    message.push(" = ");
    message.push_int(value);
}

/// Writes a whole `each(..)` or `keys(..)`, if that level lacks a key.
const fn push_level(message: &mut Message, name: &str, opening: &str, level: &Level<'_>) {
    let mut keys = Message::new();
    push_missing_keys(&mut keys, name, level, Written::NOTHING, None);
    if !keys.is_empty() {
        message.push_entry(opening);
        message.push(keys.as_str());
        message.push(")");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::Bounds;

    const I32: Shape = Shape::Integer { min: i32::MIN as i128, max: i32::MAX as i128 };
    const U8: Shape = Shape::Integer { min: 0, max: 255 };

    fn missing_keys(shape: &Shape, bounds: &Bounds, default: Option<Number>) -> String {
        let written = Written {
            lower: bounds.min.is_some(),
            upper: bounds.max.is_some(),
            ..Written::NOTHING
        };
        let mut message = Message::new();
        push_missing_keys(&mut message, "value", &Level { shape, bounds }, written, default);
        message.as_str().to_owned()
    }

    #[test]
    fn every_level_that_needs_bounds_is_suggested_at_once() {
        const FLAGS: Shape = Shape::List { item: &Shape::Bool, unique: false };
        let map = Shape::Map { key: &Shape::Text, value: &Shape::Optional(&FLAGS) };
        assert_eq!(
            missing_keys(&map, &Bounds::NONE, None),
            "min_items = 0, max_items = 50, keys(min_len = 1, max_len = 200), \
             each(min_items = 0, max_items = 50)",
        );
        assert_eq!(missing_keys(&Shape::Bool, &Bounds::NONE, None), "");
    }

    #[test]
    fn a_suggestion_leaves_a_range_beside_the_bound_that_is_written() {
        let from_1900 = Bounds { min: Some(Number::Int(1900)), ..Bounds::NONE };
        assert_eq!(missing_keys(&I32, &from_1900, None), "max = 3800");
        let up_to_minus_10 = Bounds { max: Some(Number::Int(-10)), ..Bounds::NONE };
        assert_eq!(missing_keys(&I32, &up_to_minus_10, None), "min = -20");
    }

    #[test]
    fn a_suggestion_suits_what_the_name_is_for() {
        const U64: Shape = Shape::Integer { min: 0, max: u64::MAX as i128 };
        for (name, shape, expected) in [
            ("issue_number", I32, "min = 0, max = 2147483647"),
            ("repoId", U64, "min = 0, max = 9007199254740991"),
            ("per_page", U64, "min = 0, max = 100"),
            ("body", Shape::Text, "min_len = 0, max_len = 100000"),
            ("file_path", Shape::Text, "min_len = 1, max_len = 4096"),
        ] {
            let mut message = Message::new();
            let level = Level { shape: &shape, bounds: &Bounds::NONE };
            push_missing_keys(&mut message, name, &level, Written::NOTHING, None);
            assert_eq!(message.as_str(), expected, "{name}");
        }
    }

    #[test]
    fn a_suggestion_allows_the_default() {
        let default = Some(Number::Int(500));
        assert_eq!(missing_keys(&I32, &Bounds::NONE, default), "min = 0, max = 500");
    }

    #[test]
    fn a_suggestion_stays_within_the_type() {
        let from_200 = Bounds { min: Some(Number::Int(200)), ..Bounds::NONE };
        assert_eq!(missing_keys(&U8, &from_200, None), "max = 255");
        let non_zero = Shape::Integer { min: 1, max: 255 };
        assert_eq!(missing_keys(&non_zero, &Bounds::NONE, None), "min = 1, max = 100");
    }
}
