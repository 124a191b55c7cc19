//! How `tools![..]` finds the tool that was declared on a free function.
//!
//! A function cannot carry its contract, and a type of the same name would collide with
//! `mod search` or hide a crate such as `glob`. So each tool gets a marker type with a name of its
//! own, and an impl that ties a hash of the function's name to that marker. `tools![name]` uses the
//! marker if it is in scope. If it is not, as after `use module::name`, the impl is the only one
//! with that hash, and type inference finds it.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Visibility;
use syn::ext::IdentExt;

use super::tool::ToolCode;
use crate::check::{Scope, Tool};
use crate::checklist::Checklist;
use crate::syntax::{ListedTool, ToolList};

/// The marker type of a free function, and the impls through which `tools![..]` gets its tool.
pub(crate) fn function_tool(
    tool: &Tool,
    visibility: &Visibility,
    checklist: Checklist,
) -> TokenStream {
    let runtime = &tool.runtime;
    let function = &tool.signature.function;
    let marker = marker_type(function);
    let hash = name_hash(function);
    let ToolCode { items, expression } =
        super::tool::tool(tool, &quote!(#function), &Scope::default(), checklist);
    // The runtime compares this with what `tools![..]` names. Of a refused function, such as a
    // generic one, the mere mention could be a second error.
    let identity = if tool.signature.is_callable { quote!(#function) } else { quote!(()) };
    let readers = mention_readers(tool);
    // rustc's dead-code lint does not look into a derived `Clone`. With the only mention of the
    // function in there, a tool that no `tools![..]` names is reported as never used.
    quote! {
        #[doc(hidden)]
        #visibility struct #marker;

        const _: () = {
            use #runtime::Fallback as _;
            #items

            #[diagnostic::do_not_recommend]
            impl<F> #runtime::Names<#hash, #marker, F> for #runtime::Registry {}

            impl #runtime::Declared for #marker {
                fn tool() -> ::core::option::Option<#runtime::Tool> {
                    #readers
                    struct __HiddenFromLint(::core::option::Option<#runtime::Tool>);

                    #[automatically_derived]
                    #[allow(deprecated)]
                    impl ::core::clone::Clone for __HiddenFromLint {
                        fn clone(&self) -> Self {
                            Self(::core::option::Option::Some(#expression.of_function(&#identity)))
                        }
                    }
                    ::core::clone::Clone::clone(&__HiddenFromLint(::core::option::Option::None)).0
                }
            }
        };
    }
}

/// Statements that name each `deserialize_with` function where the dead-code lint looks.
fn mention_readers(tool: &Tool) -> TokenStream {
    let fields = tool.signature.parameters.iter().map(|parameter| &parameter.field);
    let mentions = fields.filter(|field| field.read_with.is_some()).map(|field| {
        let cfgs = &field.cfgs;
        let decoder = super::codec::decoder(field, &Scope::default(), &tool.runtime);
        quote!(#(#cfgs)* #[allow(deprecated)] let _ = #decoder;)
    });
    if tool.signature.is_callable { mentions.collect() } else { TokenStream::new() }
}

/// The expansion of `tools![..]`.
pub(crate) fn tool_set(list: &ToolList) -> TokenStream {
    let runtime_crate = &list.runtime_crate;
    let additions = list.tools.iter().map(add_to_set);
    quote!({
        let mut __set = #runtime_crate::ToolSet::new();
        #(#additions)*
        __set
    })
}

/// The statement that adds one tool to `__set`.
fn add_to_set(ListedTool { attributes, path }: &ListedTool) -> TokenStream {
    let segments: Vec<_> = path.segments.iter().map(|segment| &segment.ident).collect();
    let (function, modules) = segments.split_last().expect("a path has a segment");
    let name = function.to_string();

    // As a pattern, the marker's name is the marker if it is in scope, and a binding if not. So the
    // closure either fixes the marker's type, or leaves it to inference.
    let marker = marker_type(function);
    let leading_colon = path.leading_colon;
    let import = (!modules.is_empty()).then(|| quote!(use #leading_colon #(#modules::)* *;));
    let marker_closure = quote!({ #import |#marker| {} });

    // These have the span of the function's name, where "not a tool" is then reported.
    let span = function.span();
    let add = Ident::new("__add", span);
    let mut hash = Literal::u64_suffixed(name_hash(function));
    hash.set_span(span);
    let turbofish = quote_spanned!(span=> ::<#hash, _, _>);

    // If the path names nothing, the tuple has no type, and rustc reports nothing more of the call.
    quote! {
        #(#attributes)*
        (&mut __set, &#path).0.#add #turbofish(&#path, #name, #marker_closure);
    }
}

fn marker_type(function: &Ident) -> Ident {
    format_ident!("__tool_{}", function.unraw(), span = Span::call_site())
}

/// FNV-1a, which unlike the standard hasher is the same in every release of Rust.
fn name_hash(function: &Ident) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;

    let name = function.unraw().to_string();
    name.bytes().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_fnv_1a() {
        assert_eq!(name_hash(&format_ident!("a")), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(name_hash(&format_ident!("foobar")), 0x8594_4171_f739_67e8);
    }

    #[test]
    fn a_raw_identifier_names_the_same_tool() {
        let raw = format_ident!("r#find");
        assert_eq!(name_hash(&raw), name_hash(&format_ident!("find")));
        assert_eq!(marker_type(&raw), "__tool_find");
    }
}
