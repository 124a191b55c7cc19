//! Chooses how a field is decoded, from the keys of its bounds.
//!
//! The runtime has three codecs. `Native` decodes a type that implements `ToolInput`. `Opaque`
//! leaves a type to serde, and goes with `max_bytes`. `Each<Item, Key>` decodes a collection with a
//! codec for its items and one for its keys.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::serde;
use crate::check::{Bounds, Field, Flattening, RuntimePath, Scope};

/// An expression for the field's `Decoder`.
pub(super) fn decoder(field: &Field, scope: &Scope, runtime: &RuntimePath) -> TokenStream {
    let codec = declared_codec(Some(&field.bounds), runtime);
    let of_type = |ty: &Type| quote!(<#runtime::InputProbe<#codec, #ty>>::DECODER);
    let ty = &field.ty;
    let decoder = match (&field.read_with, &field.sent_as) {
        (None, None) => of_type(ty),
        (Some(function), sent_as) => {
            serde::read_with(field, &of_type(sent_as.as_ref().unwrap_or(ty)), function, runtime)
        }
        (None, Some(sent_as)) => {
            let own = of_type(ty);
            let function = quote!((<#runtime::InputProbe<#runtime::Native, #ty>>::FROM_JSON));
            let by_serde = serde::read_with(field, &of_type(sent_as), &function, runtime);
            let needs_serde = needs_serde(field, scope, runtime);
            quote!((if #needs_serde { #by_serde } else { #own }))
        }
    };
    match serde::default_with_json(field, runtime) {
        Some(default) => quote!(#decoder.or_default(|| #default)),
        None => decoder,
    }
}

/// An expression for the field's `Shape`, which is `Unknown` if no codec fits the type.
pub(super) fn shape(field: &Field, scope: &Scope, runtime: &RuntimePath) -> TokenStream {
    let of_type = |ty| shape_of_type(ty, field, scope, runtime);
    let ty = &field.ty;
    match (&field.read_with, &field.sent_as) {
        (_, None) => of_type(ty),
        (Some(_), Some(sent_as)) => of_type(sent_as),
        (None, Some(sent_as)) => {
            let own = of_type(ty);
            let sent = of_type(sent_as);
            let needs_serde = needs_serde(field, scope, runtime);
            quote!((if #needs_serde { #sent } else { #own }))
        }
    }
}

/// Whether no codec fits the field's own type, though serde can decode it. Only then does
/// schemars' `with` count without a `deserialize_with`.
fn needs_serde(field: &Field, scope: &Scope, runtime: &RuntimePath) -> TokenStream {
    let ty = &field.ty;
    let shape = shape_of_type(ty, field, scope, runtime);
    quote! {
        ::core::matches!(#shape, #runtime::Shape::Unknown)
            && <#runtime::InputProbe<#runtime::Native, #ty>>::IS_DESERIALIZE
    }
}

fn shape_of_type(ty: &Type, field: &Field, scope: &Scope, runtime: &RuntimePath) -> TokenStream {
    let bounds = &field.bounds;
    if scope.is_generic(ty) {
        if bounds.has_opaque_level() {
            let codec = declared_codec(Some(bounds), runtime);
            return quote!(<#codec as #runtime::Codec<#ty>>::SHAPE);
        }
        return quote!(<#ty as #runtime::ToolInput>::SHAPE);
    }
    let native = quote!(<#runtime::InputProbe<#runtime::Native, #ty>>);
    let mut others = codecs_after_native(bounds, runtime);
    let mut first = quote!(#native::SHAPE);
    match field.flattening {
        Flattening::NestedParameters { .. } => {
            first =
                quote!((if #native::IS_PARAMETERS { #runtime::Shape::Unknown } else { #first }));
        }
        // A flattened map of free-form values is to be bounded as a map, and not by `max_bytes`.
        Flattening::Yes if !bounds.is_for_collection() => {
            others.insert(0, quote!(#runtime::Each<#runtime::Opaque, #runtime::Native>));
        }
        _ => {}
    }
    quote!(#first #(.or(<#runtime::InputProbe<#others, #ty>>::SHAPE))*)
}

/// The codecs to try for a type that is no `ToolInput`, best first. Any but the declared one finds
/// a shape that the bounds do not fit, and so serves only to word the error.
fn codecs_after_native(bounds: &Bounds, runtime: &RuntimePath) -> Vec<TokenStream> {
    let mut codecs = Vec::new();
    if bounds.has_opaque_level() {
        codecs.push(declared_codec(Some(bounds), runtime));
    }
    codecs.push(codec_with_opaque_items(Some(bounds), runtime));
    codecs.push(quote!(#runtime::Opaque));
    codecs.dedup_by_key(|codec| codec.to_string());
    codecs
}

/// The codec that the bounds of a level ask for.
fn declared_codec(bounds: Option<&Bounds>, runtime: &RuntimePath) -> TokenStream {
    let Some(bounds) = bounds.filter(|bounds| bounds.has_opaque_level()) else {
        return quote!(#runtime::Native);
    };
    if !bounds.is_for_collection() {
        return quote!(#runtime::Opaque);
    }
    let items = declared_codec(bounds.each.as_deref(), runtime);
    let map_keys = declared_codec(bounds.map_keys.as_deref(), runtime);
    quote!(#runtime::Each<#items, #map_keys>)
}

/// The codec that the bounds would ask for if their innermost items had a `max_bytes`.
fn codec_with_opaque_items(bounds: Option<&Bounds>, runtime: &RuntimePath) -> TokenStream {
    let Some(bounds) = bounds.filter(|bounds| bounds.is_for_collection()) else {
        return quote!(#runtime::Opaque);
    };
    let items = codec_with_opaque_items(bounds.each.as_deref(), runtime);
    let map_keys = declared_codec(bounds.map_keys.as_deref(), runtime);
    quote!(#runtime::Each<#items, #map_keys>)
}
