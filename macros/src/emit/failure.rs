//! The `ToolFailure` impl, and the two ways in which `?` reaches it.
//!
//! A type that implements `Error` goes through the blanket `From` of `Failure`, which finds the
//! impl by downcasting. Any other type needs a `From` of its own, and for an `Error` that would
//! overlap the blanket. The compiler could choose the type that the `From` is for, but such an impl
//! overlaps, to rustc, every `From` for `Failure` in the crates that depend on this one. So the
//! tokens decide, and the compiler chooses only in a crate that has a mistake anyway.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::DeriveInput;

use super::never_runs;
use crate::check::{Class, FailureType, Template};
use crate::checklist::Checklist;

pub(crate) fn failure(item: &DeriveInput, model: &FailureType, list: Checklist) -> TokenStream {
    let (name, private) = (&item.ident, &model.private);
    let mistakes = list.into_items(private);
    if !item.generics.params.is_empty() {
        return mistakes;
    }
    let body = model.variants.as_ref().map_or_else(never_runs, |variants| {
        let arms = variants.iter().map(|(path, class)| arm(path, class, private));
        quote!(match *self { #(#arms)* })
    });
    let from = |source: &dyn ToTokens| {
        quote! {
            #[automatically_derived]
            impl ::core::convert::From<#source> for #private::Failure {
                fn from(source: #source) -> Self {
                    #private::ToolFailure::to_failure(&source)
                }
            }
        }
    };
    let conversion = match model.variants {
        Some(_) => (!model.is_error).then(|| from(name)),
        None => {
            let is_error = quote!(<#private::ErrorProbe<#name>>::IS_ERROR);
            let from = from(&quote!(#private::Either<{ #is_error }, __StandIn, #name>));
            Some(quote! {
                enum __StandIn {}

                impl #private::ToolFailure for __StandIn {
                    fn to_failure(&self) -> #private::Failure {
                        match *self {}
                    }
                }

                #from
            })
        }
    };
    quote! {
        const _: () = {
            use #private::Fallback as _;
            #mistakes

            #[automatically_derived]
            impl #private::ToolFailure for #name {
                fn to_failure(&self) -> #private::Failure {
                    #body
                }
            }

            #private::submit!(<#private::ErrorProbe<#name>>::CLASSIFIER);

            #conversion
        };
    }
}

fn arm(path: &TokenStream, class: &Class, private: &TokenStream) -> TokenStream {
    let mut members = Vec::new();
    for template in [&class.field, &class.cause, &class.remedy].into_iter().flatten() {
        for member in &template.members {
            if !members.contains(&member) {
                members.push(member);
            }
        }
    }
    let bindings = members.iter().map(|member| Template::binding(member));
    let text = |template: &Option<Template>| {
        let Template { format, members, span } = template.as_ref()?;
        // At the author's text, which is where a field without `Display` should be reported.
        let format = syn::LitStr::new(format, *span);
        let bindings = members.iter().map(|member| {
            let (binding, mut value) = (Template::binding(member), Template::binding(member));
            value.set_span(value.span().located_at(*span));
            quote!(#binding = #value)
        });
        Some(quote!(::std::format!(#format #(, #bindings)*)))
    };
    let displayed = quote!(<#private::ErrorProbe<Self>>::DISPLAY(self));
    let cause = text(&class.cause).unwrap_or(displayed);
    let arguments = match class.constructor {
        "internal" => vec![cause],
        "invalid" => {
            [text(&class.field), Some(cause), text(&class.remedy)].into_iter().flatten().collect()
        }
        _ => [Some(cause), text(&class.remedy)].into_iter().flatten().collect(),
    };
    let constructor = format_ident!("{}", class.constructor);
    quote! {
        #path { #(#members: ref #bindings,)* .. } => #private::Failure::#constructor(#(#arguments),*),
    }
}
