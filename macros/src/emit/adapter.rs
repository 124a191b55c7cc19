//! The adapter of a tool: a closure that decodes the arguments and calls the author's function.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::field::FieldCode;
use crate::check::{Passing, Receiver, RuntimePath, Tool};

/// The closure. It decodes every argument before it gives up on any, so a reply names all faults.
///
/// `function` is the path to call. `output` is the qualified path with the `ERASE` function, which
/// turns what the tool returns into the one type that the runtime handles.
pub(super) fn adapter(
    tool: &Tool,
    fields: &[FieldCode],
    function: &TokenStream,
    output: &TokenStream,
) -> TokenStream {
    let Tool { runtime, signature, .. } = tool;
    if !signature.is_callable {
        // The checklist has an error, so this is never run.
        return quote!(move |__arguments| { ::core::unreachable!() });
    }

    let receiver = match signature.receiver {
        Receiver::None => None,
        Receiver::Reference => Some(quote!(&__toolbox)),
        Receiver::Arc => Some(quote!(__toolbox)),
    };
    let clone_toolbox =
        receiver.is_some().then(|| quote!(let __toolbox = #runtime::Arc::clone(&__toolbox);));

    let mut decode_each = Vec::new();
    let mut unwrap_each = Vec::new();
    let mut arguments = Vec::from_iter(receiver);
    for (index, (parameter, field)) in signature.parameters.iter().zip(fields).enumerate() {
        let cfgs = &parameter.field.cfgs;
        let variable = format_ident!("__argument_{index}");
        let decoder = &field.decoder;
        let argument = argument(&variable, parameter.passing, runtime);
        decode_each.push(quote!(#(#cfgs)* let #variable = __arguments.take(#decoder);));
        unwrap_each.push(quote!(#(#cfgs)* let #variable = #variable?;));
        arguments.push(quote!(#(#cfgs)* #argument));
    }

    let is_async = signature.is_async;
    let dot_await = is_async.then(|| quote!(.await));
    let call = quote!(#output::ERASE(#function(#(#arguments),*) #dot_await));
    // If the future is not `Send`, the error belongs at the tool's name.
    let future =
        quote_spanned!(signature.function.span()=> ::std::boxed::Box::pin(async move { #call }));
    quote! {
        move |__arguments| {
            #(#decode_each)*
            #clone_toolbox
            #(#unwrap_each)*
            #runtime::body(#is_async, #future)
        }
    }
}

/// The expression that passes a decoded `variable` to the function.
fn argument(variable: &Ident, passing: Passing, runtime: &RuntimePath) -> TokenStream {
    match passing {
        Passing::Value => quote!(#variable),
        Passing::Reference => quote!(#runtime::Borrowed::borrow(&#variable)),
        Passing::OptionalReference => {
            quote!(::core::option::Option::map(#variable.as_ref(), #runtime::Borrowed::borrow))
        }
    }
}
