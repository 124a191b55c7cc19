//! Structs, newtypes and enums with `#[derive(ToolInput)]`, laid out as serde would.

use serde_json::{Map, Value};

use super::check::{Problem, Repair, Step};
use super::names::respelt;
use super::{Check, Fields, ToolInput, echo};
use crate::contract::text::SECRET;
use crate::contract::{Derived, Form, Layout, Shape, Variant};

impl Shape {
    /// The shape of a type with the derive.
    pub const fn derived<T: ToolInput>(
        layout: Layout,
        unit_names: &'static [&'static str],
    ) -> Self {
        Self::Derived(Derived {
            layout,
            unit_names,
            variants: || T::VARIANTS,
            type_name: std::any::type_name::<T>,
        })
    }
}

/// The variant that a value names, and the part of the value that holds its fields.
struct Chosen {
    index: usize,
    content: Value,
    /// The variant's name, if it is a key around the content.
    step: Option<&'static str>,
}

impl Check<'_> {
    /// Finds the variant, then lets `build` take its fields.
    pub fn derived<T: ToolInput>(
        &mut self,
        value: Value,
        build: fn(usize, &mut Fields<'_, '_>) -> Option<T>,
    ) -> Option<T> {
        let mut built = None;
        self.with_fields(value, &T::SHAPE, T::VARIANTS, &mut |index, fields| {
            built = build(index, fields);
        });
        built
    }

    /// The part of `derived` that does not depend on the type, and so is compiled once.
    fn with_fields(
        &mut self,
        value: Value,
        shape: &Shape,
        variants: &'static [Variant],
        build: &mut dyn FnMut(usize, &mut Fields<'_, '_>),
    ) -> Option<()> {
        let Shape::Derived(derived) = shape else { return None };
        let Chosen { index, content, step } = match derived.layout {
            Layout::Struct | Layout::Newtype => Chosen { index: 0, content: value, step: None },
            Layout::Enum { tag: Some(tag), .. } => self.tagged(value, tag, variants)?,
            Layout::Enum { has_data, .. } => self.named(value, has_data, variants)?,
        };
        let variant = &variants[index];
        let mark = self.mark();
        let outcome = if variant.form == Form::Newtype {
            self.newtype(content, variant, &mut |fields| build(index, fields))
        } else {
            self.object(content).map(|object| {
                let mark = self.mark();
                build(index, &mut Fields::of_object(object, variant.fields, self));
                if self.mark() == mark && variant.form == Form::Struct {
                    self.keep_value(|| "{}".into());
                }
            })
        };
        if let Some(step) = step {
            self.depth -= 1;
            self.place(mark, Step::Name(step));
        }
        outcome
    }

    fn newtype(
        &mut self,
        content: Value,
        variant: &'static Variant,
        build: &mut dyn FnMut(&mut Fields<'_, '_>),
    ) -> Option<()> {
        // A newtype that holds itself adds no level to the JSON, so only this count ends it.
        if self.newtypes > 4 * self.rules.size.depth {
            return self.fault(|check| Problem::TooDeep(check.rules.size.depth));
        }
        self.newtypes += 1;
        build(&mut Fields::of_newtype(content, variant.fields, self));
        self.newtypes -= 1;
        Some(())
    }

    /// `{"type": "name", ..fields}`.
    fn tagged(
        &mut self,
        value: Value,
        tag: &'static str,
        variants: &'static [Variant],
    ) -> Option<Chosen> {
        let mut object = self.object(value)?;
        let key = if self.may_repair() && !object.contains_key(tag) {
            respelt(tag, object.keys().map(String::as_str)).map(str::to_owned)
        } else {
            None
        };
        let mark = self.mark();
        if let Some(key) = &key {
            self.repair(Repair::Renamed(tag));
            self.place_at_key(mark, key);
        }
        let mark = self.mark();
        let index = match object.remove(key.as_deref().unwrap_or(tag)) {
            Some(Value::String(name)) => self.choice(name, variants, |_| true),
            Some(other) => self.mismatch("string", &other),
            None => self.fault(|_| {
                Problem::MissingTag(variants.iter().map(|variant| variant.name).collect())
            }),
        };
        self.place(mark, Step::Name(tag));
        Some(Chosen { index: index?, content: Value::Object(object), step: None })
    }

    /// `"name"`, or `{"name": content}` for a variant with data.
    fn named(
        &mut self,
        value: Value,
        has_data: bool,
        variants: &'static [Variant],
    ) -> Option<Chosen> {
        let value = if has_data { self.unquote(value, "object")? } else { value };
        let is_unit = |variant: &Variant| variant.form == Form::Unit;
        match value {
            Value::String(name) => {
                let index = self.choice(name, variants, is_unit)?;
                Some(Chosen { index, content: Value::Object(Map::new()), step: None })
            }
            Value::Object(object) if has_data && object.len() == 1 => {
                let (name, content) = object.into_iter().next()?;
                let index = self.choice(name, variants, |variant| !is_unit(variant))?;
                self.depth += 1;
                Some(Chosen { index, content, step: Some(variants[index].name) })
            }
            other if has_data => {
                self.fault(|_| Problem::Forms { variants, got: echo::typed_echo(&other, true) })
            }
            other => self.mismatch("string", &other),
        }
    }

    /// The index of the variant called `name`, among those that `fits` allows in this form.
    fn choice(
        &mut self,
        name: String,
        variants: &'static [Variant],
        fits: impl Fn(&Variant) -> bool,
    ) -> Option<usize> {
        let fitting =
            || variants.iter().filter(|variant| fits(variant)).map(|variant| variant.name);
        let index_of =
            |name: &str| variants.iter().position(|variant| variant.name == name && fits(variant));
        let mut index = index_of(&name);
        if index.is_none()
            && self.may_repair()
            && let Some(meant) = respelt(&name, fitting())
        {
            self.repair(Repair::Respelt(if self.in_secret { SECRET } else { meant }));
            index = index_of(meant);
        }
        let Some(index) = index else {
            return self.fault(|check| {
                let is_hidden = check.in_secret || (check.mode.has_secrets && name.contains('{'));
                let got = echo::echo(&name.as_str().into(), is_hidden);
                if fitting().count() == variants.len() {
                    Problem::Choice { allowed: fitting().collect(), got }
                } else {
                    Problem::Forms { variants, got }
                }
            });
        };
        self.keep_value(|| Value::from(variants[index].name).to_string());
        Some(index)
    }
}
