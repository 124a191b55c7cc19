//! A tool, as the constants that describe it and the expression that builds a runtime `Tool`.

use proc_macro2::TokenStream;
use quote::quote;

use super::adapter::adapter;
use super::contract::contract;
use super::field::field;
use crate::check::{Scope, Tool};
use crate::checklist::Checklist;

pub(super) struct ToolCode {
    /// The constants that `expression` uses, and the assertions about them.
    pub items: TokenStream,
    /// Builds the `Tool`. For a method, it needs the toolbox in a variable `__toolbox`.
    pub expression: TokenStream,
}

/// The code for one tool. `function` is the path by which to call the author's function.
pub(super) fn tool(
    tool: &Tool,
    function: &TokenStream,
    scope: &Scope,
    mut checklist: Checklist,
) -> ToolCode {
    let runtime = &tool.runtime;
    let mut fields = Vec::new();
    for parameter in &tool.signature.parameters {
        fields.push(field(&parameter.field, scope, runtime, &mut checklist));
    }
    let output = output(tool, scope);
    let contract = contract(tool, &fields, &output);

    // The author's own code has the warning for a deprecated type, or allows it.
    let lints = quote!(#[allow(deprecated)]);
    let field_items = fields.iter().filter_map(|field| field.item.as_ref());
    let mut items = quote!(#(#lints #field_items)*);
    let contract_reference = if tool.is_generic {
        let assertions = checklist.take_deferrable(runtime);
        quote!(&const { let __CONTRACT = #contract; #assertions __CONTRACT })
    } else {
        let contract = scope.replace_self(contract);
        items.extend(quote!(#lints const __CONTRACT: #runtime::Contract = #contract;));
        quote!(&__CONTRACT)
    };
    items.extend(checklist.into_items_with(&lints, runtime));

    let adapter = adapter(tool, &fields, function, &output);
    ToolCode { items, expression: quote!(#runtime::Tool::new(#contract_reference, #adapter)) }
}

/// The qualified path that has the `OUTPUT` and the `ERASE` of the return type.
fn output(tool: &Tool, scope: &Scope) -> TokenStream {
    let runtime = &tool.runtime;
    let Some(ty) = &tool.signature.return_type else {
        return quote!(<#runtime::OutputProbe<#runtime::NoOutput>>);
    };
    let conversion = tool.conversion.as_ref();
    if !scope.is_generic(ty) {
        return quote!(<#runtime::OutputProbe<#ty, #conversion>>);
    }
    // A probe would fall back for a generic type whose bounds do not prove the trait.
    match conversion {
        Some(conversion) => quote!(<#conversion as #runtime::Conversion<#ty>>),
        None => quote!(<#ty as #runtime::ToolOutput>),
    }
}
