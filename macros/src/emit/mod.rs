//! Model to tokens: constants for the runtime to read, and adapters that only pass values on.

mod failure;
mod field;
mod input;
mod registration;
mod tool;
mod value;

pub(crate) use failure::failure;
pub(crate) use input::input;
pub(crate) use registration::{function_tool, tool_set, toolbox};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// `read_only` as `ReadOnly`.
fn variant_name(word: &str) -> Ident {
    let words = word.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
    Ident::new(&words.collect::<String>(), Span::call_site())
}

/// The body of a function that a mistake on the checklist keeps from ever running.
fn never_runs() -> TokenStream {
    quote!(::core::unreachable!())
}
