//! The collector of a `#[toolbox]`: the function that returns its methods as a `ToolSet`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemImpl;
use syn::spanned::Spanned;

use super::tool::{ToolCode, tool};
use crate::check::{Method, RuntimePath, Scope, Toolbox};
use crate::checklist::Checklist;
use crate::syntax::tokens::respan;

pub(crate) fn toolbox(
    toolbox: Toolbox,
    header: &ItemImpl,
    mut checklist: Checklist,
) -> TokenStream {
    let Toolbox { runtime, scope, collector, methods, has_generic_keys } = toolbox;
    let generic_assertions = has_generic_keys.then(|| {
        let assertions = checklist.take_deferrable(&runtime);
        quote!(const { #assertions };)
    });
    let assertions = checklist.into_items(&runtime);
    if header.trait_.is_some() {
        return assertions;
    }
    let additions = methods.into_iter().map(|method| add_to_set(method, &scope, &runtime));
    let self_type = &header.self_ty;
    let (impl_generics, _, where_clause) = header.generics.split_for_impl();
    // If the type is not `Send` and `Sync`, the error belongs at its name.
    let shared_state = respan(quote!(#runtime::SharedState), self_type.span());
    quote! {
        #assertions

        impl #impl_generics #self_type #where_clause {
            /// The tools of this toolbox, which share it between their calls.
            #[must_use]
            pub fn #collector(
                __toolbox: impl ::core::convert::Into<#runtime::Arc<Self>>,
            ) -> #runtime::ToolSet
            where
                #self_type: #shared_state,
            {
                use #runtime::Fallback as _;
                #generic_assertions
                let __toolbox: #runtime::Arc<Self> = __toolbox.into();
                let mut __set = #runtime::ToolSet::new();
                #(#additions)*
                __set
            }
        }
    }
}

/// The block that adds one tool to `__set`. It keeps the tool's constants apart from the others'.
fn add_to_set(method: Method, scope: &Scope, runtime: &RuntimePath) -> TokenStream {
    let cfgs = &method.cfgs;
    let function = &method.tool.signature.function;
    let ToolCode { items, expression } =
        tool(&method.tool, &quote!(Self::#function), scope, method.checklist);
    quote! {
        #(#cfgs)*
        {
            #items
            let __toolbox = #runtime::Arc::clone(&__toolbox);
            #[allow(deprecated)]
            __set.__push(#expression);
        }
    }
}
