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
    let native = quote!(#private::Native);
    let fallback = fallback_codec(&field.bounds, private);
    let codec = if has_opaque(&field.bounds) { &fallback } else { &native };

    // A probe stands in for a type that fits no codec, so that only the checklist reports it.
    let (shape, decoder) = if scope.is_generic(ty) {
        let codec = quote!(<#codec as #private::Codec<#ty>>);
        (quote!(#codec::SHAPE), quote!(#codec::DECODER))
    } else {
        let probe = |codec| quote!(<#private::InputProbe<#codec, #ty>>);
        let (native, fallback, codec) = (probe(&native), probe(&fallback), probe(codec));
        (quote!(#native::SHAPE.or(#fallback::SHAPE)), quote!(#codec::DECODER))
    };
    let bounds = bounds(&field.bounds, private);
    let [default, example] = [&field.default, &field.example].map(|expr| {
        let literal = |expr| value::literal(expr, Some(ty), Some(&field.bounds), private);
        option(expr.as_ref().map(literal))
    });
    let has_given = field.default.is_some() || field.example.is_some();
    let trial = option(has_given.then(|| quote!(|__trial| __trial.run(#decoder))));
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

/// The codec for a type that is, or holds, a type that only serde knows.
fn fallback_codec(bounds: &Bounds, private: &TokenStream) -> TokenStream {
    if !bounds.is_collection {
        return quote!(#private::Opaque);
    }
    let inner = |inner: &Option<Box<Bounds>>, absent| match inner {
        Some(inner) if has_opaque(inner) || inner.max.is_none() => fallback_codec(inner, private),
        Some(_) => quote!(#private::Native),
        None => absent,
    };
    let each = inner(&bounds.each, quote!(#private::Opaque));
    let keys = inner(&bounds.keys, quote!(#private::Native));
    quote!(#private::Each<#each, #keys>)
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
