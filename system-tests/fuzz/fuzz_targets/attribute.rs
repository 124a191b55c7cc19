//! Any tokens, at every place where a macro reads some. No macro may panic, and around a valid item
//! each must write valid Rust.

#![no_main]

extern crate proc_macro;

#[path = "../../../macros/src/check/mod.rs"]
mod check;
#[path = "../../../macros/src/checklist.rs"]
mod checklist;
#[path = "../../../macros/src/emit/mod.rs"]
mod emit;
#[path = "../../../macros/src/expand.rs"]
mod expand;
#[path = "../../../macros/src/syntax/mod.rs"]
mod syntax;

use proc_macro2::TokenStream;
use quote::quote;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [place, text @ ..] = data
        && let Ok(text) = str::from_utf8(text)
    {
        expand_at(*place, text);
    }
});

fn expand_at(place: u8, text: &str) -> Option<()> {
    let any = || text.parse::<TokenStream>().ok();
    let tool = |arguments| expand::tool(arguments, quote! { fn f(limit: u8) -> Vec<u8> {} });
    let bounded = |keys| expand::tool(quote!(), quote! { fn f(#[bounds(#keys)] a: Vec<u8>) {} });
    let failure = |keys| expand::tool_failure(quote! { enum E { #[failure(#keys)] A { a: u8 } } });
    let expansion = match place % 12 {
        0 => tool(any()?),
        1 => any().map(|keys| tool(quote!(timeout(#keys), truncate(#keys), rate(#keys))))?,
        2 => tool(quote!(timeout(continue, after = #text), name = #text, crate = #text)),
        3 => bounded(any()?),
        4 => bounded(quote!(pattern = #text)),
        5 => failure(any()?),
        6 => failure(quote!(rejected, remedy = #text)),
        7 => any().map(|keys| {
            expand::tool_input(quote! {
                #[serde(#keys)] #[tool_input(#keys)]
                enum E<T> { #[serde(#keys)] A { #[serde(#keys)] #[schemars(#keys)] #[bounds(#keys)] a: T } }
            })
        })?,
        8 => any().map(|keys| {
            expand::toolbox(
                keys.clone(),
                quote!(impl T { #[failure_first_tool(#keys)] fn f(&self) {} }),
            )
        })?,
        _ => return any().map(expand_item),
    };
    if let Err(error) = syn::parse2::<syn::File>(expansion.clone()) {
        panic!("{error}: {expansion}");
    }
    Some(())
}

fn expand_item(any: TokenStream) {
    expand::tool(quote!(), any.clone());
    expand::tool(quote!(), quote!(fn f(#any) {}));
    expand::tool(quote!(), quote!(fn f(a: #any) -> #any {}));
    expand::toolbox(quote!(), quote!(impl #any { #[failure_first_tool] fn f(&self) {} }));
    expand::tool_input(any.clone());
    expand::tool_failure(any.clone());
    expand::register_classifier(&any);
    expand::tool_set(quote!(krate; #any));
}
