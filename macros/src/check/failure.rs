//! `#[derive(ToolFailure)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Fields, Ident};

use super::keys::{Examples, Keys, default_private_module, find_list};
use super::template::{Template, template};
use crate::checklist::{Checklist, Place, Question};
use crate::syntax::source_text;

const TYPE_KEYS: Examples = &["error", "crate = ::failure_first"];

const KEYS: Examples = &[
    "not_found",
    "denied",
    "rejected",
    "unavailable",
    "invalid",
    "internal",
    "remedy = \"What the caller should do next.\"",
    "cause = \"what went wrong\"",
    "field = \"parameter_name\"",
];

pub(crate) struct FailureType {
    pub private: TokenStream,
    /// Whether the tokens say that the type implements `Error`.
    pub is_error: bool,
    /// The path of each variant (`Self` for a struct) with its class, or `None` after a mistake.
    pub variants: Option<Vec<(TokenStream, Class)>>,
}

pub(crate) struct Class {
    /// The name of a constructor of `Failure`.
    pub constructor: &'static str,
    pub field: Option<Template>,
    /// Without one, the cause is the type's `Display`.
    pub cause: Option<Template>,
    pub remedy: Option<Template>,
}

pub(crate) fn failure(item: &DeriveInput, list: &mut Checklist) -> FailureType {
    let keys = Keys::of_attributes(&item.attrs, "tool_failure", TYPE_KEYS, list);
    let private = keys.private_module(list).unwrap_or_else(default_private_module);
    let name = &item.ident;
    if !item.generics.params.is_empty() || matches!(item.data, Data::Union(_)) {
        list.mistake(
            Place::of(name),
            "a `ToolFailure` is an enum or a struct without generic parameters\n\
             help: remove `ToolFailure`\n\
             note: convert it with map_err and a constructor of Failure",
        );
        return FailureType { private, is_error: false, variants: None };
    }
    let is_error = quote!(<#private::ErrorProbe<#name>>::IS_ERROR);
    let variants: Vec<_> = match &item.data {
        Data::Enum(data) => {
            for attribute in item.attrs.iter().filter(|it| it.path().is_ident("failure")) {
                let text = source_text(attribute);
                list.mistake(
                    Place::of(attribute),
                    format!("each variant has a class of its own\nhelp: remove `{text}`"),
                );
            }
            let variants = data.variants.iter().map(|variant| {
                let ident = &variant.ident;
                let class = class(ident, &variant.attrs, &variant.fields, &is_error, list);
                Some((quote!(Self::#ident), class?))
            });
            variants.collect()
        }
        Data::Struct(data) => {
            let class = class(name, &item.attrs, &data.fields, &is_error, list);
            vec![class.map(|class| (quote!(Self), class))]
        }
        Data::Union(_) => Vec::new(),
    };
    let variants: Option<Vec<_>> = variants.into_iter().collect();

    let needs_display = |class: &Class| class.cause.is_none() && class.constructor != "internal";
    let says_error = keys.has("error")
        || has_error_attribute(item)
        || variants.iter().flatten().any(|(_, class)| needs_display(class));
    if variants.is_some() && !says_error {
        let text = name.to_string();
        list.ask(Question::new(Place::of(name), "unsaid_error", quote!(#text, #is_error)));
    }
    FailureType { private, is_error: says_error, variants }
}

/// As `thiserror` has on the type or on each variant.
fn has_error_attribute(item: &DeriveInput) -> bool {
    let first_variant = match &item.data {
        Data::Enum(data) => data.variants.first(),
        _ => None,
    };
    let mut attributes =
        item.attrs.iter().chain(first_variant.into_iter().flat_map(|it| &it.attrs));
    attributes.any(|attribute| attribute.path().is_ident("error"))
}

fn class(
    name: &Ident,
    attributes: &[Attribute],
    fields: &Fields,
    is_error: &TokenStream,
    list: &mut Checklist,
) -> Option<Class> {
    let text = name.to_string();
    let keys = Keys::of_attributes(attributes, "failure", KEYS, list);
    let Some(attribute) = find_list(attributes, "failure") else {
        list.ask(Question::new(Place::of(name), "no_failure", quote!(#text, #is_error)));
        return None;
    };
    let place = Place::of(attribute);
    let constructor = keys.one_of(&KEYS[..6], list);
    if constructor.is_none() {
        list.mistake(
            place,
            format!(
                "`{name}` has no failure class\n\
                 help: add `rejected` inside the parentheses\n\
                 note: the others are not_found, denied, unavailable, invalid and internal"
            ),
        );
    }
    if constructor == Some("internal") {
        keys.forbid("remedy", "an internal failure shows only an incident id", list);
    } else {
        keys.require(KEYS[6], "what should the caller do next?", place, list);
        if !keys.has("cause") {
            list.ask(Question::new(place, "no_cause", quote!(#text, #is_error)));
        }
    }
    if constructor == Some("invalid") {
        keys.require(KEYS[8], "which parameter is at fault?", place, list);
    } else {
        keys.forbid("field", "only `invalid` names a parameter", list);
    }
    let [remedy, cause, field] = [("remedy", 6), ("cause", 7), ("field", 8)].map(|(key, at)| {
        let (text, place) = keys.text(key, list)?;
        if text.value().trim().is_empty() {
            let example = KEYS[at];
            list.mistake(place, format!("`{key}` says nothing\nhelp: write `{example}`"));
            return None;
        }
        template(key, &text, place, fields, list)
    });
    let is_whole = match constructor? {
        "internal" => true,
        "invalid" => remedy.is_some() && field.is_some(),
        _ => remedy.is_some(),
    };
    let is_whole = is_whole && cause.is_some() == keys.has("cause");
    is_whole.then_some(Class { constructor: constructor?, field, cause, remedy })
}
