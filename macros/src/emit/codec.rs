//! Chooses how a field is decoded, from the keys of its bounds.
//!
//! The runtime has three codecs. `Native` decodes a type that implements `ToolInput`. `Opaque`
//! leaves a type to serde, and goes with `max_bytes`. `Each<Item, Key>` decodes a collection with a
//! codec for its items and one for its keys.

use proc_macro2::TokenStream;
use quote::quote;

use crate::check::{Bounds, Field, RuntimePath, Scope};

/// An expression for the field's `Decoder`.
pub(super) fn decoder(field: &Field, runtime: &RuntimePath) -> TokenStream {
    let codec = declared_codec(Some(&field.bounds), runtime);
    let ty = &field.ty;
    quote!(<#runtime::InputProbe<#codec, #ty>>::DECODER)
}

/// An expression for the field's `Shape`, which is `Unknown` if no codec fits the type.
pub(super) fn shape(field: &Field, scope: &Scope, runtime: &RuntimePath) -> TokenStream {
    let Field { ty, bounds, .. } = field;
    if !scope.is_generic(ty) {
        let others = codecs_after_native(bounds, runtime);
        quote! {
            <#runtime::InputProbe<#runtime::Native, #ty>>::SHAPE
                #(.or(<#runtime::InputProbe<#others, #ty>>::SHAPE))*
        }
    } else if bounds.has_opaque_level() {
        let codec = declared_codec(Some(bounds), runtime);
        quote!(<#codec as #runtime::Codec<#ty>>::SHAPE)
    } else {
        quote!(<#ty as #runtime::ToolInput>::SHAPE)
    }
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
