//! Structs, newtypes and enums with `#[derive(ToolInput)]`, laid out as serde would.

use serde_json::{Map, Value};

use super::check::{Step, respelt};
use super::{Check, Fields, Form, Layout, Problem, Repair, Shape, ToolInput, Variant};
use crate::wording;

/// The variant that a value names, and the part of the value that holds its fields.
struct Opened {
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

    fn with_fields(
        &mut self,
        value: Value,
        shape: &Shape,
        variants: &'static [Variant],
        build: &mut dyn FnMut(usize, &mut Fields<'_, '_>),
    ) -> Option<()> {
        let Shape::Derived(derived) = shape else { return None };
        let Opened { index, content, step } = match derived.layout {
            Layout::Struct | Layout::Newtype => Opened { index: 0, content: value, step: None },
            Layout::Enum { tag: Some(tag), .. } => self.tagged(value, tag, variants)?,
            Layout::Enum { has_data, .. } => self.named(value, has_data, variants)?,
        };
        let (variant, mark) = (&variants[index], self.mark());
        let outcome = if variant.form == Form::Newtype {
            self.newtype(content, variant, &mut |fields| build(index, fields))
        } else {
            self.object(content).map(|object| {
                let mark = self.mark();
                build(index, &mut Fields::of_object(object, variant.fields, self));
                if self.mark() == mark && variant.form == Form::Struct {
                    self.leaf(|| "{}".into());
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
        if self.newtypes > 4 * self.rules.limits.depth {
            return self.fault(|check| Problem::TooDeep(check.rules.limits.depth));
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
    ) -> Option<Opened> {
        let mut object = self.object(value)?;
        let may_be_respelt = self.may_repair() && !object.contains_key(tag);
        let keys = object.keys().map(String::as_str).filter(|_| may_be_respelt);
        let key = respelt(tag, keys).map(str::to_owned);
        let mark = self.mark();
        if let Some(key) = &key {
            self.repair(Repair::Renamed(tag));
            self.place_at_key(mark, key);
        }
        let mark = self.mark();
        let index = match object.remove(key.as_deref().unwrap_or(tag)) {
            Some(Value::String(name)) => self.choice(name, variants, |_| true),
            Some(other) => self.mismatch("string", &other),
            None => {
                self.fault(|_| Problem::MissingTag(variants.iter().map(|it| it.name).collect()))
            }
        };
        self.place(mark, Step::Name(tag));
        Some(Opened { index: index?, content: Value::Object(object), step: None })
    }

    /// `"name"`, or `{"name": content}` for a variant with data.
    fn named(
        &mut self,
        value: Value,
        has_data: bool,
        variants: &'static [Variant],
    ) -> Option<Opened> {
        let value = if has_data { self.unquote(value, "object")? } else { value };
        let is_unit = |variant: &Variant| variant.form == Form::Unit;
        match value {
            Value::String(name) => {
                let index = self.choice(name, variants, is_unit)?;
                Some(Opened { index, content: Value::Object(Map::new()), step: None })
            }
            Value::Object(object) if has_data && object.len() == 1 => {
                let (name, content) = object.into_iter().next()?;
                let index = self.choice(name, variants, |variant| !is_unit(variant))?;
                self.depth += 1;
                Some(Opened { index, content, step: Some(variants[index].name) })
            }
            other if has_data => {
                self.fault(|_| Problem::Forms { variants, got: wording::typed_echo(&other, true) })
            }
            other => self.mismatch("string", &other),
        }
    }

    fn choice(
        &mut self,
        name: String,
        variants: &'static [Variant],
        fits: impl Fn(&Variant) -> bool,
    ) -> Option<usize> {
        let fitting = || variants.iter().filter(|it| fits(it)).map(|it| it.name);
        let index_of = |name: &str| variants.iter().position(|it| it.name == name && fits(it));
        let found = index_of(&name).or_else(|| {
            let found = respelt(&name, fitting()).filter(|_| self.may_repair())?;
            self.repair(Repair::Respelt(if self.in_secret { wording::SECRET } else { found }));
            index_of(found)
        });
        let Some(found) = found else {
            return self.fault(|check| {
                let is_hidden = check.in_secret || (check.has_secrets && name.contains('{'));
                let got = wording::echo(&name.as_str().into(), is_hidden);
                match fitting().count() == variants.len() {
                    true => Problem::Choice { allowed: fitting().collect(), got },
                    false => Problem::Forms { variants, got },
                }
            });
        };
        self.leaf(|| Value::from(variants[found].name).to_string());
        Some(found)
    }
}
