//! The `ToolFailure` impl, and the two ways in which `?` reaches it.
//!
//! A type that implements `Error` goes through the blanket `From` of `Failure`, which finds the
//! impl by downcasting. Any other type needs a `From` of its own, and for an `Error` that would
//! overlap the blanket. So the macro must know which of the two it has, and goes by the tokens.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{DeriveInput, LitStr};

use crate::check::{Class, FailureType, FailureVariant, HeldField, RuntimePath, Template};
use crate::checklist::Checklist;

pub(crate) fn failure_type(
    item: &DeriveInput,
    failure: &FailureType,
    checklist: Checklist,
) -> TokenStream {
    let runtime = &failure.runtime;
    let assertions = checklist.into_items(runtime);
    if !item.generics.params.is_empty() {
        return assertions;
    }
    let name = &item.ident;
    let body = match &failure.variants {
        Some(variants) => {
            let arms = variants.iter().map(|variant| arm(variant, runtime));
            quote!(match *self { #(#arms)* })
        }
        // The checklist has an error, so this is never run.
        None => quote!(::core::unreachable!()),
    };
    let conversion = if failure.variants.is_none() {
        Some(fallback_from_impl(name, runtime))
    } else if failure.implements_error {
        None
    } else {
        Some(from_impl(name, runtime))
    };
    let registration = registration(&quote!(<#runtime::ErrorProbe<#name>>::CLASSIFIER), runtime);
    quote! {
        const _: () = {
            use #runtime::Fallback as _;
            #assertions

            #[automatically_derived]
            impl #runtime::ToolFailure for #name {
                fn to_failure(&self) -> #runtime::Failure {
                    #body
                }
            }

            #registration

            #conversion
        };
    }
}

/// Adds a `Classifier` to the runtime's list before `main` starts. The loader calls each function
/// that the platform's section of constructors points to.
pub(crate) fn registration(classifier: &TokenStream, runtime: &impl ToTokens) -> TokenStream {
    // SAFETY: such a section must hold only pointers to `extern "C"` functions that can run before
    // `main`. This one only sets a `OnceLock`, and neither allocates nor panics.
    quote! {
        static __REGISTRATION: #runtime::Registration = #runtime::Registration::new(#classifier);

        extern "C" fn __register() {
            __REGISTRATION.register();
        }

        #[used]
        #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
        #[cfg_attr(
            target_vendor = "apple",
            unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
        )]
        #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
        static __CONSTRUCTOR: extern "C" fn() = __register;
    }
}

fn from_impl(source: &impl ToTokens, runtime: &RuntimePath) -> TokenStream {
    quote! {
        #[automatically_derived]
        impl ::core::convert::From<#source> for #runtime::Failure {
            fn from(source: #source) -> Self {
                #runtime::ToolFailure::to_failure(&source)
            }
        }
    }
}

/// The `From` impl for a type with errors, whose tokens may not show whether it is an `Error`.
///
/// The compiler chooses what the impl is for: the type, or an unused one if the type is an `Error`.
/// That would not do for a valid type: to rustc, such an impl overlaps every `From` for `Failure`
/// in the crates that depend on this one.
fn fallback_from_impl(name: &Ident, runtime: &RuntimePath) -> TokenStream {
    let is_error = quote!(<#runtime::ErrorProbe<#name>>::IS_ERROR);
    let from_impl = from_impl(&quote!(#runtime::Either<{ #is_error }, __Unused, #name>), runtime);
    quote! {
        enum __Unused {}

        impl #runtime::ToolFailure for __Unused {
            fn to_failure(&self) -> #runtime::Failure {
                match *self {}
            }
        }

        #from_impl
    }
}

/// The match arm that turns one variant into a `Failure`.
fn arm(variant: &FailureVariant, runtime: &RuntimePath) -> TokenStream {
    let path = &variant.path;
    if let Some(held) = &variant.held {
        return transparent_arm(path, held, runtime);
    }
    let mut members = Vec::new();
    for template in [&variant.field, &variant.cause, &variant.remedy].into_iter().flatten() {
        for member in &template.members {
            if !members.contains(&member) {
                members.push(member);
            }
        }
    }
    let bindings = members.iter().map(|member| Template::binding(member));

    let field = variant.field.as_ref().map(format_call);
    let remedy = variant.remedy.as_ref().map(format_call);
    let cause = match &variant.cause {
        Some(template) => format_call(template),
        None => quote!(<#runtime::ErrorProbe<Self>>::DISPLAY(self)),
    };
    let constructor_call = match variant.class {
        Class::NotFound => quote!(not_found(#cause, #remedy)),
        Class::Denied => quote!(denied(#cause, #remedy)),
        Class::Rejected => quote!(rejected(#cause, #remedy)),
        Class::Unavailable => quote!(unavailable(#cause, #remedy)),
        Class::Invalid => quote!(invalid(#field, #cause, #remedy)),
        Class::Internal => quote!(internal(#cause)),
        Class::Transparent => unreachable!("it has a held field"),
    };
    quote! {
        #path { #(#members: ref #bindings,)* .. } => #runtime::Failure::#constructor_call,
    }
}

/// The arm of a variant that fails as its field does. The runtime's `transparent` module explains it.
fn transparent_arm(path: &TokenStream, held: &HeldField, runtime: &RuntimePath) -> TokenStream {
    let member = &held.member;
    let method = Ident::new("held_failure", Span::call_site().located_at(held.location.first));
    quote! {
        #path { #member: ref __field } => {
            use #runtime::transparent::{
                AsClassed as _, AsClassedError as _, AsError as _, AsReport as _, NotBoxed as _,
            };
            let __held = #runtime::transparent::Held(#runtime::transparent::Field(__field).unbox());
            (&&&&__held).#method()
        }
    }
}

/// The `format!` call of a template. It is located at the author's string, which is where a field
/// without `Display` should be reported.
fn format_call(template: &Template) -> TokenStream {
    let format = LitStr::new(&template.format, template.span);
    let arguments = template.members.iter().map(|member| {
        let name = Template::binding(member);
        let mut value = name.clone();
        value.set_span(name.span().located_at(template.span));
        quote!(#name = #value)
    });
    quote!(::std::format!(#format #(, #arguments)*))
}
