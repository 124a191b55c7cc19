//! What serde's attributes add to a field: a function that reads it, and a default.

use proc_macro2::TokenStream;
use quote::quote;

use crate::check::{Field, RuntimePath};

/// A `Decoder` that checks a value with the decoder `shown`, and then has `function` read it.
pub(super) fn read_with(
    field: &Field,
    shown: &TokenStream,
    function: &TokenStream,
    runtime: &RuntimePath,
) -> TokenStream {
    let ty = &field.ty;
    quote! {
        #runtime::Decoder::<#ty>::new(
            |__value, __bounds, __check| {
                __check.read_with(__value, __bounds, #shown, |__json| #function(__json))
            },
            |_| #shown.may_be_absent().then(<#runtime::InputProbe<#runtime::Native, #ty>>::NONE)?,
        )
    }
}

/// An expression for the default of `#[serde(default)]` and its JSON, if the field has one.
pub(super) fn default_with_json(field: &Field, runtime: &RuntimePath) -> Option<TokenStream> {
    let default = field.serde_default.as_ref()?;
    let ty = &field.ty;
    if field.read_with.is_some() && field.sent_as.is_some() {
        // Its type would write it in another form than the model sends.
        return Some(
            quote!(#runtime::with_json::<#ty>(#default, |_| ::core::option::Option::None, |_| #runtime::Value::Null)),
        );
    }
    let probe = quote!(<#runtime::InputProbe<#runtime::Native, #ty>>);
    Some(quote!(#runtime::with_json::<#ty>(#default, #probe::UNIT_NAME, #probe::TO_JSON)))
}
