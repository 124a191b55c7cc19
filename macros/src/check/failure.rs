//! Checks a type that has `#[derive(ToolFailure)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DataEnum, DeriveInput, Fields, Ident, Member};

use super::RuntimePath;
use super::choice::Choice;
use super::key::Key;
use super::keys::Keys;
use super::runtime_path::CRATE;
use super::template::{Template, template};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::attribute::{self, FAILURE, TOOL_FAILURE};
use crate::syntax::{Location, source_text};

const ERROR: Key = Key::flag("error");
const TOOL_FAILURE_KEYS: &[Key] = &[ERROR, CRATE];

const NOT_FOUND: Key = Key::flag("not_found");
const DENIED: Key = Key::flag("denied");
const REJECTED: Key = Key::flag("rejected");
const UNAVAILABLE: Key = Key::flag("unavailable");
const INVALID: Key = Key::flag("invalid");
const INTERNAL: Key = Key::flag("internal");
const TRANSPARENT: Key = Key::flag("transparent");
const REMEDY: Key = Key::string("remedy", "What the caller should do next.");
const CAUSE: Key = Key::string("cause", "what went wrong");
const FIELD: Key = Key::string("field", "parameter_name");
const FAILURE_KEYS: &[Key] = &[
    NOT_FOUND,
    DENIED,
    REJECTED,
    UNAVAILABLE,
    INVALID,
    INTERNAL,
    TRANSPARENT,
    REMEDY,
    CAUSE,
    FIELD,
];

pub(crate) struct FailureType {
    pub runtime: RuntimePath,
    /// Whether the tokens show that the type implements `Error`.
    pub implements_error: bool,
    /// Every variant, or `None` if an error leaves one incomplete. A struct counts as one variant.
    pub variants: Option<Vec<FailureVariant>>,
}

/// A variant and its `#[failure(..)]`.
pub(crate) struct FailureVariant {
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub class: Class,
    /// The parameter at fault. An `Invalid` failure always has one.
    pub field: Option<Template>,
    /// Without one, the cause is the type's `Display`.
    pub cause: Option<Template>,
    /// Every class but `Internal` and `Transparent` always has one.
    pub remedy: Option<Template>,
    /// A `Transparent` failure always has one, and no other does.
    pub held: Option<HeldField>,
}

/// The one field of a `transparent` variant.
pub(crate) struct HeldField {
    pub member: Member,
    /// That of its type, where an error is reported if the type has no class.
    pub location: Location,
}

/// The kind of a failure. Each but `Transparent` has a constructor of the runtime's `Failure`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    NotFound,
    Denied,
    Rejected,
    Unavailable,
    Invalid,
    Internal,
    /// Whichever class its field has.
    Transparent,
}

impl Choice for Class {
    const ALL: &[Self] = &[
        Self::NotFound,
        Self::Denied,
        Self::Rejected,
        Self::Unavailable,
        Self::Invalid,
        Self::Internal,
        Self::Transparent,
    ];

    fn word(self) -> &'static str {
        match self {
            Self::NotFound => NOT_FOUND.name,
            Self::Denied => DENIED.name,
            Self::Rejected => REJECTED.name,
            Self::Unavailable => UNAVAILABLE.name,
            Self::Invalid => INVALID.name,
            Self::Internal => INTERNAL.name,
            Self::Transparent => TRANSPARENT.name,
        }
    }
}

pub(crate) fn failure_type(item: &DeriveInput, checklist: &mut Checklist) -> FailureType {
    let keys = Keys::from_attributes(&item.attrs, TOOL_FAILURE, TOOL_FAILURE_KEYS, checklist);
    let runtime = RuntimePath::from_keys(&keys, checklist).unwrap_or_default();
    let name = &item.ident;
    let is_generic = !item.generics.params.is_empty();
    let mut reader =
        FailureReader { is_error: quote!(<#runtime::ErrorProbe<#name>>::IS_ERROR), checklist };
    let variants = match &item.data {
        Data::Enum(data) if !is_generic => reader.read_enum(item, data),
        Data::Struct(data) if !is_generic => {
            let variant = reader.read_variant(quote!(Self), name, &item.attrs, &data.fields);
            variant.map(|variant| vec![variant])
        }
        _ => {
            reader.checklist.error(
                Location::of(name),
                "a `ToolFailure` is an enum or a struct without generic parameters\n\
                 help: remove `ToolFailure`\n\
                 note: convert it with map_err and a constructor of Failure",
            );
            None
        }
    };

    let implements_error = keys.has(ERROR)
        || has_thiserror_attribute(item)
        || variants.iter().flatten().any(needs_display);
    if variants.is_some() && !implements_error {
        let name_text = name.to_string();
        let is_error = &reader.is_error;
        let call = quote!(missing_error_flag(#name_text, #is_error));
        reader.checklist.assert(Assertion::new(Location::of(name), call));
    }
    FailureType { runtime, implements_error, variants }
}

/// Whether the type or its first variant has an `#[error(..)]`.
fn has_thiserror_attribute(item: &DeriveInput) -> bool {
    let has_attribute = |attributes| attribute::ERROR.find_all(attributes).next().is_some();
    let first_variant = match &item.data {
        Data::Enum(data) => data.variants.first(),
        _ => None,
    };
    has_attribute(&item.attrs) || first_variant.is_some_and(|first| has_attribute(&first.attrs))
}

/// Whether the model is shown the type's `Display`, which compiles only for an `Error`.
fn needs_display(variant: &FailureVariant) -> bool {
    variant.cause.is_none() && !matches!(variant.class, Class::Internal | Class::Transparent)
}

/// Whether thiserror's attributes show that a variant only wraps another error.
fn wraps_an_error(attributes: &[Attribute], fields: &Fields) -> bool {
    let is_transparent = |attribute: &Attribute| {
        attribute.parse_args::<Ident>().is_ok_and(|word| word == TRANSPARENT.name)
    };
    let has_from = |field: &syn::Field| field.attrs.iter().any(|from| from.path().is_ident("from"));
    fields.len() == 1
        && (attribute::ERROR.find_all(attributes).any(is_transparent)
            || fields.iter().any(has_from))
}

/// Reads the variants of one type.
struct FailureReader<'a> {
    /// A constant expression for whether the type implements `Error`.
    is_error: TokenStream,
    checklist: &'a mut Checklist,
}

impl FailureReader<'_> {
    fn read_enum(&mut self, item: &DeriveInput, data: &DataEnum) -> Option<Vec<FailureVariant>> {
        for attribute in FAILURE.find_all(&item.attrs) {
            let text = source_text(attribute);
            self.checklist.error(
                Location::of(attribute),
                format!("each variant has a class of its own\nhelp: remove `{text}`"),
            );
        }
        // Every variant is read before any is given up on, so that all their errors are reported.
        let mut variants = Vec::new();
        for syn::Variant { ident, attrs, fields, .. } in &data.variants {
            variants.push(self.read_variant(quote!(Self::#ident), ident, attrs, fields));
        }
        variants.into_iter().collect()
    }

    /// Reads the `#[failure(..)]` of one variant. Returns `None` if an error leaves it incomplete.
    fn read_variant(
        &mut self,
        path: TokenStream,
        name: &Ident,
        attributes: &[Attribute],
        fields: &Fields,
    ) -> Option<FailureVariant> {
        let keys = Keys::from_attributes(attributes, FAILURE, FAILURE_KEYS, self.checklist);
        if FAILURE.find_list(attributes).is_none() {
            self.report_bare_variant(name, wraps_an_error(attributes, fields));
            return None;
        }
        let class = self.class(name, &keys);
        if class == Some(Class::Transparent) {
            return self.read_transparent(path, name, &keys, fields);
        }
        self.check_keys_of_class(name, class, &keys);
        let remedy = self.template(&keys, REMEDY, fields);
        let cause = self.template(&keys, CAUSE, fields);
        let field = self.template(&keys, FIELD, fields);

        let class = class?;
        let lacks_remedy = remedy.is_none() && class != Class::Internal;
        let lacks_field = field.is_none() && class == Class::Invalid;
        let has_invalid_cause = cause.is_none() && keys.has(CAUSE);
        if lacks_remedy || lacks_field || has_invalid_cause {
            return None;
        }
        Some(FailureVariant { path, class, field, cause, remedy, held: None })
    }

    fn report_bare_variant(&mut self, name: &Ident, wraps_an_error: bool) {
        if wraps_an_error {
            // A class of its own would show the model the text of the error inside.
            self.checklist.error(
                Location::of(name),
                format!(
                    "`{name}` has no class and no remedy\n\
                     help: add `#[failure(transparent)]` above it\n\
                     note: it then fails as the error that it holds would with `?`"
                ),
            );
            return;
        }
        let name_text = name.to_string();
        let is_error = &self.is_error;
        let call = quote!(missing_failure(#name_text, #is_error));
        self.checklist.assert(Assertion::new(Location::of(name), call));
    }

    fn read_transparent(
        &mut self,
        path: TokenStream,
        name: &Ident,
        keys: &Keys,
        fields: &Fields,
    ) -> Option<FailureVariant> {
        let count = fields.len();
        if count != 1 {
            self.checklist.error(
                keys.entry(TRANSPARENT)?.location(),
                format!(
                    "`transparent` needs one field to take the class from, and `{name}` has {count}\n\
                     help: write `rejected`\n\
                     note: the others are not_found, denied, unavailable, invalid and internal"
                ),
            );
            return None;
        }
        for key in [REMEDY, CAUSE, FIELD] {
            keys.forbid(key, "a transparent failure is that of its field", self.checklist);
        }
        let held = HeldField {
            member: fields.members().next()?,
            location: Location::of(&fields.iter().next()?.ty),
        };
        Some(FailureVariant {
            path,
            class: Class::Transparent,
            field: None,
            cause: None,
            remedy: None,
            held: Some(held),
        })
    }

    fn class(&mut self, name: &Ident, keys: &Keys) -> Option<Class> {
        let class = keys.chosen_flag(self.checklist);
        if class.is_none() {
            self.checklist.error(
                keys.location,
                format!(
                    "`{name}` has no failure class\n\
                     help: add `rejected` inside the parentheses\n\
                     note: the others are not_found, denied, unavailable, invalid and internal"
                ),
            );
        }
        class
    }

    /// Reports the keys that the class needs and lacks, and those that it has no use for.
    fn check_keys_of_class(&mut self, name: &Ident, class: Option<Class>, keys: &Keys) {
        if class == Some(Class::Internal) {
            keys.forbid(REMEDY, "an internal failure shows only an incident id", self.checklist);
        } else {
            keys.require(REMEDY, "what should the caller do next?", self.checklist);
            if !keys.has(CAUSE) {
                let name_text = name.to_string();
                let is_error = &self.is_error;
                let call = quote!(missing_cause(#name_text, #is_error));
                self.checklist.assert(Assertion::new(keys.location, call));
            }
        }
        if class == Some(Class::Invalid) {
            keys.require(FIELD, "which parameter is at fault?", self.checklist);
        } else {
            keys.forbid(FIELD, "only `invalid` names a parameter", self.checklist);
        }
    }

    fn template(&mut self, keys: &Keys, key: Key, fields: &Fields) -> Option<Template> {
        let string = keys.string(key, self.checklist)?;
        if string.value.value().trim().is_empty() {
            let usage = key.usage();
            self.checklist
                .error(string.location, format!("`{key}` says nothing\nhelp: write `{usage}`"));
            return None;
        }
        template(key, string, fields, self.checklist)
    }
}
