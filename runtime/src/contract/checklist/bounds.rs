//! Checks each key that is written in `#[bounds(..)]` against the field's type.
//!
//! In each function, `path` leads from the field to the level that has the key.

use super::bound_key::BoundKey;
use super::level::{Level, Step, default_measure};
use super::message::{Message, fail};
use super::number::{at_least, clamp_to_shape, fits_shape, round_away_from_zero, round_up};
use crate::contract::{Field, Shape};

/// Checks `key = value_text`. It `is_alone` unless another key bounds the same side.
#[track_caller]
pub const fn check_bound(
    field: &Field,
    path: &[Step],
    key: BoundKey,
    value_text: &str,
    is_alone: bool,
) {
    let Some(Level { shape, bounds }) = Level::find(field, path) else { return };
    let is_upper = key.is_upper();
    let right_key = if is_upper { BoundKey::upper_of(shape) } else { BoundKey::lower_of(shape) };
    match right_key {
        Some(right_key) if right_key.is(key) => {}
        Some(right_key) if is_alone => fail(
            "`{}` is the wrong kind of bound for `{}`\nhelp: write `{} = {}`",
            &[key.name(), field.name, right_key.name(), value_text],
        ),
        _ => fail(
            "`{}` does not apply to the type of `{}`\nhelp: remove `{} = {}`",
            &[key.name(), field.name, key.name(), value_text],
        ),
    }

    let value = if is_upper { bounds.max } else { bounds.min };
    let Some(value) = value else { return };
    if !fits_shape(value, shape) {
        let nearest = Message::from_int(clamp_to_shape(round_away_from_zero(value), shape));
        fail(
            "the type of `{}` cannot have `{} = {}`\nhelp: write `{} = {}`",
            &[field.name, key.name(), value_text, key.name(), nearest.as_str()],
        );
    }
    if is_upper
        && let Some(min) = bounds.min
        && fits_shape(min, shape)
        && value.is_less_than(min)
    {
        let enough = at_least(round_up(min), default_measure(field, path));
        let enough = Message::from_int(clamp_to_shape(enough, shape));
        fail(
            "no value of `{}` is allowed: its upper bound is below its lower bound\n\
             help: write `{} = {}`",
            &[field.name, key.name(), enough.as_str()],
        );
    }
}

/// Checks that `key`, which is `pattern` or `or_integer`, is on text.
#[track_caller]
pub const fn check_text_key(field: &Field, path: &[Step], key: &str, entry_text: &str) {
    if let Some(level) = Level::find(field, path)
        && !matches!(level.shape, Shape::Text)
    {
        fail(
            "`{}` applies only to text, which `{}` is not\n\
             help: remove `{}`\n\
             note: for the items of a list, it goes inside each(..)",
            &[key, field.name, entry_text],
        );
    }
}

/// Checks the lengths of a `text(..)`.
#[track_caller]
pub const fn check_text_lengths(min: i128, max: i128) {
    if min < 0 || max < min {
        fail("no text has such a length\nhelp: write `text(min_len = 1, max_len = 200)`", &[]);
    }
}

/// Checks that the type has the level which an `each(..)` or a `keys(..)` opens. Here the last step
/// of `path` is that key itself.
#[track_caller]
pub const fn check_level_exists(field: &Field, path: &[Step], entry_text: &str) {
    if let [outer_path @ .., step] = path
        && Level::find(field, outer_path).is_some()
        && Level::find(field, path).is_none()
    {
        let parts = match step {
            Step::Each => "items",
            Step::MapKeys => "keys",
        };
        fail("`{}` has no {} to bound here\nhelp: remove `{}`", &[field.name, parts, entry_text]);
    }
}
