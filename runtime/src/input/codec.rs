//! The traits that tie a Rust type to its shape and its decoding.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::{Check, Injected};
use crate::contract::{Bounds, Shape, Variant};

/// A type that a tool can take as a parameter.
///
/// It is implemented for `bool`, the integers up to 64 bits, floats, `String`, `PathBuf`, the
/// standard lists, sets and maps, `Option`, `Box` and `Arc`. Derive it for your own types. Any
/// other type that implements `Deserialize` and `JsonSchema` can be a parameter too, with
/// `#[bounds(max_bytes = ..)]`.
///
/// The trait cannot be implemented by hand; name it only in bounds such as `T: ToolInput`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a tool",
    label = "not a `ToolInput`",
    note = "derive `ToolInput` for the type, or bound the generic parameter with `ToolInput`"
)]
pub trait ToolInput: Sized + Send + 'static {
    #[doc(hidden)]
    const SHAPE: Shape;

    #[doc(hidden)]
    const VARIANTS: &'static [Variant] = &[];

    /// Whether the type, or an item of it, has serde's `from` or `try_from`. Fields are left out.
    #[doc(hidden)]
    const IS_CONVERTED: bool = false;

    /// `None` means that `check` has a fault.
    #[doc(hidden)]
    fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self>;

    /// The value of a parameter that was left out, if it may be.
    #[doc(hidden)]
    fn absent(_: Injected<'_>) -> Option<Self> {
        None
    }

    #[doc(hidden)]
    fn unit_name(&self) -> Option<&'static str> {
        None
    }
}

/// A way to decode a `T`. The macro picks one from the keys of `#[bounds(..)]`.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be a parameter of a tool",
    label = "not a `ToolInput`",
    note = "derive `ToolInput` for the type, or bound the generic parameter with `ToolInput`"
)]
pub trait Codec<T> {
    const SHAPE: Shape;
    const DECODER: Decoder<T>;
}

/// How to get a `T` from a value that was sent, and from one that was not.
pub struct Decoder<T> {
    pub(super) decode: fn(Value, &Bounds, &mut Check<'_>) -> Option<T>,
    pub(super) absent: fn(Injected<'_>) -> Option<T>,
    /// The default of `#[serde(default)]`, and its JSON.
    pub(super) default: Option<fn() -> (T, Value)>,
}

impl<T> Decoder<T> {
    pub const fn new(
        decode: fn(Value, &Bounds, &mut Check<'_>) -> Option<T>,
        absent: fn(Injected<'_>) -> Option<T>,
    ) -> Self {
        Self { decode, absent, default: None }
    }

    pub(crate) const fn required(decode: fn(Value, &Bounds, &mut Check<'_>) -> Option<T>) -> Self {
        Self::new(decode, |_| None)
    }

    #[must_use]
    pub const fn or_default(self, default: fn() -> (T, Value)) -> Self {
        Self { default: Some(default), ..self }
    }

    pub fn may_be_absent(&self) -> bool {
        (self.absent)(Injected::NONE).is_some()
    }
}

impl<T: ToolInput> Decoder<T> {
    pub(super) const NATIVE: Self = Self::new(T::decode, T::absent);
}

/// The codec of a [`ToolInput`].
pub struct Native;

#[diagnostic::do_not_recommend]
impl<T: ToolInput> Codec<T> for Native {
    const SHAPE: Shape = T::SHAPE;
    const DECODER: Decoder<T> = Decoder::NATIVE;
}

pub(super) fn optional<T, C: Codec<T>>(
    value: Value,
    bounds: &Bounds,
    check: &mut Check<'_>,
) -> Option<Option<T>> {
    if value.is_null() {
        // This is `Some(None)` for an `Option<Option<_>>`, whose schema offers `null`. That of an
        // `Option` does not, so a strict tool refuses it.
        let cleared = (C::DECODER.absent)(Injected::NONE);
        if cleared.is_some() || !check.mode.is_strict {
            check.keep_value(|| "null".into());
            return Some(cleared);
        }
    }
    (C::DECODER.decode)(value, bounds, check).map(Some)
}

impl<T: ToolInput> ToolInput for Option<T> {
    const SHAPE: Shape = Shape::Optional(&T::SHAPE);
    const VARIANTS: &'static [Variant] = T::VARIANTS;
    const IS_CONVERTED: bool = T::IS_CONVERTED;

    fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
        optional::<T, Native>(value, bounds, check)
    }

    fn absent(_: Injected<'_>) -> Option<Self> {
        Some(None)
    }

    fn unit_name(&self) -> Option<&'static str> {
        self.as_ref()?.unit_name()
    }
}

/// Implements `ToolInput` for a type that is decoded as another, and then converted.
macro_rules! converted {
    ($(for[$($generics:tt)*] $target:ty => $source:ty;)*) => {$(
        impl<$($generics)*> ToolInput for $target {
            const SHAPE: Shape = <$source>::SHAPE;
            const VARIANTS: &'static [Variant] = <$source>::VARIANTS;
            const IS_CONVERTED: bool = <$source>::IS_CONVERTED;

            fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
                <$source>::decode(value, bounds, check).map(Self::from)
            }

            fn absent(injected: Injected<'_>) -> Option<Self> {
                <$source>::absent(injected).map(Self::from)
            }
        }
    )*};
}

converted! {
    for[T: ToolInput] Box<T> => T;
    for[T: ToolInput + Sync] Arc<T> => T;
    for[T: ToolInput] Box<[T]> => Vec<T>;
    for[T: ToolInput + Sync] Arc<[T]> => Vec<T>;
    for[] Box<str> => String;
    for[] Arc<str> => String;
    for[] PathBuf => String;
}

/// What a `&Self` parameter is decoded into, and borrowed from.
pub trait Borrowed {
    type Owned;

    fn borrow(owned: &Self::Owned) -> &Self;
}

macro_rules! borrowed {
    ($(for[$($generics:tt)*] $borrowed:ty => $owned:ty;)*) => {$(
        impl<$($generics)*> Borrowed for $borrowed {
            type Owned = $owned;

            fn borrow(owned: &$owned) -> &Self {
                owned
            }
        }
    )*};
}

borrowed! {
    for[T] T => T;
    for[T] [T] => Vec<T>;
    for[] str => String;
    for[] Path => PathBuf;
}
