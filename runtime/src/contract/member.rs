//! The members of the JSON object that some fields make up.
//!
//! A plain field is one member, under its name and its aliases. A flattened field has no member of
//! its own: those of its type stand in its place.

use super::checklist::equal;
use super::{Contract, Derived, Field, Form, Layout, Shape, Tagging, Variant};

/// Stands for the keys of a flattened map, which takes any. No field can have this name.
pub(crate) const ANY_KEY: &str = "*";

/// A key that an object accepts.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub key: &'static str,
    /// The key that the schema shows, which is another if this one is an alias.
    pub name: &'static str,
}

/// Which member to find. A `const fn` can take no closure.
enum Search<'a> {
    Name(&'a str),
    NameOrAlias(&'a str),
    /// The one that follows this many others.
    After(usize),
}

impl Field {
    /// Whether the schema shows a member `name` for this field.
    #[inline]
    pub(crate) const fn has_member(&self, name: &str) -> bool {
        Search::Name(name).field(self).is_some()
    }

    pub(crate) const fn accepts_key(&self, key: &str) -> bool {
        Search::NameOrAlias(key).field(self).is_some()
    }

    pub(crate) const fn member(&self, index: usize) -> Option<Member> {
        Search::After(index).field(self)
    }

    /// Every key of this field. One that several variants have comes several times.
    pub(crate) fn members(&self) -> impl Iterator<Item = Member> {
        (0..).map_while(|index| self.member(index))
    }

    /// Whether a flattened field cannot be decoded from no members at all.
    pub(crate) fn needs_a_member(&self) -> bool {
        let Shape::Derived(derived) = self.shape.without_option() else { return false };
        let is_needy = |variant: &Variant| variant.fields.iter().any(Field::is_required);
        match derived.layout {
            Layout::Struct | Layout::Enum { tagging: Tagging::Untagged, .. } => {
                (derived.variants)().iter().all(is_needy)
            }
            _ => true,
        }
    }
}

impl Contract {
    /// Whether the author has declared a parameter that the model sends as `key`.
    pub(crate) const fn declares(&self, key: &str) -> bool {
        Search::NameOrAlias(key).fields(self.parameters).is_some()
    }
}

impl Search<'_> {
    const fn fields(&mut self, mut fields: &[Field]) -> Option<Member> {
        while let [field, rest @ ..] = fields {
            if let Some(member) = self.field(field) {
                return Some(member);
            }
            fields = rest;
        }
        None
    }

    #[inline]
    const fn field(&mut self, field: &Field) -> Option<Member> {
        match field.flattened {
            None if field.shape.is_injected() => None,
            None => self.named(field.name, field.aliases),
            Some(variants) => self.flattened(field.shape.without_option(), variants),
        }
    }

    const fn flattened(&mut self, shape: &Shape, mut variants: &[Variant]) -> Option<Member> {
        let tagging = match *shape {
            Shape::Map { .. } => return self.named(ANY_KEY, &[]),
            Shape::Derived(Derived { layout: Layout::Struct, .. }) => Tagging::Untagged,
            Shape::Derived(Derived { layout: Layout::Enum { tagging, .. }, .. }) => tagging,
            _ => return None,
        };
        if let Tagging::Internal { tag } | Tagging::Adjacent { tag, .. } = tagging
            && let Some(member) = self.named(tag, &[])
        {
            return Some(member);
        }
        while let [variant, rest @ ..] = variants {
            let found = match (tagging, variant.form) {
                (_, Form::Unit) => None,
                (Tagging::External, _) => self.named(variant.name, variant.aliases),
                (Tagging::Adjacent { content, .. }, _) => self.named(content, &[]),
                (Tagging::Internal { .. } | Tagging::Untagged, _) => self.fields(variant.fields),
            };
            if found.is_some() {
                return found;
            }
            variants = rest;
        }
        None
    }

    #[inline]
    const fn named(&mut self, name: &'static str, mut aliases: &[&'static str]) -> Option<Member> {
        if self.is_at(name) {
            return Some(Member { key: name, name });
        }
        if let Self::Name(_) = self {
            return None;
        }
        while let [alias, rest @ ..] = aliases {
            if self.is_at(alias) {
                return Some(Member { key: alias, name });
            }
            aliases = rest;
        }
        None
    }

    #[inline]
    const fn is_at(&mut self, key: &str) -> bool {
        match self {
            Self::Name(wanted) | Self::NameOrAlias(wanted) => equal(wanted, key),
            Self::After(0) => true,
            Self::After(others) => {
                *others -= 1;
                false
            }
        }
    }
}
