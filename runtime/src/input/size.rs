//! The server's limits on the size, width and depth of a call's arguments, whatever the tool declares.

use serde_json::{Map, Value};

use super::note::Problem;
use super::weight::{KEY, LIST, OBJECT, Weight};
use super::wording;
use crate::contract::{Bounds, Failure, Field, Form, Shape};

/// Each is counted as in a [`Weight`].
#[derive(Clone, Copy)]
pub(crate) struct SizeLimits {
    pub bytes: usize,
    pub values: usize,
    pub depth: usize,
}

impl Default for SizeLimits {
    fn default() -> Self {
        Self { bytes: 4 << 20, values: 250_000, depth: 32 }
    }
}

impl SizeLimits {
    /// The limit on values that goes with a limit of `bytes`. It is never below the default.
    pub(crate) fn values_for(bytes: usize) -> usize {
        let default = Self::default();
        default.values.saturating_mul(bytes.div_ceil(default.bytes).max(1))
    }

    /// Whether bounds that allow this much keep arguments within the limits by themselves.
    pub(super) fn covers(self, extent: Weight) -> bool {
        extent.bytes <= self.bytes && extent.values <= self.values && extent.depth <= self.depth
    }

    /// Stops at the first byte, value or level too many.
    pub(super) fn check(self, arguments: &Map<String, Value>) -> Result<Weight, Problem> {
        let mut walk =
            Walk { limits: self, weight: Weight { values: OBJECT, ..Weight::default() } };
        walk.members(arguments, 1)?;
        Ok(walk.weight)
    }

    /// For a value that was sent as JSON text, and so stood at `depth` as a mere string.
    pub(super) fn check_at(self, value: &Value, depth: usize) -> Result<Weight, Problem> {
        let mut walk = Walk { limits: self, weight: Weight::default() };
        walk.value(value, depth)?;
        Ok(walk.weight)
    }

    /// What a check says of arguments with too many bytes, for a transport that will not build them.
    #[cfg_attr(not(any(feature = "stdio", feature = "http")), expect(dead_code))]
    pub(crate) fn too_large(self) -> Failure {
        wording::of_arguments(Problem::TooLarge(self.bytes))
    }

    /// The same, of too many values.
    #[cfg_attr(not(any(feature = "stdio", feature = "http")), expect(dead_code))]
    pub(crate) fn too_wide(self) -> Failure {
        wording::of_arguments(Problem::TooWide(self.values))
    }
}

/// What a walk of the arguments has counted so far.
struct Walk {
    limits: SizeLimits,
    weight: Weight,
}

impl Walk {
    fn members(&mut self, map: &Map<String, Value>, depth: usize) -> Result<(), Problem> {
        self.descend(depth)?;
        map.iter().try_for_each(|(key, value)| {
            self.count(key.len() + 3, KEY)?;
            self.value(value, depth)
        })
    }

    fn value(&mut self, value: &Value, depth: usize) -> Result<(), Problem> {
        match value {
            Value::String(text) => self.count(text.len() + 3, 1),
            Value::Array(items) => {
                self.count(2, LIST)?;
                self.descend(depth + 1)?;
                items.iter().try_for_each(|item| self.value(item, depth + 1))
            }
            Value::Object(map) => {
                self.count(2, OBJECT)?;
                self.members(map, depth + 1)
            }
            _ => self.count(2, 1),
        }
    }

    fn descend(&mut self, depth: usize) -> Result<(), Problem> {
        self.weight.depth = self.weight.depth.max(depth);
        if depth > self.limits.depth {
            return Err(Problem::TooDeep(self.limits.depth));
        }
        Ok(())
    }

    fn count(&mut self, bytes: usize, values: usize) -> Result<(), Problem> {
        self.weight.bytes += bytes;
        self.weight.values += values;
        if self.weight.bytes > self.limits.bytes {
            return Err(Problem::TooLarge(self.limits.bytes));
        }
        if self.weight.values > self.limits.values {
            return Err(Problem::TooWide(self.limits.values));
        }
        Ok(())
    }
}

/// The most that valid arguments can weigh. `None` if a type holds itself, or is known only to serde.
pub(super) fn extent(parameters: &[Field]) -> Option<Weight> {
    extent_of_fields(parameters, 16)
}

fn extent_of_fields(fields: &[Field], levels: usize) -> Option<Weight> {
    let inside = fields.iter().try_fold(Weight::default(), |sum, field| {
        let value = extent_of_shape(&field.shape, &field.bounds, levels)?;
        let key = field.aliases.iter().fold(field.name.len(), |most, alias| most.max(alias.len()));
        Some(sum.beside(value.with_key(key)))
    });
    Some(inside?.enclosed(OBJECT, 1))
}

fn extent_of_shape(shape: &Shape, bounds: &Bounds, levels: usize) -> Option<Weight> {
    let levels = levels.checked_sub(1)?;
    let most = bounds.max_count();
    let flat = |bytes| Weight { values: 1, bytes, depth: 0 };
    Some(match shape {
        Shape::Optional(inner) => extent_of_shape(inner, bounds, levels)?,
        Shape::Text => flat(most.saturating_mul(4).saturating_add(3)),
        Shape::List { item, .. } => {
            extent_of_shape(item, bounds.each(), levels)?.enclosed(LIST, most)
        }
        Shape::Map { key, value } => {
            let key = extent_of_shape(key, bounds.keys(), levels)?;
            let value = extent_of_shape(value, bounds.each(), levels)?;
            value.with_key(key.bytes).enclosed(OBJECT, most)
        }
        // As if it were all of its variants at once, each under its name.
        Shape::Derived(derived) => {
            let all = (derived.variants)().iter().try_fold(flat(0), |sum, variant| {
                let content = match variant.fields {
                    [inner] if variant.form == Form::Newtype => {
                        extent_of_shape(&inner.shape, &inner.bounds, levels)?
                    }
                    fields => extent_of_fields(fields, levels)?,
                };
                Some(sum.beside(content.with_key(variant.name.len() + 64)))
            });
            all?.enclosed(OBJECT, 1)
        }
        Shape::Opaque { .. } => return None,
        // A number, also as text or as a key.
        _ => flat(64),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(limits: SizeLimits, arguments: Value) -> Result<Weight, Problem> {
        limits.check(arguments.as_object().unwrap())
    }

    #[test]
    fn one_byte_or_one_level_too_many_is_refused() {
        let limits = SizeLimits { bytes: 10, depth: 2, ..SizeLimits::default() };
        assert!(check(limits, json!({"a": "xyz"})).is_ok());
        assert!(matches!(check(limits, json!({"a": "wxyz"})), Err(Problem::TooLarge(10))));
        assert!(check(limits, json!({"a": []})).is_ok());
        assert!(matches!(check(limits, json!({"a": [[]]})), Err(Problem::TooDeep(2))));
    }

    #[test]
    fn only_tight_bounds_spare_the_walk() {
        let of_text = |max| extent(&[Field::new("a", "", Shape::Text, Bounds::between(0, max))]);
        assert!(SizeLimits::default().covers(of_text(200).unwrap()));
        assert!(!SizeLimits::default().covers(of_text(2_000_000).unwrap()));
        let flags = Shape::List { item: &Shape::Bool, unique: false };
        let list = extent(&[Field::new("a", "", flags, Bounds::between(0, 200))]).unwrap();
        assert!(!SizeLimits { values: 200, ..SizeLimits::default() }.covers(list));
    }
}
