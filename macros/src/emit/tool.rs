//! A tool, as a `Contract` constant and the adapter that calls the function.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::field::field;
use super::{never_runs, option, variant_name};
use crate::check::{Passing, Receiver, Scope, Timeout, Tool};
use crate::checklist::Checklist;

/// Items, and an expression that uses them to build the `Tool`. `function` is the path to call;
/// a method finds its toolbox in `__toolbox`.
pub(super) fn tool(
    tool: &Tool,
    function: &TokenStream,
    scope: &Scope,
    mut list: Checklist,
) -> (TokenStream, TokenStream) {
    let private = &tool.private;
    let fields = tool.fields.iter();
    let fields: Vec<_> = fields.map(|it| field(it, scope, private, &mut list)).collect();
    let output = match &tool.signature.output {
        Some(ty) if scope.is_generic(ty) => quote!(<#ty as #private::ToolOutput>),
        Some(ty) => quote!(<#private::OutputProbe<#ty>>),
        None => quote!(<#private::OutputProbe<#private::NoOutput>>),
    };
    let contract = contract(tool, fields.iter().map(|it| &it.element), &output);

    let mut items: TokenStream = fields.iter().map(|it| it.item.clone()).collect();
    let contract = if tool.is_generic {
        let checks = tool.questions.iter().map(|question| question.statement(private));
        quote!(&const { let __CONTRACT = #contract; #(#checks)* __CONTRACT })
    } else {
        tool.questions.iter().for_each(|question| list.ask(question.clone()));
        let contract = scope.without_self(contract);
        items.extend(quote!(const __CONTRACT: #private::Contract = #contract;));
        quote!(&__CONTRACT)
    };
    items.extend(list.into_items(private));

    let adapter = match tool.signature.is_callable {
        true => adapter(tool, fields.iter().map(|it| &it.decoder), function, &output),
        false => never_runs(),
    };
    let expression = quote!(#private::Tool::new(#contract, move |__arguments| { #adapter }));
    (items, expression)
}

fn contract<'a>(
    tool: &Tool,
    parameters: impl Iterator<Item = &'a TokenStream>,
    output: &TokenStream,
) -> TokenStream {
    let Tool { private, name, doc, strict, effect, truncate, limits, .. } = tool;
    let [title, returns, next] =
        [&tool.title, &tool.returns, &tool.next].map(|it| option(it.as_ref()));
    let (kind, idempotent, closed_world) =
        (variant_name(effect.kind), effect.idempotent, effect.closed_world);
    let timeout = match tool.timeout {
        Timeout::Cancel { after } => quote!(Cancel { after: #private::millis(#after) }),
        Timeout::Continue { after, max_run } => {
            quote!(Continue { after: #private::millis(#after), max_run: #private::millis(#max_run) })
        }
        Timeout::Async { max_run } => quote!(Async { max_run: #private::millis(#max_run) }),
    };
    let max_bytes = truncate.max_bytes.clone().unwrap_or_else(|| quote!(512));
    let [max_items, default_items, max_running] =
        [&truncate.max_items, &truncate.default_items, &limits.max_running]
            .map(|it| option(it.as_ref()));
    let keep = variant_name(truncate.keep.unwrap_or("head"));
    let paging = option(truncate.paging.map(variant_name).map(|it| quote!(#private::Paging::#it)));
    let rate =
        option(limits.rate.as_ref().map(
            |(calls, per)| quote!(#private::Rate { calls: #calls, per: #private::millis(#per) }),
        ));
    let breaker = option(limits.breaker.as_ref().map(|(failures, cooldown, hide)| {
        quote!(#private::Breaker { failures: #failures, cooldown: #private::millis(#cooldown), hide: #hide })
    }));
    quote! {
        #private::Contract {
            name: #name, doc: #doc, title: #title, returns: #returns, next: #next, strict: #strict,
            effect: #private::Effect::#kind, idempotent: #idempotent, closed_world: #closed_world,
            timeout: #private::Timeout::#timeout,
            max_bytes: #max_bytes, max_items: #max_items, default_items: #default_items,
            keep: #private::Keep::#keep, paging: #paging,
            max_running: #max_running, rate: #rate, breaker: #breaker,
            parameters: &const { [#(#parameters),*] },
            output: #output::OUTPUT,
        }
    }
}

/// Takes every argument before it gives up on any, so that the reply names all faults.
fn adapter<'a>(
    tool: &Tool,
    decoders: impl Iterator<Item = &'a TokenStream>,
    function: &TokenStream,
    output: &TokenStream,
) -> TokenStream {
    let (private, signature) = (&tool.private, &tool.signature);
    let (mut takes, mut unwraps, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    match signature.receiver {
        Receiver::None => {}
        Receiver::Borrowed => arguments.push(quote!(&__toolbox)),
        Receiver::Shared => arguments.push(quote!(__toolbox)),
    }
    if !arguments.is_empty() {
        unwraps.push(quote!(let __toolbox = #private::Arc::clone(&__toolbox);));
    }
    let parameters = tool.fields.iter().zip(&signature.passing).zip(decoders);
    for (index, ((field, passing), decoder)) in parameters.enumerate() {
        let (name, conditions) = (format_ident!("__argument_{index}"), &field.conditions);
        takes.push(quote!(#(#conditions)* let #name = __arguments.take(#decoder);));
        unwraps.push(quote!(#(#conditions)* let #name = #name?;));
        arguments.push(match passing {
            Passing::Value => quote!(#(#conditions)* #name),
            Passing::Reference => quote!(#(#conditions)* #private::Borrowed::borrow(&#name)),
            Passing::OptionalReference => {
                quote!(#(#conditions)* ::core::option::Option::map(#name.as_ref(), #private::Borrowed::borrow))
            }
        });
    }
    let wait = signature.is_async.then(|| quote!(.await));
    let call = quote!(#output::ERASE(#function(#(#arguments),*) #wait));
    // If the future is not `Send`, the error belongs at the tool's name.
    let future =
        quote_spanned!(signature.function.span()=> ::std::boxed::Box::pin(async move { #call }));
    let is_async = signature.is_async;
    quote!(#(#takes)* #(#unwraps)* #private::body(#is_async, #future))
}
