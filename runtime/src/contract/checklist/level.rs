//! The levels of a field's bounds: the top one, and one for each `each(..)` and `keys(..)` inside.

use super::literal::measure;
use crate::contract::{Bounds, Field, Number, Shape};

/// The way from one level to the next. A path of steps names a level, and the empty path the top.
#[derive(Clone, Copy)]
pub enum Step {
    /// `each(..)`: to the items of a list, or the values of a map.
    Each,
    /// `keys(..)`: to the keys of a map.
    MapKeys,
}

/// A part of a field's type, and the bounds that were written for it.
pub(super) struct Level<'a> {
    /// The shape of the part, without any `Option` around it.
    pub shape: &'a Shape,
    pub bounds: &'a Bounds,
}

impl<'a> Level<'a> {
    /// The level at `path`. There is none if the type has no such part, or if the part cannot be
    /// decoded. Each of those has an error of its own.
    pub(super) const fn find(field: &'a Field, mut path: &[Step]) -> Option<Self> {
        let mut level = Self { shape: field.shape.without_option(), bounds: &field.bounds };
        while let [step, rest @ ..] = path {
            let Some(shape) = step.apply(level.shape) else {
                return None;
            };
            let bounds = match step {
                Step::Each => level.bounds.each(),
                Step::MapKeys => level.bounds.keys(),
            };
            level = Self { shape, bounds };
            path = rest;
        }
        if let Shape::Unknown = level.shape { None } else { Some(level) }
    }
}

impl Step {
    /// The part of `shape` that the step leads to, without any `Option` around it.
    pub(super) const fn apply(self, shape: &Shape) -> Option<&Shape> {
        match (self, shape) {
            (Self::Each, Shape::List { .. } | Shape::Map { .. }) => Some(shape.item()),
            (Self::MapKeys, Shape::Map { .. }) => Some(shape.key()),
            _ => None,
        }
    }
}

/// What a bound at `path` must allow for the field's default to be valid. Only the top level is
/// compared with it.
pub(super) const fn default_measure(field: &Field, path: &[Step]) -> Option<Number> {
    match field.default {
        Some(default) if path.is_empty() => measure(default),
        _ => None,
    }
}
