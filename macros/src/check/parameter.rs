//! A parameter of a tool: the type that its argument is decoded into, and how that is passed.

use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Pat, PatType, Type};

use super::spelling::{first_argument_of, is_abstract, owned_form};
use super::{Field, RuntimePath};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::attribute::cfgs;
use crate::syntax::tokens::{self, elide_lifetimes, is_punct};
use crate::syntax::{Location, source_text, ungroup_type};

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

pub(super) fn parameter(
    index: usize,
    written: &PatType,
    decoding: Decoding,
    runtime: &RuntimePath,
) -> Parameter {
    let Decoding { ty, passing } = decoding;
    let new_field = |name, location| Field::new(index, name, location, ty, &written.attrs, runtime);
    let mut field = if let Pat::Ident(binding) = &*written.pat {
        let mut field = new_field(binding.ident.unraw().to_string(), Location::of(&binding.ident));
        field.check_name(None);
        field
    } else {
        // A pattern such as `_` is right for a `Context`, so the compiler decides.
        let mut field = new_field(source_text(&written.pat), Location::of(&written.pat));
        let constant = &field.constant;
        let suggestion = format!("value_{}", index + 1);
        field.assert(quote!(missing_name(&#constant, #suggestion)));
        field
    };
    field.require_doc();
    Parameter { field, passing }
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
