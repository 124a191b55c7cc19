//! The return type of a tool.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ReturnType, Type, parse_quote};

use super::spelling::{custom_error_type, success_type};
use super::{RuntimePath, Scope};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::tokens::{self, elide_lifetimes, is_word};
use crate::syntax::{Location, source_text, ungroup_type};

/// The return type in a form that generated code can repeat. `impl Trait` and `!` have none.
pub(super) fn nameable(written: &ReturnType, checklist: &mut Checklist) -> Option<Type> {
    let ReturnType::Type(_, ty) = written else {
        return Some(parse_quote!(()));
    };
    let has_impl_trait = tokens::any(ty, |token| is_word(token, "impl"));
    if has_impl_trait || matches!(ungroup_type(ty), Type::Never(_)) {
        checklist.error(
            Location::of(ty),
            "a tool must name the type that it returns\n\
             help: write `Lazy<String>`\n\
             note: Lazy::new(..) takes an iterator, and Lazy::stream(..) a stream",
        );
        return None;
    }
    Some(Type::Verbatim(elide_lifetimes(ty)))
}

/// Asserts that a tool can return `ty`. The two halves of a `Result` are checked apart where they
/// are spelt out, so that an error underlines the half at fault.
pub(super) fn assert_returnable(
    ty: &Type,
    scope: &Scope,
    runtime: &RuntimePath,
    checklist: &mut Checklist,
) {
    let is_output = |ty: &TokenStream| quote!(<#runtime::OutputProbe<#ty>>::IS_OUTPUT);
    let success = success_type(ty);
    let error = custom_error_type(ty).filter(|error| !scope.is_generic(error));

    let success_text = source_text(success);
    let success_tokens = scope.replace_self(elide_lifetimes(success));
    let success_is_output = is_output(&success_tokens);
    let json_is_output = is_output(&quote!(#runtime::Json<#success_tokens>));
    let error_is_checked_apart = error.is_some();
    let call = quote! {
        check_return_type(&__CONTRACT, #runtime::checklist::ReturnType {
            success_text: #success_text,
            success_is_output: #success_is_output,
            json_is_output: #json_is_output,
            error_is_checked_apart: #error_is_checked_apart,
        })
    };
    checklist.assert_deferrable(Assertion::new(Location::of(success), call));

    if let Some(error) = error {
        let error_text = source_text(error);
        let error_tokens = scope.replace_self(elide_lifetimes(error));
        let converts = is_output(&quote!(::core::result::Result<(), #error_tokens>));
        let call = quote!(check_error_type(#error_text, #converts));
        checklist.assert_deferrable(Assertion::new(Location::of(error), call));
    }
}
