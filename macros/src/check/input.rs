//! `#[derive(ToolInput)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Fields, Member};

use super::field::{Doc, Field};
use super::keys::{Examples, Keys, default_private_module};
use super::{Scope, serde};
use crate::checklist::{Checklist, Place};
use crate::syntax::source_text;

const KEYS: Examples = &["crate = ::failure_first"];

pub(crate) struct Input {
    pub private: TokenStream,
    pub scope: Scope,
    pub is_enum: bool,
    pub tag: Option<String>,
    /// A struct is its one variant. Empty if the type is beyond checking.
    pub variants: Vec<Variant>,
}

pub(crate) struct Variant {
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub name: String,
    pub doc: Doc,
    pub form: Form,
    pub fields: Vec<(Member, Field)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Unit,
    Newtype,
    Struct,
}

pub(crate) fn input(item: &DeriveInput, list: &mut Checklist) -> Input {
    let keys = Keys::of_attributes(&item.attrs, "tool_input", KEYS, list);
    let private = keys.private_module(list).unwrap_or_else(default_private_module);
    let mut reader = Reader { count: 0, list };
    reader.refuse_bounds(&item.attrs);
    let (tag, variants) = match &item.data {
        _ if item.generics.lifetimes().next().is_some() => (None, reader.borrowing(item)),
        Data::Struct(data) => (None, reader.of_struct(item, &data.fields)),
        Data::Enum(data) if !data.variants.is_empty() => reader.of_enum(item, data),
        _ => (None, reader.valueless(item)),
    };
    Input {
        scope: Scope::new(&item.ident, &item.generics),
        is_enum: matches!(item.data, Data::Enum(_)),
        private,
        tag,
        variants,
    }
}

struct Reader<'a> {
    /// Fields so far, in all variants.
    count: usize,
    list: &'a mut Checklist,
}

impl Reader<'_> {
    fn borrowing(&mut self, item: &DeriveInput) -> Vec<Variant> {
        let lifetime = item.generics.lifetimes().next();
        let text = source_text(&lifetime);
        self.list.mistake(
            Place::of(&lifetime),
            format!(
                "a `ToolInput` must own its data\nhelp: remove `{text}`\nnote: use String for &str"
            ),
        );
        Vec::new()
    }

    fn valueless(&mut self, item: &DeriveInput) -> Vec<Variant> {
        self.list.mistake(
            Place::of(&item.ident),
            "a `ToolInput` is a struct, or an enum with a variant\nhelp: remove `ToolInput`",
        );
        Vec::new()
    }

    fn of_struct(&mut self, item: &DeriveInput, fields: &Fields) -> Vec<Variant> {
        let serde = serde::read(&item.attrs, &["rename", "rename_all", "transparent"], self.list);
        let form = match fields {
            _ if serde.transparent && fields.len() == 1 => Form::Newtype,
            Fields::Unnamed(_) => Form::Newtype,
            _ => Form::Struct,
        };
        let name = item.ident.unraw().to_string();
        let fields = self.fields(&name, form, fields, serde.rename_all.as_deref(), None);
        let variant = fields.map(|fields| Variant {
            path: quote!(Self),
            name,
            doc: Doc::of(&item.attrs),
            form,
            fields,
        });
        variant.into_iter().collect()
    }

    fn of_enum(
        &mut self,
        item: &DeriveInput,
        data: &syn::DataEnum,
    ) -> (Option<String>, Vec<Variant>) {
        let honoured = ["rename", "rename_all", "rename_all_fields", "tag"];
        let container = serde::read(&item.attrs, &honoured, self.list);
        let tag = container.tag.as_deref();
        let mut variants: Vec<Variant> = Vec::new();
        for variant in &data.variants {
            self.refuse_bounds(&variant.attrs);
            let serde = serde::read(&variant.attrs, &["rename", "rename_all"], self.list);
            let ident = &variant.ident;
            let (name, renamed) = serde.rename.unzip();
            let name = name.unwrap_or_else(|| {
                serde::rename_variant(&ident.unraw().to_string(), container.rename_all.as_deref())
            });
            if variants.iter().any(|earlier| earlier.name == name) {
                self.taken(&name, Place::of(ident), renamed);
            }
            let form = match variant.fields {
                Fields::Unit => Form::Unit,
                Fields::Unnamed(_) => Form::Newtype,
                Fields::Named(_) => Form::Struct,
            };
            let rule = serde.rename_all.or_else(|| container.rename_all_fields.clone());
            let fields = self.fields(&name, form, &variant.fields, rule.as_deref(), tag);
            variants.extend(fields.map(|fields| Variant {
                path: quote!(Self::#ident),
                name,
                doc: Doc::of(&variant.attrs),
                form,
                fields,
            }));
        }
        (container.tag, variants)
    }

    fn fields(
        &mut self,
        owner: &str,
        form: Form,
        fields: &Fields,
        rule: Option<&str>,
        tag: Option<&str>,
    ) -> Option<Vec<(Member, Field)>> {
        if form == Form::Newtype && fields.len() != 1 {
            let named = fields.iter().enumerate();
            let named = named.map(|(at, field)| format!("field_{at}: {}", source_text(&field.ty)));
            let named = named.collect::<Vec<_>>().join(", ");
            self.list.mistake(
                Place::of(fields),
                format!("the fields of `{owner}` need names that a model can read\nhelp: write `{{ {named} }}`"),
            );
            return None;
        }
        let mut checked: Vec<(Member, Field)> = Vec::new();
        for (member, source) in fields.members().zip(fields) {
            let (name, renamed) = serde::read(&source.attrs, &["rename"], self.list).rename.unzip();
            let (name, place) = match &source.ident {
                Some(ident) if form == Form::Struct => {
                    let by_rule = || serde::rename_field(&ident.unraw().to_string(), rule);
                    (name.unwrap_or_else(by_rule), Place::of(ident))
                }
                _ => (owner.to_owned(), Place::of(&source.ty)),
            };
            let is_tag = form == Form::Struct && Some(&*name) == tag;
            if is_tag || checked.iter().any(|(_, earlier)| earlier.name == name) {
                self.taken(&name, place, renamed);
            }
            let ty = source.ty.clone();
            let mut field = Field::new(self.count, name, ty, &source.attrs, place);
            self.count += 1;
            if form == Form::Struct {
                field.require_doc();
                field.check_name(renamed);
            } else if tag.is_some() {
                let text = source_text(&source.ty);
                field.ask("beside_tag", quote!(#text));
            }
            if let Some((default, place)) = field.take_default_if(form == Form::Newtype) {
                let text = source_text(&default);
                self.list.mistake(
                    place,
                    format!(
                        "a newtype cannot be left out, only the parameter that holds it\n\
                         help: remove `default = {text}`\n\
                         note: give the default in the bounds of that parameter"
                    ),
                );
            }
            if field.bounds.max.is_none() {
                field.ask("sent_by_model", quote!());
            }
            checked.push((member, field));
        }
        Some(checked)
    }

    fn taken(&mut self, name: &str, place: Place, renamed: Option<Place>) {
        let rename = format!("rename = {:?}", format!("{name}_2"));
        let help = match renamed {
            Some(_) => format!("write `{rename}`"),
            None => format!("add `#[serde({rename})]` above it"),
        };
        let message = format!("the name {name:?} is taken\nhelp: {help}");
        self.list.mistake(renamed.unwrap_or(place), message);
    }

    fn refuse_bounds(&mut self, attributes: &[Attribute]) {
        for attribute in attributes.iter().filter(|it| it.path().is_ident("bounds")) {
            let text = source_text(attribute);
            self.list.mistake(
                Place::of(attribute),
                format!(
                    "bounds belong on a field\n\
                     help: remove `{text}`\n\
                     note: those of a newtype go inside its parentheses"
                ),
            );
        }
    }
}
