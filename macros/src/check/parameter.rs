//! A parameter of a tool: the type that its argument is decoded into, and how that is passed.

use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Ident, Pat, PatType, Type};

use super::field::{Flattening, WrittenField};
use super::key::Key;
use super::keys::Keys;
use super::rename_rule::{RenameRule, rename_rule};
use super::schemars::Sides;
use super::serde::{Position, SerdeAttributes};
use super::spelling::{first_argument_of, is_abstract, may_be_parameters, owned_form};
use super::text_lengths::text_lengths;
use super::{Field, RuntimePath, Scope};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::attribute::cfgs;
use crate::syntax::tokens::{self, elide_lifetimes, is_punct};
use crate::syntax::{Location, source_text, ungroup_type};

pub(super) const RENAME_ALL: Key = Key::string("rename_all", "camelCase");

pub(crate) struct Parameter {
    pub field: Field,
    pub passing: Passing,
}

/// How the adapter hands a decoded argument to the function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Passing {
    Value,
    /// As `&T`, borrowed from the owned form of `T`.
    Reference,
    /// As `Option<&T>`.
    OptionalReference,
}

/// How an argument gets to a parameter of some type.
pub(super) struct Decoding {
    /// The type that the JSON is decoded into, which owns its data.
    ty: Type,
    passing: Passing,
}

impl Decoding {
    /// The decoding of a parameter's type. There is none for an `impl` or `dyn` type, or for one
    /// that borrows in another way than `&T` and `Option<&T>` do.
    pub(super) fn of(ty: &Type, runtime: &RuntimePath) -> Option<Self> {
        let owner = |referent: &Type| quote!(<#referent as #runtime::Borrowed>::Owned);
        if let Some(referent) = lendable_referent(ty) {
            Self::new(&owner(referent), Passing::Reference)
        } else if let Some(referent) = first_argument_of("Option", ty).and_then(lendable_referent) {
            let owner = owner(referent);
            Self::new(&quote!(::core::option::Option<#owner>), Passing::OptionalReference)
        } else {
            Self::new(ty, Passing::Value)
        }
    }

    fn new(ty: &impl ToTokens, passing: Passing) -> Option<Self> {
        if is_abstract(ty) || tokens::any(ty, |token| is_punct(token, '&')) {
            return None;
        }
        Some(Self { ty: Type::Verbatim(elide_lifetimes(ty)), passing })
    }
}

/// The `T` of `&T`, if the adapter can lend one: it is neither `&mut T` nor `&'static T`.
fn lendable_referent(ty: &Type) -> Option<&Type> {
    let Type::Reference(reference) = ungroup_type(ty) else {
        return None;
    };
    let is_static = reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static");
    if is_static || reference.mutability.is_some() { None } else { Some(&reference.elem) }
}

/// Reports a parameter whose type has no [`Decoding`]. If it is clear which type was meant, this
/// returns the decoding of that one, so that the bounds can still be checked.
pub(super) fn refuse_type(
    written: &PatType,
    runtime: &RuntimePath,
    checklist: &mut Checklist,
) -> Option<Decoding> {
    let owned = if is_abstract(&written.ty) { None } else { Some(owned_form(&written.ty)) };
    let suggestion = owned.as_ref().map_or_else(|| "String".to_owned(), source_text);
    let error = Assertion::error(
        Location::of(&written.ty),
        format!(
            "an argument cannot be decoded into this type\n\
             help: write `{suggestion}`\n\
             note: a parameter is a concrete type that owns its data, or &T or Option<&T> of one"
        ),
    );
    checklist.assert(error.only_if(&cfgs(&written.attrs)));
    Decoding::of(&owned?, runtime)
}

/// The keys of a tool, or of its toolbox, that apply to every parameter.
#[derive(Clone, Default)]
pub(super) struct SharedKeys {
    rename_all: Option<RenameRule>,
    text: Option<Sides>,
}

impl SharedKeys {
    /// Reads `keys`. What they leave out is taken from `self`.
    pub(super) fn overridden(&self, keys: &Keys, scope: &Scope, checklist: &mut Checklist) -> Self {
        let rule = keys.string(RENAME_ALL, checklist).zip(keys.entry(RENAME_ALL));
        let rule = rule.map(|(word, entry)| rename_rule(entry, &word.value.value(), checklist));
        let text = match (text_lengths(keys, scope, checklist), self.text.clone()) {
            (Some(own), Some(block)) => {
                Some(Sides { min: own.min.or(block.min), max: own.max.or(block.max) })
            }
            (own, block) => own.or(block),
        };
        Self { rename_all: rule.or(self.rename_all), text }
    }
}

pub(super) fn parameter(
    index: usize,
    written: &PatType,
    decoding: Decoding,
    shared: &SharedKeys,
    runtime: &RuntimePath,
) -> Parameter {
    let Decoding { ty, passing } = decoding;
    let mut checklist = Checklist::default();
    let serde = SerdeAttributes::read(&written.attrs, Position::Parameter, &mut checklist);
    let (name, location, has_name) = match &*written.pat {
        Pat::Ident(binding) => {
            (binding.ident.unraw().to_string(), Location::of(&binding.ident), true)
        }
        pattern => (source_text(pattern), Location::of(pattern), serde.rename.is_some()),
    };
    let rule = shared.rename_all.filter(|_| has_name);
    let name = serde.json_name(name, rule, RenameRule::rename_field);
    let flattening = if serde.flatten {
        Flattening::Yes
    } else if may_be_parameters(&written.ty) {
        Flattening::IfParameters
    } else {
        Flattening::No
    };
    let attributes = &written.attrs;
    let field = WrittenField { index, name, location, ty, attributes, serde: &serde, flattening };
    let mut field = Field::new(field, shared.text.as_ref(), runtime);
    field.checklist.append(checklist, &[]);

    if has_name {
        field.check_name(serde.rename_location());
        keep_nested(&mut field, serde.rename.is_some());
    } else {
        // A pattern is right for a `Context` or for `Parameters`, so the compiler decides.
        let constant = &field.constant;
        let suggestion = format!("value_{}", index + 1);
        field.assert(quote!(missing_name(&#constant, #suggestion)));
    }
    field.require_doc();
    Parameter { field, passing }
}

/// With `max_bytes`, `Parameters` is a type like any other, and so one argument under its name.
fn keep_nested(field: &mut Field, is_meant: bool) {
    if field.flattening == Flattening::IfParameters && field.bounds.max_bytes.is_some() {
        field.flattening = Flattening::NestedParameters { is_meant };
    }
}

/// Has the compiler look for two parameters with one key, unless their names rule that out.
pub(super) fn assert_unique_names(
    function: &Ident,
    parameters: &[Parameter],
    checklist: &mut Checklist,
) {
    let fields = || parameters.iter().map(|parameter| &parameter.field);
    let is_repeated = |field: &Field| fields().filter(|other| other.name == field.name).count() > 1;
    if parameters.len() > 1 && fields().any(|field| field.has_other_keys() || is_repeated(field)) {
        let name = function.unraw().to_string();
        let call = quote!(check_unique_names(#name, __CONTRACT.parameters));
        checklist.assert_deferrable(Assertion::new(Location::of(function), call));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passing(ty: &str) -> Option<Passing> {
        let decoding = Decoding::of(&syn::parse_str(ty).unwrap(), &RuntimePath::default());
        decoding.map(|decoding| decoding.passing)
    }

    #[test]
    fn a_parameter_is_owned_or_borrows_at_the_top() {
        assert_eq!(passing("Option<Vec<String>>"), Some(Passing::Value));
        assert_eq!(passing("&'a [String]"), Some(Passing::Reference));
        assert_eq!(passing("std::option::Option<&str>"), Some(Passing::OptionalReference));
    }

    #[test]
    fn no_other_reference_and_no_abstract_type_can_be_decoded() {
        for ty in ["&mut String", "&'static str", "&[&str]", "Vec<&str>", "impl Read", "&dyn Read"]
        {
            assert_eq!(passing(ty), None, "{ty}");
        }
    }
}
