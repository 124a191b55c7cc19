//! A parameter or a field, as a constant of the runtime's type `Field` and a decoder.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::{codec, literal, option, serde};
use crate::check::{Bounds, Field, Flattening, RuntimePath, Scope, Sides};
use crate::checklist::Checklist;
use crate::syntax::Located;

/// What a field adds to the code of its tool or its type.
pub(super) struct FieldCode {
    /// The `const` item that describes the field. A generic field has none.
    pub item: Option<TokenStream>,
    /// The field as an element of an array of `Field`s.
    pub element: TokenStream,
    /// An expression for its `Decoder`.
    pub decoder: TokenStream,
}

/// The code for one field. Its errors and assertions are added to `checklist`, which is that of
/// its tool or its type.
pub(super) fn field(
    field: &Field,
    scope: &Scope,
    runtime: &RuntimePath,
    checklist: &mut Checklist,
) -> FieldCode {
    let Field { constant, cfgs, .. } = field;
    let decoder = codec::decoder(field, scope, runtime);
    let description = description(field, &decoder, scope, runtime);
    let is_generic = scope.is_generic(&description);
    if let Some(assertion) = field.doc_assertion(is_generic) {
        checklist.assert(assertion);
    }

    let mut own_checklist = field.checklist.clone();
    if !scope.is_generic(&field.ty) {
        field.warn_of_nesting(scope, runtime, &mut own_checklist);
    }
    let code = if is_generic {
        let assertions = own_checklist.take_deferrable(runtime);
        let element = quote! {
            #(#cfgs)* const { let #constant = #description; #assertions #constant }
        };
        FieldCode { item: None, element, decoder }
    } else {
        let description = scope.replace_self(description);
        let item = quote!(#(#cfgs)* const #constant: #runtime::Field = #description;);
        FieldCode { item: Some(item), element: quote!(#(#cfgs)* #constant), decoder }
    };
    checklist.append(own_checklist, cfgs);
    code
}

/// An expression of the runtime's type `Field`.
fn description(
    field: &Field,
    decoder: &TokenStream,
    scope: &Scope,
    runtime: &RuntimePath,
) -> TokenStream {
    let Field { name, aliases, doc, secret, .. } = field;
    let shape = codec::shape(field, scope, runtime);
    let flattened = flattened(field, runtime);
    let is_converted = is_converted(field, runtime);
    let bounds = bounds(&field.bounds, &shape, field.text.as_ref(), runtime);
    let to_literal = |expr: &Located<Expr>| {
        literal::literal(&expr.value, Some(field.sent_type()), Some(&field.bounds), runtime)
    };
    let serde_default = serde::default_with_json(field, runtime)
        .map(|default| quote!(#runtime::Literal::Serde(|| #default.1)));
    let default = field.default.as_ref().map(to_literal).or(serde_default);
    let example = field.example.as_ref().map(to_literal);
    // A server decodes the default and the example when it starts, to refuse an invalid one.
    let trial = option(
        (default.is_some() || example.is_some())
            .then(|| quote!(|__field, __value| #runtime::trial(__field, __value, #decoder))),
    );
    let default = option(default);
    let example = option(example);
    quote! {
        #runtime::Field {
            name: #name,
            aliases: &[#(#aliases),*],
            doc: #doc,
            shape: #shape,
            flattened: #flattened,
            bounds: #bounds,
            secret: #secret,
            is_converted: #is_converted,
            default: #default,
            example: #example,
            trial: #trial,
        }
    }
}

/// The variants of the field's type if it is flattened, as an `Option` expression.
fn flattened(field: &Field, runtime: &RuntimePath) -> TokenStream {
    let ty = field.sent_type();
    let probe = quote!(<#runtime::InputProbe<#runtime::Native, #ty>>);
    let variants = option(Some(quote!(#probe::VARIANTS)));
    let none = option(None::<TokenStream>);
    match field.flattening {
        Flattening::No | Flattening::NestedParameters { .. } => none,
        Flattening::Yes | Flattening::IntoVariant => variants,
        Flattening::IfParameters => quote!(if #probe::IS_PARAMETERS { #variants } else { #none }),
    }
}

/// Whether the author's code converts the field's value, as a `bool` expression.
fn is_converted(field: &Field, runtime: &RuntimePath) -> TokenStream {
    if field.read_with.is_some() || field.sent_as.is_some() {
        return quote!(true);
    }
    let ty = &field.ty;
    quote!(<#runtime::InputProbe<#runtime::Native, #ty>>::IS_CONVERTED)
}

/// An expression of the runtime's type `Bounds`. `shape` is one for the `Shape` of this level.
fn bounds(
    level: &Bounds,
    shape: &TokenStream,
    text: Option<&Sides>,
    runtime: &RuntimePath,
) -> TokenStream {
    let number =
        |side: &Option<Expr>| option(side.as_ref().map(|side| literal::number(side, runtime)));
    let min = number(&level.min);
    let max = number(&level.max);
    // A constant cannot hold the cell in which the compiled pattern is kept, but a static can.
    let pattern = level.pattern.as_ref().filter(|pattern| !pattern.value().is_empty());
    let pattern = option(pattern.map(|pattern| {
        quote!(|| {
            static PATTERN: #runtime::Pattern = #runtime::Pattern::new(#pattern);
            &PATTERN
        })
    }));
    let or_integer = level.or_integer;
    let format = option(level.format.as_ref());
    let reference_to = |nested: &Bounds, part: TokenStream| {
        let nested = bounds(nested, &quote!((*#shape.#part())), text, runtime);
        quote!(&const { #nested })
    };
    let each = option(level.each.as_deref().map(|each| reference_to(each, quote!(item))));
    let keys = option(level.map_keys.as_deref().map(|keys| reference_to(keys, quote!(key))));

    let mut bounds = quote! {
        #runtime::Bounds {
            min: #min,
            max: #max,
            pattern: #pattern,
            or_integer: #or_integer,
            format: #format,
            each: #each,
            keys: #keys,
        }
    };
    for (method, sides) in [(quote!(or_range), &level.range), (quote!(or_length), &level.length)] {
        if !sides.is_empty() {
            let min = number(&sides.min);
            let max = number(&sides.max);
            bounds.extend(quote!(.#method(&#shape, #min, #max)));
        }
    }
    if let Some(text) = text {
        let min = number(&text.min);
        let max = number(&text.max);
        bounds.extend(quote!(.or_text(&#shape, &const { #runtime::Bounds::new(#min, #max) })));
    }
    bounds
}
