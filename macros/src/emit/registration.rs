//! How `tools![..]` and a toolbox find the tools that were declared.
//!
//! A free function cannot carry its contract, and a type of the same name would collide with
//! `mod search` or hide a crate such as `glob`. So each tool gets a marker type with a name of its
//! own, and an impl that ties a hash of the function's name to that marker. `tools![name]` uses the
//! marker if it is in scope. If it is not, as after `use module::name`, the impl is the only one
//! with that hash, and type inference finds it.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::tool::tool;
use crate::check::{Scope, Tool, Toolbox};
use crate::checklist::Checklist;
use crate::syntax::{ImplBlock, ToolList};

pub(crate) fn function_tool(
    model: &Tool,
    visibility: &syn::Visibility,
    list: Checklist,
) -> TokenStream {
    let (private, function) = (&model.private, &model.signature.function);
    let (marker, hash) = (marker(function), hash(function));
    let (items, tool) = tool(model, &quote!(#function), &Scope::default(), list);
    let identity = match model.signature.is_callable {
        true => quote!(#function),
        false => quote!(()),
    };
    // rustc's dead-code lint does not look into a derived `Clone`. With the only mention of the
    // function in there, a tool that no `tools![..]` names is reported as never used.
    quote! {
        #[doc(hidden)]
        #visibility struct #marker;

        const _: () = {
            use #private::Fallback as _;
            #items

            #[diagnostic::do_not_recommend]
            impl<F> #private::Names<#hash, #marker, F> for #private::Registry {}

            impl #private::Declared for #marker {
                fn tool() -> ::core::option::Option<#private::Tool> {
                    struct __Unseen(::core::option::Option<#private::Tool>);

                    #[automatically_derived]
                    #[allow(deprecated)]
                    impl ::core::clone::Clone for __Unseen {
                        fn clone(&self) -> Self {
                            Self(::core::option::Option::Some(#tool.of_function(&#identity)))
                        }
                    }
                    ::core::clone::Clone::clone(&__Unseen(::core::option::Option::None)).0
                }
            }
        };
    }
}

pub(crate) fn tool_set(ToolList { krate, tools }: &ToolList) -> TokenStream {
    let additions = tools.iter().filter_map(|(attributes, path)| {
        let mut module = path.clone();
        let name = module.segments.pop()?.ident;
        let (marker, hash, text) = (marker(&name), hash(&name), name.to_string());
        let (colons, module) = (module.leading_colon, module.segments.iter());
        let import = (path.segments.len() > 1).then(|| quote!(use #colons #(#module::)* *;));
        let add = Ident::new("__add", name.span());
        let mut hash = Literal::u64_suffixed(hash);
        hash.set_span(name.span());
        let hash = quote_spanned!(name.span()=> ::<#hash, _, _>);
        // As a pattern, the marker's name is the marker if it is in scope, and a binding if not.
        // If the path names nothing, the tuple has no type, so that error gets no follower.
        Some(quote! {
            #(#attributes)*
            (&mut __set, &#path).0.#add #hash(&#path, #text, { #import |#marker| {} });
        })
    });
    quote!({
        let mut __set = #krate::ToolSet::new();
        #(#additions)*
        __set
    })
}

pub(crate) fn toolbox(toolbox: Toolbox, block: &ImplBlock, list: Checklist) -> TokenStream {
    let Toolbox { private, scope, collector, tools } = toolbox;
    let mistakes = list.into_items(&private);
    if block.header.trait_.is_some() {
        return mistakes;
    }
    let additions = tools.into_iter().map(|(conditions, model, list)| {
        let function = &model.signature.function;
        let (items, tool) = tool(&model, &quote!(Self::#function), &scope, list);
        quote! {
            #(#conditions)*
            {
                #items
                let __toolbox = #private::Arc::clone(&__toolbox);
                __set.__push(#tool);
            }
        }
    });
    let self_type = &block.header.self_ty;
    let (generics, _, where_clause) = block.header.generics.split_for_impl();
    let shared = quote!(#private::SharedState).into_iter().map(|mut token| {
        token.set_span(self_type.span());
        token
    });
    quote! {
        #mistakes

        impl #generics #self_type #where_clause {
            /// The tools of this toolbox, which share it between their calls.
            #[must_use]
            #[allow(deprecated)]
            pub fn #collector(
                __toolbox: impl ::core::convert::Into<#private::Arc<Self>>,
            ) -> #private::ToolSet
            where
                #self_type: #(#shared)*,
            {
                use #private::Fallback as _;
                let __toolbox: #private::Arc<Self> = __toolbox.into();
                let mut __set = #private::ToolSet::new();
                #(#additions)*
                __set
            }
        }
    }
}

fn marker(function: &Ident) -> Ident {
    format_ident!("__tool_{}", function.unraw(), span = Span::call_site())
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
fn hash(function: &Ident) -> u64 {
    let name = function.unraw().to_string();
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
