//! Structs, newtypes and enums with `#[derive(ToolInput)]`, laid out as serde would.

use serde_json::{Map, Value};

use super::check::Step;
use super::names::respelt;
use super::note::{Problem, Repair};
use super::{Check, Decoder, Fields, ToolInput, echo};
use crate::contract::{Bounds, Derived, Field, Form, Layout, Shape, Tagging, Variant};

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

/// Generated code that builds the variant with this index from its fields.
pub(super) type Build<T> = fn(usize, &mut Fields<'_, '_>) -> Option<T>;

/// The variant that a value names, and the part of the value that holds its fields.
struct Chosen {
    index: usize,
    content: Value,
    /// The key around the content, if there is one.
    step: Option<&'static str>,
}

impl Check<'_> {
    /// Finds the variant, then lets `build` take its fields.
    pub fn derived<T: ToolInput>(&mut self, value: Value, build: Build<T>) -> Option<T> {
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
            Layout::Enum { tagging: Tagging::Internal { tag }, .. } => {
                self.tagged(value, tag, variants)?
            }
            Layout::Enum { tagging: Tagging::Adjacent { tag, content }, .. } => {
                let chosen = self.tagged(value, tag, variants)?;
                self.adjacent(chosen, content, shape, variants)?
            }
            Layout::Enum { has_data, .. } => self.named(value, has_data, variants)?,
        };
        let mark = self.mark();
        self.depth += usize::from(step.is_some());
        let outcome = self.variant(&variants[index], content, &mut |fields| build(index, fields));
        if let Some(step) = step {
            self.depth -= 1;
            self.place(mark, Step::Name(step));
        }
        outcome
    }

    /// Lets `build` take the fields of `variant` from its content.
    pub(super) fn variant(
        &mut self,
        variant: &'static Variant,
        content: Value,
        build: &mut dyn FnMut(&mut Fields<'_, '_>),
    ) -> Option<()> {
        if variant.form == Form::Newtype {
            return self.newtype(content, variant, build);
        }
        let object = self.object(content)?;
        let mark = self.mark();
        build(&mut Fields::of_object(object, variant.fields, self));
        if self.mark() == mark && variant.form == Form::Struct {
            self.keep_value(|| "{}".into());
        }
        Some(())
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

    /// `{"type": "name", "key": content}`, once the tag has been taken from it.
    fn adjacent(
        &mut self,
        chosen: Chosen,
        key: &'static str,
        shape: &Shape,
        variants: &'static [Variant],
    ) -> Option<Chosen> {
        let variant = &variants[chosen.index];
        if variant.form == Form::Unit {
            return Some(chosen);
        }
        let field = match variant.newtype_field() {
            Some(inner) => Field::new(key, "", *inner.shape.without_option(), inner.bounds),
            None => Field::new(key, "", *shape, Bounds::NONE),
        };
        let object = self.object(chosen.content)?;
        let undecoded = Decoder::required(|content, _, _| Some(content));
        let content = Fields::of_object(object, &[field], self).take(undecoded)?;
        Some(Chosen { index: chosen.index, content, step: Some(key) })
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
        let aliased = || {
            let has_alias = |variant: &&Variant| variant.aliases.contains(&&*name) && fits(variant);
            variants.iter().find(has_alias).map(|variant| variant.name)
        };
        if index.is_none()
            && self.may_repair()
            && let Some(meant) = aliased().or_else(|| respelt(&name, fitting()))
        {
            self.respelt(meant);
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
