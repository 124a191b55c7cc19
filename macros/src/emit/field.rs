//! A parameter or a field, as a constant of the runtime's type `Field` and a decoder.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::{codec, literal, option};
use crate::check::{Bounds, Field, RuntimePath, Scope};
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
    let decoder = codec::decoder(field, runtime);
    let description = description(field, &decoder, scope, runtime);
    let is_generic = scope.is_generic(&description);
    if let Some(assertion) = field.doc_assertion(is_generic) {
        checklist.assert(assertion);
    }

    let mut own_checklist = field.checklist.clone();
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
    let Field { name, ty, doc, secret, .. } = field;
    let shape = codec::shape(field, scope, runtime);
    let bounds = bounds(&field.bounds, runtime);
    let to_literal = |expr: &Located<Expr>| {
        literal::literal(&expr.value, Some(ty), Some(&field.bounds), runtime)
    };
    let default = option(field.default.as_ref().map(to_literal));
    let example = option(field.example.as_ref().map(to_literal));
    // A server decodes the default and the example when it starts, to refuse an invalid one.
    let has_value_to_try = field.default.is_some() || field.example.is_some();
    let trial = option(
        has_value_to_try
            .then(|| quote!(|__field, __value| #runtime::trial(__field, __value, #decoder))),
    );
    quote! {
        #runtime::Field {
            name: #name,
            doc: #doc,
            shape: #shape,
            bounds: #bounds,
            secret: #secret,
            default: #default,
            example: #example,
            trial: #trial,
        }
    }
}

/// An expression of the runtime's type `Bounds`.
fn bounds(level: &Bounds, runtime: &RuntimePath) -> TokenStream {
    let min = option(level.min.as_ref().map(|min| literal::number(min, runtime)));
    let max = option(level.max.as_ref().map(|max| literal::number(max, runtime)));
    // A constant cannot hold the cell in which the compiled pattern is kept, but a static can.
    let pattern = option(level.pattern.as_ref().map(|pattern| {
        quote!(|| {
            static PATTERN: #runtime::Pattern = #runtime::Pattern::new(#pattern);
            &PATTERN
        })
    }));
    let reference_to = |nested: &Bounds| {
        let nested = bounds(nested, runtime);
        quote!(&const { #nested })
    };
    let each = option(level.each.as_deref().map(reference_to));
    let keys = option(level.map_keys.as_deref().map(reference_to));
    quote!(#runtime::Bounds { min: #min, max: #max, pattern: #pattern, each: #each, keys: #keys })
}
