//! All that a tool declares, as an expression of the runtime's type `Contract`.

use proc_macro2::TokenStream;
use quote::quote;

use super::field::FieldCode;
use super::option;
use crate::check::{Breaker, EffectKind, Keep, Millis, Paging, Rate, RuntimePath, Timeout, Tool};

/// The `Contract` expression. `output` is the qualified path with the return type's `OUTPUT`.
pub(super) fn contract(tool: &Tool, fields: &[FieldCode], output: &TokenStream) -> TokenStream {
    let Tool { runtime, name, doc, strict, effect, truncate, limits, .. } = tool;
    let title = option(tool.title.as_ref());
    let returns = option(tool.returns.as_ref());
    let next = option(tool.next.as_ref());
    let effect_kind = effect_kind(effect.kind, runtime);
    let idempotent = effect.idempotent;
    let closed_world = effect.closed_world;
    let timeout = timeout(tool.timeout, runtime);
    let max_bytes = &truncate.max_bytes;
    let max_items = option(truncate.max_items.as_ref());
    let default_items = option(truncate.default_items.as_ref());
    let keep = keep(truncate.keep, runtime);
    let paging = option(truncate.paging.map(|declared| paging(declared, runtime)));
    let max_running = option(limits.max_running.as_ref());
    let rate = option(limits.rate.as_ref().map(|declared| rate(declared, runtime)));
    let breaker = option(limits.breaker.as_ref().map(|declared| breaker(declared, runtime)));
    let parameters = fields.iter().map(|field| &field.element);
    quote! {
        #runtime::Contract {
            name: #name,
            doc: #doc,
            title: #title,
            returns: #returns,
            next: #next,
            strict: #strict,
            effect: #effect_kind,
            idempotent: #idempotent,
            closed_world: #closed_world,
            timeout: #timeout,
            max_bytes: #max_bytes,
            max_items: #max_items,
            default_items: #default_items,
            keep: #keep,
            paging: #paging,
            max_running: #max_running,
            rate: #rate,
            breaker: #breaker,
            parameters: &const { [#(#parameters),*] },
            output: #output::OUTPUT,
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

fn timeout(timeout: Timeout, runtime: &RuntimePath) -> TokenStream {
    match timeout {
        Timeout::Cancel { after } => {
            let after = duration(after, runtime);
            quote!(#runtime::Timeout::Cancel { after: #after })
        }
        Timeout::Continue { after, max_run } => {
            let after = duration(after, runtime);
            let max_run = duration(max_run, runtime);
            quote!(#runtime::Timeout::Continue { after: #after, max_run: #max_run })
        }
        Timeout::Async { max_run } => {
            let max_run = duration(max_run, runtime);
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
    let Rate { calls, per } = rate;
    let per = duration(*per, runtime);
    quote!(#runtime::Rate { calls: #calls, per: #per })
}

fn breaker(breaker: &Breaker, runtime: &RuntimePath) -> TokenStream {
    let Breaker { failures, cooldown, hide } = breaker;
    let cooldown = duration(*cooldown, runtime);
    quote!(#runtime::Breaker { failures: #failures, cooldown: #cooldown, hide: #hide })
}

fn duration(Millis(millis): Millis, runtime: &RuntimePath) -> TokenStream {
    quote!(#runtime::millis(#millis))
}
