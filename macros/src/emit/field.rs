//! A parameter or a field, as a `Field` constant and a decoder.

use proc_macro2::TokenStream;
use quote::quote;

use super::{option, value};
use crate::check::{Bounds, Field, Scope};
use crate::checklist::Checklist;

/// What a field adds to the code around it.
pub(super) struct Emitted {
    /// A constant that holds the field, unless it needs a generic parameter.
    pub item: TokenStream,
    /// The field as an element of an array.
    pub element: TokenStream,
    pub decoder: TokenStream,
}

pub(super) fn field(
    field: &Field,
    scope: &Scope,
    private: &TokenStream,
    list: &mut Checklist,
) -> Emitted {
    let Field { constant, name, ty, doc, secret, conditions, .. } = field;
    let codec = codec(Some(&field.bounds), false, private);
    // A probe stands in for a type that fits no codec, so that only the checklist reports it.
    let probe = |codec: &TokenStream| quote!(<#private::InputProbe<#codec, #ty>>);
    let shape = if !scope.is_generic(ty) {
        let native = probe(&quote!(#private::Native));
        let others = other_codecs(&field.bounds, private).into_iter().map(|it| probe(&it));
        quote!(#native::SHAPE #(.or(#others::SHAPE))*)
    } else if has_opaque(&field.bounds) {
        quote!(<#codec as #private::Codec<#ty>>::SHAPE)
    } else {
        quote!(<#ty as #private::ToolInput>::SHAPE)
    };
    let decoder = probe(&codec);
    let decoder = quote!(#decoder::DECODER);
    let bounds = bounds(&field.bounds, private);
    let [default, example] = [&field.default, &field.example].map(|expr| {
        let literal = |expr| value::literal(expr, Some(ty), Some(&field.bounds), private);
        option(expr.as_ref().map(literal))
    });
    let has_given = field.default.is_some() || field.example.is_some();
    let trial = option(has_given.then(|| quote!(|__field, __value| #private::trial(__field, __value, #decoder))));
    let value = quote! {
        #private::Field {
            name: #name, doc: #doc, shape: #shape, bounds: #bounds, secret: #secret,
            default: #default, example: #example, trial: #trial,
        }
    };

    let emitted = |item, element| Emitted {
        item,
        element: quote!(#(#conditions)* #element),
        decoder: decoder.clone(),
    };
    let is_generic = scope.is_generic(&value);
    if let Some(question) = field.doc_question(is_generic) {
        list.ask(question.only_if(conditions));
    }
    list.include(&field.list, conditions);
    if is_generic {
        let checks = field.questions.iter().map(|question| question.statement(private));
        let element = quote!(const { let #constant = #value; #(#checks)* #constant });
        return emitted(TokenStream::new(), element);
    }
    for question in &field.questions {
        list.ask(question.clone().only_if(conditions));
    }
    let value = scope.without_self(value);
    let item = quote!(#(#conditions)* const #constant: #private::Field = #value;);
    emitted(item, quote!(#constant))
}

fn has_opaque(bounds: &Bounds) -> bool {
    bounds.is_opaque || [&bounds.each, &bounds.keys].into_iter().flatten().any(|it| has_opaque(it))
}

/// The codec that the keys ask for. With `guess`, one for items that only serde knows.
fn codec(bounds: Option<&Bounds>, guess: bool, private: &TokenStream) -> TokenStream {
    match bounds {
        _ if !guess && !bounds.is_some_and(has_opaque) => quote!(#private::Native),
        Some(Bounds { is_collection: true, each, keys, .. }) => {
            let each = codec(each.as_deref(), guess, private);
            let keys = codec(keys.as_deref(), false, private);
            quote!(#private::Each<#each, #keys>)
        }
        _ => quote!(#private::Opaque),
    }
}

/// What to try for a type that is no `ToolInput`, best first. Any but the one that the keys ask
/// for finds a shape that they do not fit, and so serves only to word the error.
fn other_codecs(bounds: &Bounds, private: &TokenStream) -> Vec<TokenStream> {
    let declared = has_opaque(bounds).then(|| codec(Some(bounds), false, private));
    let guesses = [codec(Some(bounds), true, private), quote!(#private::Opaque)];
    let mut codecs: Vec<_> = declared.into_iter().chain(guesses).collect();
    codecs.dedup_by_key(|codec| codec.to_string());
    codecs
}

fn bounds(bounds: &Bounds, private: &TokenStream) -> TokenStream {
    let [min, max] = [&bounds.min, &bounds.max]
        .map(|limit| option(limit.as_ref().map(|limit| value::number(limit, private))));
    let pattern = option(bounds.pattern.as_ref().map(|pattern| {
        quote!(|| {
            static PATTERN: #private::Pattern = #private::Pattern::new(#pattern);
            &PATTERN
        })
    }));
    let [each, keys] = [&bounds.each, &bounds.keys].map(|inner| {
        let inner = inner.as_ref().map(|inner| self::bounds(inner, private));
        option(inner.map(|inner| quote!(&const { #inner })))
    });
    quote!(#private::Bounds { min: #min, max: #max, pattern: #pattern, each: #each, keys: #keys })
}
