//! The third stage: turns a model into constants for the runtime to read, and into adapters that
//! only pass values on.
//!
//! Generated code learns about a type through a probe, such as `OutputProbe<T>`. Its constants are
//! those of a trait if `T` implements the trait, and placeholders from `Fallback` if not. So a
//! wrong type causes no error of rustc's own, only the one that the checklist words.

mod adapter;
mod codec;
mod contract;
mod failure;
mod field;
mod input;
mod literal;
mod registration;
mod serde;
mod tool;
mod toolbox;

pub(crate) use failure::{failure_type, registration};
pub(crate) use input::input_type;
pub(crate) use registration::{function_tool, tool_set};
pub(crate) use toolbox::toolbox;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// An `Option` as an expression.
fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
