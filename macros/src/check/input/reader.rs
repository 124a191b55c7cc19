//! Reads the variants and the fields of a `ToolInput`, with their serde attributes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DataEnum, DeriveInput, Fields, Ident, Member, Type, WherePredicate, parse_quote};

use super::refusals::{
    refuse_bounds, refuse_empty, refuse_taken_alias, refuse_taken_name, refuse_tuple,
};
use super::{Form, InputField, InputVariant, SkippedField, Tagging};
use crate::check::doc::Doc;
use crate::check::field::{Flattening, WrittenField};
use crate::check::rename_rule::RenameRule;
use crate::check::serde::{Position, SerdeAttributes, SerdeDefault};
use crate::check::{Field, RuntimePath, Scope, Sides};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Location, source_text};

/// Collects the variants of one type.
pub(super) struct InputReader<'a> {
    pub runtime: &'a RuntimePath,
    pub scope: &'a Scope,
    /// The attributes of the type itself.
    pub serde: &'a SerdeAttributes,
    pub text: Option<Sides>,
    pub tagging: Tagging,
    pub checklist: &'a mut Checklist,
    pub variants: Vec<InputVariant>,
    pub predicates: Vec<WherePredicate>,
    /// The fields so far, in all variants.
    pub field_count: usize,
}

impl InputReader<'_> {
    pub(super) fn read_struct(&mut self, item: &DeriveInput, fields: &Fields) {
        let is_newtype = matches!(fields, Fields::Unnamed(_))
            || (self.serde.transparent && count_unskipped(fields) == 1);
        let mut variant = InputVariant {
            path: quote!(Self),
            name: item.ident.unraw().to_string(),
            aliases: Vec::new(),
            doc: Doc::of_item(&item.attrs),
            form: if is_newtype { Form::Newtype } else { Form::Struct },
            fields: Vec::new(),
            skipped: Vec::new(),
        };
        if self.read_fields(&mut variant, fields, self.serde.rename_all) {
            self.variants.push(variant);
        }
    }

    pub(super) fn read_enum(&mut self, item: &DeriveInput, data: &DataEnum) {
        let mut is_empty = true;
        for variant in &data.variants {
            refuse_bounds(&variant.attrs, self.checklist);
            let serde = SerdeAttributes::read(&variant.attrs, Position::Variant, self.checklist);
            if !serde.skip {
                is_empty = false;
                self.read_variant(variant, &serde);
            }
        }
        if is_empty {
            refuse_empty(item, self.checklist);
        }
    }

    fn read_variant(&mut self, written: &syn::Variant, serde: &SerdeAttributes) {
        let ident = &written.ident;
        let rule = self.serde.rename_all;
        let name = serde.json_name(ident.unraw().to_string(), rule, RenameRule::rename_variant);
        let is_taken = |name: &String| {
            self.variants.iter().any(|other| other.name == *name || other.aliases.contains(name))
        };
        if is_taken(&name) {
            refuse_taken_name(&name, ident, serde, self.checklist);
        }
        for alias in serde.aliases.iter().filter(|alias| is_taken(&alias.value)) {
            refuse_taken_alias(alias, self.checklist);
        }
        let mut variant = InputVariant {
            path: quote!(Self::#ident),
            name,
            aliases: serde.aliases.iter().map(|alias| alias.value.clone()).collect(),
            doc: Doc::of_item(&written.attrs),
            form: match written.fields {
                Fields::Unit => Form::Unit,
                Fields::Unnamed(_) => Form::Newtype,
                Fields::Named(_) => Form::Struct,
            },
            fields: Vec::new(),
            skipped: Vec::new(),
        };
        let rule = serde.rename_all.or(self.serde.rename_all_fields);
        if self.read_fields(&mut variant, &written.fields, rule) {
            self.variants.push(variant);
        }
    }

    /// Adds the fields to their struct or variant. It returns false for a tuple, which is refused.
    fn read_fields(
        &mut self,
        owner: &mut InputVariant,
        fields: &Fields,
        rule: Option<RenameRule>,
    ) -> bool {
        let is_newtype = owner.form == Form::Newtype;
        if is_newtype && count_unskipped(fields) != 1 {
            refuse_tuple(&owner.name, fields, self.checklist);
            return false;
        }
        for (member, written) in fields.members().zip(fields) {
            let position = if is_newtype { Position::Inner } else { Position::Field };
            let serde = SerdeAttributes::read(&written.attrs, position, self.checklist);
            let default = self.default(&member, written, &serde);
            if serde.skip {
                let by_trait = SerdeDefault::Trait(Location::of(&written.ty));
                let default = default.unwrap_or_else(|| self.call_default(&by_trait, &written.ty));
                owner.skipped.push(SkippedField { member, default });
                continue;
            }
            let mut field = match &written.ident {
                Some(ident) if !is_newtype => self.named_field(owner, ident, written, &serde, rule),
                _ => self.newtype_field(&owner.name, written, &serde),
            };
            if !is_newtype && !serde.flatten && field.default.is_none() {
                field.serde_default = default;
            }
            if field.may_be_injected() {
                let constant = &field.constant;
                field.assert(quote!(check_not_injected(&#constant)));
            }
            owner.fields.push(InputField { member, field });
        }
        true
    }

    /// The field's own serde default, or else its part of the default of the struct.
    fn default(
        &mut self,
        member: &Member,
        written: &syn::Field,
        serde: &SerdeAttributes,
    ) -> Option<TokenStream> {
        if let Some(own) = &serde.default {
            return Some(self.call_default(own, &written.ty));
        }
        let whole = self.call_default(self.serde.default.as_ref()?, &parse_quote!(Self));
        Some(quote!({ let __whole: Self = #whole; __whole.#member }))
    }

    fn call_default(&mut self, default: &SerdeDefault, ty: &Type) -> TokenStream {
        if matches!(default, SerdeDefault::Trait(_)) && self.scope.is_generic(ty) {
            self.predicates.push(parse_quote!(#ty: ::core::default::Default));
        }
        default.call()
    }

    fn named_field(
        &mut self,
        owner: &InputVariant,
        ident: &Ident,
        written: &syn::Field,
        serde: &SerdeAttributes,
        rule: Option<RenameRule>,
    ) -> Field {
        let name = serde.json_name(ident.unraw().to_string(), rule, RenameRule::rename_field);
        let has_name = |field: &Field| field.flattening == Flattening::No && field.name == name;
        let is_taken = self.tag() == Some(&name)
            || owner.fields.iter().any(|sibling| has_name(&sibling.field));
        if is_taken && !serde.flatten {
            refuse_taken_name(&name, ident, serde, self.checklist);
        }
        let flattening = if serde.flatten { Flattening::Yes } else { Flattening::No };
        let mut field = self.new_field(name, Location::of(ident), written, serde, flattening);
        field.require_doc();
        field.check_name(serde.rename_location());
        field
    }

    /// The one field of a newtype. It has no name in JSON, so messages call it by its owner's.
    fn newtype_field(
        &mut self,
        owner: &str,
        written: &syn::Field,
        serde: &SerdeAttributes,
    ) -> Field {
        let flattening = match self.tagging {
            Tagging::Internal { .. } | Tagging::Untagged => Flattening::IntoVariant,
            Tagging::External | Tagging::Adjacent { .. } => Flattening::No,
        };
        let location = Location::of(&written.ty);
        let mut field = self.new_field(owner.to_owned(), location, written, serde, flattening);
        if self.tag().is_some() {
            let constant = &field.constant;
            let type_text = source_text(&written.ty);
            field.assert(quote!(check_tagged_newtype(&#constant, #type_text)));
        }
        if let Some(default) = field.default.take() {
            let text = source_text(&default.value);
            self.checklist.error(
                default.location,
                format!(
                    "a newtype cannot be left out, only the parameter that holds it\n\
                     help: remove `default = {text}`\n\
                     note: give the default in the bounds of that parameter"
                ),
            );
        }
        field
    }

    fn new_field(
        &mut self,
        name: String,
        location: Location,
        written: &syn::Field,
        serde: &SerdeAttributes,
        flattening: Flattening,
    ) -> Field {
        let index = self.field_count;
        self.field_count += 1;
        let ty = written.ty.clone();
        let attributes = &written.attrs;
        let written = WrittenField { index, name, location, ty, attributes, serde, flattening };
        Field::new(written, self.text.as_ref(), self.runtime)
    }

    /// The tag that stands among the fields of each variant.
    fn tag(&self) -> Option<&String> {
        if let Tagging::Internal { tag } = &self.tagging { Some(tag) } else { None }
    }

    /// Has the compiler look for a clash among the keys that the tokens do not show.
    pub(super) fn assert_unique_names(&mut self, name: &Ident) {
        let structs = self.variants.iter().filter(|variant| variant.form == Form::Struct);
        if !structs.flat_map(|variant| &variant.fields).any(|own| own.field.has_other_keys()) {
            return;
        }
        let runtime = self.runtime;
        let owner = name.unraw().to_string();
        let tags = self.tag().into_iter();
        let variants = self.scope.replace_self(quote!(<Self as #runtime::ToolInput>::VARIANTS));
        let call = quote!(check_unique_field_names(#owner, &[#(#tags),*], #variants));
        self.checklist.assert_deferrable(Assertion::new(Location::of(name), call));
    }
}

fn count_unskipped(fields: &Fields) -> usize {
    // The errors of these attributes are reported when each field is read.
    let is_skipped = |field: &&syn::Field| {
        SerdeAttributes::read(&field.attrs, Position::Field, &mut Checklist::default()).skip
    };
    fields.len() - fields.iter().filter(is_skipped).count()
}
