//! The `ToolInput` impl: a table of variants, and the code that builds each from its fields.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, parse_quote};

use super::field::{Emitted, field};
use super::{never_runs, option};
use crate::check::{Form, Input, Variant};
use crate::checklist::Checklist;

pub(crate) fn input(item: &DeriveInput, input: &Input, mut list: Checklist) -> TokenStream {
    let Input { private, scope, variants, .. } = input;
    let (mut items, mut table, mut arms) = (Vec::new(), Vec::new(), Vec::new());
    for (index, variant) in variants.iter().enumerate() {
        let fields = variant.fields.iter();
        let fields: Vec<_> = fields.map(|(_, it)| field(it, scope, private, &mut list)).collect();
        let (Variant { name, doc, .. }, form) = (variant, form(variant.form));
        let elements = fields.iter().map(|field| &field.element);
        table.push(quote! {
            #private::Variant {
                name: #name, doc: #doc, form: #private::Form::#form, fields: &const { [#(#elements),*] },
            }
        });
        let build = build(variant, &fields);
        arms.push(quote!(#index => { #build }));
        items.extend(fields.into_iter().map(|field| field.item));
    }

    let layout = layout(input);
    let units = variants.iter().filter(|variant| variant.form == Form::Unit);
    let (unit_paths, unit_names): (Vec<_>, Vec<_>) = units.map(|it| (&it.path, &it.name)).unzip();
    let mut generics = item.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#private::ToolInput));
    }
    for parameter in generics.lifetimes_mut() {
        parameter.bounds.push(parse_quote!('static));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let (name, mistakes, never_runs) = (&item.ident, list.into_items(private), never_runs());
    quote! {
        const _: () = {
            use #private::Fallback as _;
            #(#items)*
            #mistakes

            #[automatically_derived]
            impl #impl_generics #private::ToolInput for #name #type_generics #where_clause {
                const SHAPE: #private::Shape =
                    #private::Shape::derived::<Self>(#layout, &[#(#unit_names),*]);
                const VARIANTS: &'static [#private::Variant] = &[#(#table),*];

                fn decode(
                    __value: #private::Value,
                    _: &#private::Bounds,
                    __check: &mut #private::Check<'_>,
                ) -> ::core::option::Option<Self> {
                    __check.derived(__value, |__variant, __fields| match __variant {
                        #(#arms)*
                        _ => #never_runs,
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

fn layout(Input { private, is_enum, tag, variants, .. }: &Input) -> TokenStream {
    match variants.first() {
        _ if *is_enum => {
            let (tag, has_data) =
                (option(tag.as_ref()), variants.iter().any(|it| it.form != Form::Unit));
            quote!(#private::Layout::Enum { tag: #tag, has_data: #has_data })
        }
        Some(variant) if variant.form == Form::Newtype => quote!(#private::Layout::Newtype),
        _ => quote!(#private::Layout::Struct),
    }
}

fn form(form: Form) -> TokenStream {
    match form {
        Form::Unit => quote!(Unit),
        Form::Newtype => quote!(Newtype),
        Form::Struct => quote!(Struct),
    }
}

fn build(variant: &Variant, fields: &[Emitted]) -> TokenStream {
    let names: Vec<_> = (0..fields.len()).map(|at| format_ident!("__field_{at}")).collect();
    let decoders = fields.iter().map(|field| &field.decoder);
    let (path, members) = (&variant.path, variant.fields.iter().map(|(member, _)| member));
    quote! {
        #(let #names = __fields.take(#decoders);)*
        ::core::option::Option::Some(#path { #(#members: #names?),* })
    }
}
