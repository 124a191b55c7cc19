//! One function for each macro, which takes its input through `syntax`, `check` and `emit`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::DeriveInput;

use crate::check::{self, Scope};
use crate::checklist::Checklist;
use crate::emit;
use crate::syntax::{Function, ImplBlock, ToolList};

pub(crate) fn tool(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        let message = "a tool must be a function with a body\nhelp: remove `#[failure_first_tool]`";
        return refuse_item(&item, message);
    };
    let parameters = function.strip_parameters();
    let repeated = function.take_tool_attributes();
    if let Some(receiver) = function.signature.receiver() {
        let message = "a method can be a tool only in a toolbox\n\
                       help: add `#[toolbox]` above its impl block";
        let error = syn::Error::new_spanned(receiver, message).into_compile_error();
        return quote!(#error #function);
    }
    let mut checklist = Checklist::default();
    check::refuse_repeated(&repeated, &mut checklist);
    let tool = check::tool(arguments, &function, &parameters, &Scope::default(), &mut checklist);
    let registration = emit::function_tool(&tool, &function.visibility, checklist);
    quote!(#function #registration)
}

pub(crate) fn toolbox(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut block) = syn::parse2::<ImplBlock>(item.clone()) else {
        return refuse_item(&item, "a toolbox must be an impl block\nhelp: remove `#[toolbox]`");
    };
    let mut checklist = Checklist::default();
    let toolbox = check::toolbox(arguments, &mut block, &mut checklist);
    let collector = emit::toolbox(toolbox, &block.header, checklist);
    quote!(#block #collector)
}

pub(crate) fn tool_input(item: TokenStream) -> TokenStream {
    let item: DeriveInput = match syn::parse2(item) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    let mut checklist = Checklist::default();
    let input = check::input_type(&item, &mut checklist);
    emit::input_type(&item, &input, checklist)
}

pub(crate) fn tool_failure(item: TokenStream) -> TokenStream {
    let item: DeriveInput = match syn::parse2(item) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    let mut checklist = Checklist::default();
    let failure = check::failure_type(&item, &mut checklist);
    emit::failure_type(&item, &failure, checklist)
}

pub(crate) fn tool_set(input: TokenStream) -> TokenStream {
    match syn::parse2::<ToolList>(input) {
        Ok(tools) => emit::tool_set(&tools),
        Err(error) => error.into_compile_error(),
    }
}

pub(crate) fn register_classifier(classifier: &TokenStream) -> TokenStream {
    let registration = emit::registration(classifier, &quote!(crate::__private));
    quote!(const _: () = { #registration };)
}

/// Reports an attribute on the wrong kind of item. The item stays, so that the code that uses it
/// gets no errors of its own.
fn refuse_item(item: &TokenStream, message: &str) -> TokenStream {
    let error = syn::Error::new(Span::call_site(), message).into_compile_error();
    quote!(#error #item)
}
