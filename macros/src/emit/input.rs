//! The `ToolInput` impl: a table of variants, and the code that builds each from its fields.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Generics, parse_quote};

use super::field::{FieldCode, field};
use super::option;
use crate::check::{Form, InputType, InputVariant, Layout, RuntimePath};
use crate::checklist::Checklist;

pub(crate) fn input_type(
    item: &DeriveInput,
    input: &InputType,
    mut checklist: Checklist,
) -> TokenStream {
    let InputType { runtime, scope, variants, .. } = input;
    let mut field_items = Vec::new();
    let mut descriptions = Vec::new();
    let mut decode_arms = Vec::new();
    for (index, variant) in variants.iter().enumerate() {
        let mut fields = Vec::new();
        for input_field in &variant.fields {
            fields.push(field(&input_field.field, scope, runtime, &mut checklist));
        }
        descriptions.push(description(variant, &fields, runtime));
        decode_arms.push(decode_arm(index, variant, &fields));
        field_items.extend(fields.into_iter().filter_map(|field| field.item));
    }
    let assertions = checklist.into_items(runtime);

    let units: Vec<_> = variants.iter().filter(|variant| variant.form == Form::Unit).collect();
    let unit_paths = units.iter().map(|unit| &unit.path);
    let unit_names: Vec<_> = units.iter().map(|unit| &unit.name).collect();
    let layout = layout(input);
    let name = &item.ident;
    let generics = with_input_bounds(&item.generics, runtime);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        const _: () = {
            use #runtime::Fallback as _;
            #(#field_items)*
            #assertions

            #[automatically_derived]
            impl #impl_generics #runtime::ToolInput for #name #type_generics #where_clause {
                const SHAPE: #runtime::Shape =
                    #runtime::Shape::derived::<Self>(#layout, &[#(#unit_names),*]);
                const VARIANTS: &'static [#runtime::Variant] = &[#(#descriptions),*];

                fn decode(
                    __value: #runtime::Value,
                    _: &#runtime::Bounds,
                    __check: &mut #runtime::Check<'_>,
                ) -> ::core::option::Option<Self> {
                    __check.derived(__value, |__variant, __fields| match __variant {
                        #(#decode_arms)*
                        _ => ::core::unreachable!(),
                    })
                }

                #[allow(unreachable_patterns)]
                fn unit_name(&self) -> ::core::option::Option<&'static str> {
                    match self {
                        #(#unit_paths => ::core::option::Option::Some(#unit_names),)*
                        _ => ::core::option::Option::None,
                    }
                }
            }
        };
    }
}

/// Adds `T: ToolInput`. A lifetime has been refused, and `'a: 'static` spares it a second error.
fn with_input_bounds(generics: &Generics, runtime: &RuntimePath) -> Generics {
    let mut generics = generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#runtime::ToolInput));
    }
    for parameter in generics.lifetimes_mut() {
        parameter.bounds.push(parse_quote!('static));
    }
    generics
}

fn layout(input: &InputType) -> TokenStream {
    let runtime = &input.runtime;
    match &input.layout {
        Layout::Struct => quote!(#runtime::Layout::Struct),
        Layout::Newtype => quote!(#runtime::Layout::Newtype),
        Layout::Enum { tag } => {
            let tag = option(tag.as_ref());
            let has_data = input.variants.iter().any(|variant| variant.form != Form::Unit);
            quote!(#runtime::Layout::Enum { tag: #tag, has_data: #has_data })
        }
    }
}

/// An expression of the runtime's type `Variant`.
fn description(variant: &InputVariant, fields: &[FieldCode], runtime: &RuntimePath) -> TokenStream {
    let InputVariant { name, doc, .. } = variant;
    let form = match variant.form {
        Form::Unit => quote!(#runtime::Form::Unit),
        Form::Newtype => quote!(#runtime::Form::Newtype),
        Form::Struct => quote!(#runtime::Form::Struct),
    };
    let elements = fields.iter().map(|field| &field.element);
    quote! {
        #runtime::Variant {
            name: #name,
            doc: #doc,
            form: #form,
            fields: &const { [#(#elements),*] },
        }
    }
}

/// The match arm that builds the variant at `index`. It decodes every field before it gives up on
/// any, so that a reply names all faults.
fn decode_arm(index: usize, variant: &InputVariant, fields: &[FieldCode]) -> TokenStream {
    let path = &variant.path;
    let members = variant.fields.iter().map(|field| &field.member);
    let decoders = fields.iter().map(|field| &field.decoder);
    let variables: Vec<_> =
        (0..fields.len()).map(|position| format_ident!("__field_{position}")).collect();
    quote! {
        #index => {
            #(let #variables = __fields.take(#decoders);)*
            ::core::option::Option::Some(#path { #(#members: #variables?),* })
        }
    }
}
