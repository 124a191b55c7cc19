//! The keys of `#[bounds(..)]` that set a lower or an upper bound, and which of them a type takes.

use crate::contract::Shape;

/// A key such as `min` or `max_len`.
#[derive(Clone, Copy)]
pub enum BoundKey {
    Min,
    Max,
    MinLen,
    MaxLen,
    MinItems,
    MaxItems,
    MaxBytes,
}

impl BoundKey {
    /// The key for the lower bound of a shape, if it has one.
    pub(super) const fn lower_of(shape: &Shape) -> Option<Self> {
        match shape {
            Shape::Integer { .. } | Shape::Float { .. } => Some(Self::Min),
            Shape::Text => Some(Self::MinLen),
            Shape::List { .. } | Shape::Map { .. } => Some(Self::MinItems),
            _ => None,
        }
    }

    /// The key for the upper bound of a shape. Every shape that needs bounds has one.
    pub(super) const fn upper_of(shape: &Shape) -> Option<Self> {
        match shape {
            Shape::Integer { .. } | Shape::Float { .. } => Some(Self::Max),
            Shape::Text => Some(Self::MaxLen),
            Shape::List { .. } | Shape::Map { .. } => Some(Self::MaxItems),
            Shape::Opaque { .. } => Some(Self::MaxBytes),
            _ => None,
        }
    }

    pub(super) const fn is_upper(self) -> bool {
        matches!(self, Self::Max | Self::MaxLen | Self::MaxItems | Self::MaxBytes)
    }

    /// `==`, which a `const fn` cannot use on an enum.
    pub(super) const fn is(self, other: Self) -> bool {
        self as u8 == other as u8
    }

    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
            Self::MinLen => "min_len",
            Self::MaxLen => "max_len",
            Self::MinItems => "min_items",
            Self::MaxItems => "max_items",
            Self::MaxBytes => "max_bytes",
        }
    }
}
