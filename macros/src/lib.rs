//! The macros of `failure-first`, which re-exports and documents them.
//!
//! Every macro goes through three stages. `syntax` splits tokens into keys and signatures, and
//! accepts nearly anything. `check` turns that into a model, writing each mistake on the
//! `checklist` and standing a placeholder in for it. `emit` turns the model into constants and a
//! thin adapter, and cannot fail.

mod check;
mod checklist;
mod emit;
mod expand;
mod syntax;

#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

/// Declares a function, or a method in a `#[toolbox]`, as an MCP tool.
#[proc_macro_attribute]
pub fn failure_first_tool(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::tool(arguments.into(), item.into()).into()
}

/// Collects the tools of an `impl` block.
#[proc_macro_attribute]
pub fn toolbox(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::toolbox(arguments.into(), item.into()).into()
}

/// Makes a struct, an enum or a newtype a parameter type.
#[proc_macro_derive(ToolInput, attributes(bounds, serde, tool_input))]
pub fn derive_tool_input(item: TokenStream) -> TokenStream {
    expand::tool_input(item.into()).into()
}

/// Gives each variant of an error type a class and a remedy.
#[proc_macro_derive(ToolFailure, attributes(failure, tool_failure))]
pub fn derive_tool_failure(item: TokenStream) -> TokenStream {
    expand::tool_failure(item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn tool_set(input: TokenStream) -> TokenStream {
    expand::tool_set(input.into()).into()
}
