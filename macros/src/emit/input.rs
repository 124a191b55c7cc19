//! The `ToolInput` impl: a table of variants, and the code that builds each from its fields.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Generics, Type, parse_quote};

use super::field::{FieldCode, field};
use crate::check::{Form, InputType, InputVariant, Layout, RuntimePath, Tagging};
use crate::checklist::Checklist;

pub(crate) fn input_type(
    item: &DeriveInput,
    input: &InputType,
    mut checklist: Checklist,
) -> TokenStream {
    let InputType { runtime, scope, variants, .. } = input;
    let name = &item.ident;
    let generics = with_input_bounds(&item.generics, input);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let header =
        quote!(impl #impl_generics #runtime::ToolInput for #name #type_generics #where_clause);
    let layout = match &input.layout {
        Layout::Struct => quote!(#runtime::Layout::Struct),
        Layout::Newtype => quote!(#runtime::Layout::Newtype),
        Layout::Enum(tagging) => enum_layout(tagging, input),
        Layout::From(source) => return converted(&header, source, runtime, checklist),
    };
    let method = match input.layout {
        Layout::Enum(Tagging::Untagged) => quote!(untagged),
        _ => quote!(derived),
    };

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
    let deferred = scope.is_generic(&quote!(Self)).then(|| checklist.take_deferrable(runtime));
    let deferred = deferred.filter(|assertions| !assertions.is_empty()).into_iter();
    let assertions = checklist.into_items(runtime);

    // A unit variant of an untagged enum is `null`, and not its name.
    let has_names = !matches!(input.layout, Layout::Enum(Tagging::Untagged));
    let units: Vec<_> =
        variants.iter().filter(|variant| has_names && variant.form == Form::Unit).collect();
    let unit_paths = units.iter().map(|unit| &unit.path);
    let unit_names: Vec<_> = units.iter().map(|unit| &unit.name).collect();
    quote! {
        const _: () = {
            use #runtime::Fallback as _;
            #(#field_items)*
            #assertions

            #[automatically_derived]
            #header {
                const SHAPE: #runtime::Shape =
                    #runtime::Shape::derived::<Self>(#layout, &[#(#unit_names),*]);
                const VARIANTS: &'static [#runtime::Variant] = &[#(#descriptions),*];

                fn decode(
                    __value: #runtime::Value,
                    _: &#runtime::Bounds,
                    __check: &mut #runtime::Check<'_>,
                ) -> ::core::option::Option<Self> {
                    #(const { #deferred };)*
                    __check.#method(__value, |__variant, __fields| match __variant {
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

/// The impl of a type with serde's `from` or `try_from`, which is sent as its source is.
fn converted(
    header: &TokenStream,
    source: &Type,
    runtime: &RuntimePath,
    checklist: Checklist,
) -> TokenStream {
    let assertions = checklist.into_items(runtime);
    quote! {
        #assertions

        #[automatically_derived]
        #header {
            const SHAPE: #runtime::Shape = <#source as #runtime::ToolInput>::SHAPE;
            const VARIANTS: &'static [#runtime::Variant] = <#source as #runtime::ToolInput>::VARIANTS;
            const IS_CONVERTED: bool = true;

            fn decode(
                __value: #runtime::Value,
                __bounds: &#runtime::Bounds,
                __check: &mut #runtime::Check<'_>,
            ) -> ::core::option::Option<Self> {
                __check.converted::<#source, Self>(__value, __bounds)
            }

            fn absent(__injected: #runtime::Injected<'_>) -> ::core::option::Option<Self> {
                let __source = <#source as #runtime::ToolInput>::absent(__injected)?;
                <Self as ::core::convert::TryFrom<#source>>::try_from(__source).ok()
            }
        }
    }
}

/// Adds `T: ToolInput`. A lifetime has been refused, and `'a: 'static` spares it a second error.
fn with_input_bounds(generics: &Generics, input: &InputType) -> Generics {
    let runtime = &input.runtime;
    let mut generics = generics.clone();
    generics.make_where_clause().predicates.extend(input.predicates.iter().cloned());
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#runtime::ToolInput));
    }
    for parameter in generics.lifetimes_mut() {
        parameter.bounds.push(parse_quote!('static));
    }
    generics
}

fn enum_layout(tagging: &Tagging, input: &InputType) -> TokenStream {
    let runtime = &input.runtime;
    let tagging = match tagging {
        Tagging::External => quote!(External),
        Tagging::Internal { tag } => quote!(Internal { tag: #tag }),
        Tagging::Adjacent { tag, content } => quote!(Adjacent { tag: #tag, content: #content }),
        Tagging::Untagged => quote!(Untagged),
    };
    let has_data = input.variants.iter().any(|variant| variant.form != Form::Unit);
    quote!(#runtime::Layout::Enum { tagging: #runtime::Tagging::#tagging, has_data: #has_data })
}

/// An expression of the runtime's type `Variant`.
fn description(variant: &InputVariant, fields: &[FieldCode], runtime: &RuntimePath) -> TokenStream {
    let InputVariant { name, aliases, doc, .. } = variant;
    let form = match variant.form {
        Form::Unit => quote!(#runtime::Form::Unit),
        Form::Newtype => quote!(#runtime::Form::Newtype),
        Form::Struct => quote!(#runtime::Form::Struct),
    };
    let elements = fields.iter().map(|field| &field.element);
    quote! {
        #runtime::Variant {
            name: #name,
            aliases: &[#(#aliases),*],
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
    let skipped = variant.skipped.iter().map(|field| &field.member);
    let defaults = variant.skipped.iter().map(|field| &field.default);
    quote! {
        #index => {
            #(let #variables = __fields.take(#decoders);)*
            ::core::option::Option::Some(#path { #(#members: #variables?,)* #(#skipped: #defaults,)* })
        }
    }
}
