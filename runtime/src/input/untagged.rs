//! Enums with `#[serde(untagged)]`, whose variant is found by trying each.

use serde_json::Value;

use super::derived::Build;
use super::note::Problem;
use super::weight::Weight;
use super::{Check, ToolInput, echo};
use crate::contract::wording::expected_type;
use crate::contract::{ANY_KEY, Derived, Field, Form, Layout, Shape, Variant};

/// Variants that hold each other could be tried without a useful end. So all the attempts at one
/// value may together read it this many times, and a small value this many bytes more.
const MAX_READINGS: usize = 32;
const SPARE_BYTES: usize = 10_000;

impl Check<'_> {
    /// Decodes the first variant that takes `value` as it is, or else the only one that takes it
    /// with repairs.
    pub fn untagged<T: ToolInput>(&mut self, value: Value, build: Build<T>) -> Option<T> {
        let mut fitting = T::VARIANTS.iter().enumerate().filter(|(_, form)| fits(form, &value));
        if let (Some((index, _)), None) = (fitting.next(), fitting.next())
            && (value.is_object() || value.is_array())
        {
            return self.untagged_variant(index, value, build);
        }
        let weight = Weight::of(&value);
        let is_outermost = self.bytes_to_try.is_none();
        self.bytes_to_try.get_or_insert(weight.bytes.saturating_mul(MAX_READINGS) + SPARE_BYTES);
        let outer_depth = self.untagged_depth.replace(self.depth);
        let decoded = self.try_variants(&value, weight, build);
        self.untagged_depth = outer_depth;
        if is_outermost {
            self.bytes_to_try = None;
        }
        decoded
    }

    fn try_variants<T: ToolInput>(
        &mut self,
        value: &Value,
        weight: Weight,
        build: Build<T>,
    ) -> Option<T> {
        let room = self.room;
        let mut attempts = Vec::new();
        for index in 0..T::VARIANTS.len() {
            self.bytes_to_try = self.bytes_to_try.map(|left| left.saturating_sub(weight.bytes));
            self.reserve(weight.memory())?;
            let attempt = (self.bytes_to_try != Some(0))
                .then(|| self.attempt(|check| check.untagged_variant(index, value.clone(), build)));
            match attempt.filter(|_| self.bytes_to_try != Some(0)) {
                Some(attempt) if attempt.is_exact() => {
                    self.room = room;
                    return self.adopt(attempt);
                }
                Some(attempt) => {
                    // Only an attempt that has built something still holds its copy.
                    if !attempt.is_valid() {
                        self.room.bytes += weight.memory();
                    }
                    self.reserve(attempt.taken.bytes)?;
                    attempts.push(attempt);
                }
                None => {
                    self.room = room;
                    return self.fault(|_| Problem::TooManyReadings);
                }
            }
        }
        self.room = room;

        // Without a reading, the faults to show are those of the variant that came nearest.
        if attempts.iter().any(|attempt| attempt.is_valid()) {
            attempts.retain(|attempt| attempt.is_valid());
        } else {
            attempts.retain(|attempt| !attempt.has_wrong_type());
            let fewest = attempts.iter().map(|attempt| attempt.slips()).min();
            attempts.retain(|attempt| Some(attempt.slips()) == fewest);
        }
        match <[_; 1]>::try_from(attempts) {
            Ok([only]) => self.adopt(only),
            Err(_) => self.fault(|check| {
                let got = echo::typed_echo(value, check.in_secret || check.mode.has_secrets);
                Problem::Untagged { variants: T::VARIANTS, got }
            }),
        }
    }

    fn untagged_variant<T: ToolInput>(
        &mut self,
        index: usize,
        value: Value,
        build: Build<T>,
    ) -> Option<T> {
        let variant = &T::VARIANTS[index];
        let content = match (variant.form, value) {
            (Form::Unit, Value::Null) => {
                self.keep_value(|| "null".into());
                Value::Object(Default::default())
            }
            (Form::Unit, other) => return self.mismatch("null", &other),
            (_, content) => content,
        };
        let mut built = None;
        self.variant(variant, content, &mut |fields| built = build(index, fields));
        built
    }
}

/// Whether a list or an object may be this variant, going by its type and its keys alone.
fn fits(variant: &Variant, value: &Value) -> bool {
    let Some(inner) = variant.newtype_field() else {
        return variant.form == Form::Struct && has_keys_of(variant.fields, value);
    };
    match inner.shape.on_wire(&inner.bounds).0 {
        Shape::Derived(Derived { layout: Layout::Struct, variants, .. }) => {
            has_keys_of(variants()[0].fields, value)
        }
        _ => {
            let expected = expected_type(&inner.shape, &inner.bounds);
            expected == "non-null" || expected == echo::type_name(value)
        }
    }
}

fn has_keys_of(fields: &[Field], value: &Value) -> bool {
    let Value::Object(object) = value else { return false };
    let is_known = |key: &str| fields.iter().any(|field| field.has_member(key));
    let is_missing = |field: &Field| {
        field.flattened.is_none() && field.is_required() && !object.contains_key(field.name)
    };
    (is_known(ANY_KEY) || object.keys().all(|key| is_known(key))) && !fields.iter().any(is_missing)
}
