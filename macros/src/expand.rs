//! Each macro's way through the three stages.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

use crate::check::{self, Scope};
use crate::checklist::Checklist;
use crate::emit;
use crate::syntax::{Function, ImplBlock, ToolList};

pub(crate) fn tool(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        return misplaced(
            item,
            "a tool must be a function with a body\nhelp: remove `#[failure_first_tool]`",
        );
    };
    let (parameters, repeated) = (function.take_parameters(), function.take_tool_attributes());
    if let Some(receiver) = function.signature.receiver() {
        let message = "a method can be a tool only in a toolbox\n\
                       help: add `#[toolbox]` above its impl block";
        let error = syn::Error::new_spanned(receiver, message).into_compile_error();
        return quote!(#error #function);
    }
    let mut list = Checklist::default();
    check::refuse_repeated(&repeated, &mut list);
    let tool = check::tool(arguments, &function, parameters, &Scope::default(), &mut list);
    let declaration = emit::function_tool(&tool, &function.visibility, list);
    quote!(#function #declaration)
}

pub(crate) fn toolbox(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut block) = syn::parse2::<ImplBlock>(item.clone()) else {
        return misplaced(item, "a toolbox must be an impl block\nhelp: remove `#[toolbox]`");
    };
    let mut list = Checklist::default();
    let toolbox = check::toolbox(arguments, &mut block, &mut list);
    let collector = emit::toolbox(toolbox, &block, list);
    quote!(#block #collector)
}

pub(crate) fn tool_input(item: TokenStream) -> TokenStream {
    derive(item, |item, mut list| {
        let input = check::input(item, &mut list);
        emit::input(item, &input, list)
    })
}

pub(crate) fn tool_failure(item: TokenStream) -> TokenStream {
    derive(item, |item, mut list| {
        let failure = check::failure(item, &mut list);
        emit::failure(item, &failure, list)
    })
}

pub(crate) fn tool_set(input: TokenStream) -> TokenStream {
    match syn::parse2::<ToolList>(input) {
        Ok(list) => emit::tool_set(&list),
        Err(error) => error.into_compile_error(),
    }
}

fn derive(
    item: TokenStream,
    expand: impl FnOnce(&syn::DeriveInput, Checklist) -> TokenStream,
) -> TokenStream {
    match syn::parse2(item) {
        Ok(item) => expand(&item, Checklist::default()),
        Err(error) => error.into_compile_error(),
    }
}

/// Keeps the item, so that the one error has no followers and the editor keeps working.
fn misplaced(item: TokenStream, message: &str) -> TokenStream {
    let mut tokens = syn::Error::new(Span::call_site(), message).into_compile_error();
    item.to_tokens(&mut tokens);
    tokens
}
