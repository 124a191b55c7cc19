//! All that a tool declares, as an expression of the runtime's type `Contract`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::field::FieldCode;
use super::option;
use crate::check::{
    Breaker, By, EffectKind, ErrorClass, Errors, Keep, Paging, Rate, RuntimePath, Timeout, Tool,
    TruncateKeys,
};

/// The `Contract` expression. `output` is the qualified path with the return type's `OUTPUT`.
pub(super) fn contract(tool: &Tool, fields: &[FieldCode], output: &TokenStream) -> TokenStream {
    let Tool { runtime, name, doc, strict, plain, effect, truncate, limits, listing, .. } = tool;
    let description = option(listing.description.as_ref());
    let title = option(tool.title.as_ref());
    let returns = option(tool.returns.as_ref());
    let next = option(tool.next.as_ref());
    let effect_kind = effect_kind(effect.kind, runtime);
    let idempotent = effect.idempotent;
    let closed_world = effect.closed_world;
    let timeout = timeout(&tool.timeout, runtime);
    let max_bytes = &truncate.max_bytes;
    let max_items = option(truncate.max_items.as_ref());
    let default_items = option(truncate.default_items.as_ref());
    let keep = keep(truncate.keep, runtime);
    let paging = option(truncate.paging.map(|declared| paging(declared, runtime)));
    let store = option(truncate.store.as_ref());
    let max_running = option(limits.max_running.as_ref());
    let rate = option(limits.rate.as_ref().map(|declared| rate(declared, runtime)));
    let breaker = option(limits.breaker.as_ref().map(|declared| breaker(declared, runtime)));
    let errors = errors(&tool.errors, runtime);
    let meta = json_function(listing.meta.as_ref(), &quote!(#runtime::MetaObject), runtime);
    let icons = json_function(listing.icons.as_ref(), &quote!(#runtime::Icons), runtime);
    let inheriting = truncate.inherited.as_ref().map(|keys| inheriting(keys, runtime));
    let parameters = fields.iter().map(|field| &field.element);
    quote! {
        #runtime::Contract {
            name: #name,
            doc: #doc,
            description: #description,
            title: #title,
            returns: #returns,
            next: #next,
            strict: #strict,
            plain: #plain,
            effect: #effect_kind,
            idempotent: #idempotent,
            closed_world: #closed_world,
            timeout: #timeout,
            max_bytes: #max_bytes,
            max_items: #max_items,
            default_items: #default_items,
            keep: #keep,
            paging: #paging,
            store: #store,
            max_running: #max_running,
            rate: #rate,
            breaker: #breaker,
            errors: #errors,
            meta: #meta,
            icons: #icons,
            parameters: &const { [#(#parameters),*] },
            output: #output::OUTPUT,
        }
        #inheriting
    }
}

/// The method call that gives a contract those of its toolbox's keys that apply to it.
fn inheriting(keys: &TruncateKeys, runtime: &RuntimePath) -> TokenStream {
    let max_items = option(keys.max_items.as_ref());
    let default_items = option(keys.default_items.as_ref());
    let keep = option(keys.keep.map(|declared| keep(declared, runtime)));
    let paging = option(keys.paging.map(|declared| paging(declared, runtime)));
    let store = option(keys.store.as_ref());
    quote! {
        .inheriting(#runtime::Inherited {
            max_items: #max_items,
            default_items: #default_items,
            keep: #keep,
            paging: #paging,
            store: #store,
        })
    }
}

/// An `Option` of a function that gives the JSON of `value`, which must have the type `ty`.
fn json_function(value: Option<&Expr>, ty: &TokenStream, runtime: &RuntimePath) -> TokenStream {
    option(value.map(|value| quote!(|| { let __value: #ty = #value; #runtime::to_json(&__value) })))
}

fn errors(errors: &Errors, runtime: &RuntimePath) -> TokenStream {
    match errors {
        Errors::Undeclared => quote!(#runtime::Errors::Undeclared),
        Errors::Internal => quote!(#runtime::Errors::Internal),
        Errors::Classed { class, remedy } => {
            let code = match class {
                ErrorClass::Rejected => quote!(ExecRejected),
                ErrorClass::NotFound => quote!(ExecNotFound),
                ErrorClass::Denied => quote!(ExecDenied),
                ErrorClass::Unavailable => quote!(ExecUnavailable),
                ErrorClass::Internal => quote!(ExecInternal),
            };
            quote!(#runtime::Errors::Classed { code: #runtime::Code::#code, remedy: #remedy })
        }
    }
}

fn effect_kind(kind: EffectKind, runtime: &RuntimePath) -> TokenStream {
    match kind {
        EffectKind::ReadOnly => quote!(#runtime::Effect::ReadOnly),
        EffectKind::Additive => quote!(#runtime::Effect::Additive),
        EffectKind::Destructive => quote!(#runtime::Effect::Destructive),
    }
}

fn timeout(timeout: &Timeout, runtime: &RuntimePath) -> TokenStream {
    match timeout {
        Timeout::Cancel { after } => {
            quote!(#runtime::Timeout::Cancel { after: #after })
        }
        Timeout::Continue { after, max_run } => {
            quote!(#runtime::Timeout::Continue { after: #after, max_run: #max_run })
        }
        Timeout::Async { max_run } => {
            quote!(#runtime::Timeout::Async { max_run: #max_run })
        }
    }
}

fn keep(keep: Keep, runtime: &RuntimePath) -> TokenStream {
    match keep {
        Keep::Head => quote!(#runtime::Keep::Head),
        Keep::Tail => quote!(#runtime::Keep::Tail),
        Keep::Ends => quote!(#runtime::Keep::Ends),
    }
}

fn paging(paging: Paging, runtime: &RuntimePath) -> TokenStream {
    match paging {
        Paging::None => quote!(#runtime::Paging::None),
        Paging::Offset => quote!(#runtime::Paging::Offset),
        Paging::Cursor => quote!(#runtime::Paging::Cursor),
    }
}

fn rate(rate: &Rate, runtime: &RuntimePath) -> TokenStream {
    let Rate { calls, per, .. } = rate;
    let by = by(rate.by, runtime);
    quote!(#runtime::Rate { calls: #calls, per: #per, by: #by })
}

fn breaker(breaker: &Breaker, runtime: &RuntimePath) -> TokenStream {
    let Breaker { failures, cooldown, hide, .. } = breaker;
    let by = by(breaker.by, runtime);
    quote!(#runtime::Breaker { failures: #failures, cooldown: #cooldown, hide: #hide, by: #by })
}

fn by(by: By, runtime: &RuntimePath) -> TokenStream {
    match by {
        By::All => quote!(#runtime::By::All),
        By::Caller => quote!(#runtime::By::Caller),
    }
}
