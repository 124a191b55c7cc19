//! The server's limits on the size and depth of a call's arguments, whatever the tool declares.

use serde_json::{Map, Value};

use super::note::Problem;
use crate::contract::{Bounds, Field, Form, Shape};

#[derive(Clone, Copy)]
pub(crate) struct SizeLimits {
    pub bytes: usize,
    pub depth: usize,
}

impl Default for SizeLimits {
    fn default() -> Self {
        Self { bytes: 4 << 20, depth: 32 }
    }
}

impl SizeLimits {
    /// Whether bounds that allow this much keep arguments within the limits by themselves.
    pub(super) fn covers(self, extent: Option<Extent>) -> bool {
        extent.is_some_and(|extent| extent.bytes <= self.bytes && extent.depth <= self.depth)
    }

    /// Stops at the first byte or level too many. The size is that of compact JSON without its
    /// escapes, with one byte for a number, a boolean or null.
    pub(super) fn check(self, arguments: &Map<String, Value>) -> Result<(), Problem> {
        let mut left = self.bytes;
        self.object(arguments, 1, &mut left)
    }

    /// For a value that was sent as JSON text, and so stood at `depth` as a mere string.
    pub(super) fn check_at(self, value: &Value, depth: usize) -> Result<(), Problem> {
        let mut left = self.bytes;
        self.value(value, depth, &mut left)
    }

    fn object(
        self,
        map: &Map<String, Value>,
        depth: usize,
        left: &mut usize,
    ) -> Result<(), Problem> {
        self.descend(depth)?;
        map.iter().try_for_each(|(key, value)| {
            self.spend(key.len() + 3, left)?;
            self.value(value, depth, left)
        })
    }

    fn value(self, value: &Value, depth: usize, left: &mut usize) -> Result<(), Problem> {
        match value {
            Value::String(text) => self.spend(text.len() + 3, left),
            Value::Array(items) => {
                self.spend(2, left)?;
                self.descend(depth + 1)?;
                items.iter().try_for_each(|item| self.value(item, depth + 1, left))
            }
            Value::Object(map) => {
                self.spend(2, left)?;
                self.object(map, depth + 1, left)
            }
            _ => self.spend(2, left),
        }
    }

    fn descend(self, depth: usize) -> Result<(), Problem> {
        if depth > self.depth {
            return Err(Problem::TooDeep(self.depth));
        }
        Ok(())
    }

    fn spend(self, bytes: usize, left: &mut usize) -> Result<(), Problem> {
        *left = left.checked_sub(bytes).ok_or(Problem::TooLarge(self.bytes))?;
        Ok(())
    }
}

/// The size of `value`, counted as [`SizeLimits::check`] does.
pub(super) fn measure(value: &Value) -> usize {
    let mut left = usize::MAX;
    _ = SizeLimits { bytes: usize::MAX, depth: usize::MAX }.value(value, 0, &mut left);
    usize::MAX - left
}

/// The most that valid arguments can take, counted as [`SizeLimits::check`] does.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    bytes: usize,
    depth: usize,
}

impl Extent {
    /// `None` if a type holds itself, or is known only to serde.
    pub(super) fn of_parameters(parameters: &[Field]) -> Option<Self> {
        Self::of_fields(parameters, 16)
    }

    fn of_fields(fields: &[Field], levels: usize) -> Option<Self> {
        let inside = fields.iter().try_fold(Self::default(), |sum, field| {
            let value = Self::of_shape(&field.shape, &field.bounds, levels)?;
            let key =
                field.aliases.iter().fold(field.name.len(), |most, alias| most.max(alias.len()));
            Some(sum.beside(value.with_key(key)))
        });
        Some(inside?.enclosed(1))
    }

    fn of_shape(shape: &Shape, bounds: &Bounds, levels: usize) -> Option<Self> {
        let levels = levels.checked_sub(1)?;
        let most = bounds.max_count();
        let flat = |bytes| Self { bytes, depth: 0 };
        Some(match shape {
            Shape::Optional(inner) => Self::of_shape(inner, bounds, levels)?,
            Shape::Text => flat(most.saturating_mul(4).saturating_add(3)),
            Shape::List { item, .. } => Self::of_shape(item, bounds.each(), levels)?.enclosed(most),
            Shape::Map { key, value } => {
                let key = Self::of_shape(key, bounds.keys(), levels)?;
                Self::of_shape(value, bounds.each(), levels)?.with_key(key.bytes).enclosed(most)
            }
            // As if it were all of its variants at once, each under its name.
            Shape::Derived(derived) => {
                let all = (derived.variants)().iter().try_fold(flat(0), |sum, variant| {
                    let content = match variant.fields {
                        [inner] if variant.form == Form::Newtype => {
                            Self::of_shape(&inner.shape, &inner.bounds, levels)?
                        }
                        fields => Self::of_fields(fields, levels)?,
                    };
                    Some(sum.beside(content.with_key(variant.name.len() + 64)))
                });
                all?.enclosed(1)
            }
            Shape::Opaque { .. } => return None,
            // A number, also as text or as a key.
            _ => flat(64),
        })
    }

    fn with_key(self, length: usize) -> Self {
        Self { bytes: self.bytes.saturating_add(length).saturating_add(3), ..self }
    }

    fn beside(self, other: Self) -> Self {
        Self { bytes: self.bytes.saturating_add(other.bytes), depth: self.depth.max(other.depth) }
    }

    fn enclosed(self, times: usize) -> Self {
        Self { bytes: self.bytes.saturating_mul(times).saturating_add(2), depth: self.depth + 1 }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(limits: SizeLimits, arguments: Value) -> Result<(), Problem> {
        limits.check(arguments.as_object().unwrap())
    }

    #[test]
    fn one_byte_or_one_level_too_many_is_refused() {
        let limits = SizeLimits { bytes: 10, depth: 2 };
        assert!(check(limits, json!({"a": "xyz"})).is_ok());
        assert!(matches!(check(limits, json!({"a": "wxyz"})), Err(Problem::TooLarge(10))));
        assert!(check(limits, json!({"a": []})).is_ok());
        assert!(matches!(check(limits, json!({"a": [[]]})), Err(Problem::TooDeep(2))));
    }

    #[test]
    fn only_tight_bounds_spare_the_walk() {
        let extent = |max| {
            Extent::of_parameters(&[Field::new("a", "", Shape::Text, Bounds::between(0, max))])
        };
        assert!(SizeLimits::default().covers(extent(200)));
        assert!(!SizeLimits::default().covers(extent(2_000_000)));
        assert!(!SizeLimits::default().covers(None));
    }
}
