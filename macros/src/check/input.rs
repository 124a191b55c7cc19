//! Checks a type that has `#[derive(ToolInput)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DataEnum, DeriveInput, Fields, Ident, LifetimeParam, Member};

use super::doc::Doc;
use super::keys::Keys;
use super::rename_rule::RenameRule;
use super::runtime_path::CRATE;
use super::serde::{Position, SerdeAttributes};
use super::{Field, RuntimePath, Scope};
use crate::checklist::Checklist;
use crate::syntax::attribute::{BOUNDS, TOOL_INPUT};
use crate::syntax::{Location, source_text};

pub(crate) struct InputType {
    pub runtime: RuntimePath,
    pub scope: Scope,
    pub layout: Layout,
    /// The variants that were not refused. A struct counts as one variant.
    pub variants: Vec<InputVariant>,
}

/// How a value of the type is laid out in JSON.
pub(crate) enum Layout {
    Struct,
    Newtype,
    Enum { tag: Option<String> },
}

pub(crate) struct InputVariant {
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    /// The name that the model sees.
    pub name: String,
    pub doc: Doc,
    pub form: Form,
    pub fields: Vec<InputField>,
}

/// What a variant holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Unit,
    Newtype,
    Struct,
}

pub(crate) struct InputField {
    /// The field's name or position in Rust.
    pub member: Member,
    pub field: Field,
}

pub(crate) fn input_type(item: &DeriveInput, checklist: &mut Checklist) -> InputType {
    let keys = Keys::from_attributes(&item.attrs, TOOL_INPUT, &[CRATE], checklist);
    let runtime = RuntimePath::from_keys(&keys, checklist).unwrap_or_default();
    refuse_bounds(&item.attrs, checklist);

    let mut reader = InputReader {
        runtime: &runtime,
        checklist,
        tag: None,
        variants: Vec::new(),
        field_count: 0,
    };
    if let Some(lifetime) = item.generics.lifetimes().next() {
        refuse_lifetime(lifetime, reader.checklist);
    } else {
        match &item.data {
            Data::Struct(data) => reader.read_struct(item, &data.fields),
            Data::Enum(data) if !data.variants.is_empty() => reader.read_enum(item, data),
            Data::Enum(_) | Data::Union(_) => reader.checklist.error(
                Location::of(&item.ident),
                "a `ToolInput` is a struct, or an enum with a variant\nhelp: remove `ToolInput`",
            ),
        }
    }

    let InputReader { tag, variants, .. } = reader;
    let layout = if let Data::Enum(_) = item.data {
        Layout::Enum { tag }
    } else if variants.first().is_some_and(|variant| variant.form == Form::Newtype) {
        Layout::Newtype
    } else {
        Layout::Struct
    };
    InputType { runtime, scope: Scope::new(&item.ident, &item.generics), layout, variants }
}

/// Collects the variants of one type.
struct InputReader<'a> {
    runtime: &'a RuntimePath,
    checklist: &'a mut Checklist,
    /// The value of an enum's `#[serde(tag = "..")]`.
    tag: Option<String>,
    variants: Vec<InputVariant>,
    /// The fields so far, in all variants.
    field_count: usize,
}

impl InputReader<'_> {
    fn read_struct(&mut self, item: &DeriveInput, fields: &Fields) {
        let serde = SerdeAttributes::read(&item.attrs, Position::Struct, self.checklist);
        let is_transparent = serde.transparent && fields.len() == 1;
        let is_newtype = is_transparent || matches!(fields, Fields::Unnamed(_));
        let form = if is_newtype { Form::Newtype } else { Form::Struct };
        let name = item.ident.unraw().to_string();
        if let Some(fields) = self.read_fields(&name, form, fields, serde.rename_all) {
            let doc = Doc::from_attributes(&item.attrs);
            self.variants.push(InputVariant { path: quote!(Self), name, doc, form, fields });
        }
    }

    fn read_enum(&mut self, item: &DeriveInput, data: &DataEnum) {
        let serde = SerdeAttributes::read(&item.attrs, Position::Enum, self.checklist);
        self.tag.clone_from(&serde.tag);
        for variant in &data.variants {
            self.read_variant(variant, &serde);
        }
    }

    fn read_variant(&mut self, variant: &syn::Variant, enum_serde: &SerdeAttributes) {
        refuse_bounds(&variant.attrs, self.checklist);
        let serde = SerdeAttributes::read(&variant.attrs, Position::Variant, self.checklist);
        let ident = &variant.ident;
        let name = json_name(ident, &serde, enum_serde.rename_all, RenameRule::rename_variant);
        if self.variants.iter().any(|earlier| earlier.name == name) {
            refuse_taken_name(&name, ident, &serde, self.checklist);
        }
        let form = match variant.fields {
            Fields::Unit => Form::Unit,
            Fields::Unnamed(_) => Form::Newtype,
            Fields::Named(_) => Form::Struct,
        };
        let rule = serde.rename_all.or(enum_serde.rename_all_fields);
        if let Some(fields) = self.read_fields(&name, form, &variant.fields, rule) {
            let doc = Doc::from_attributes(&variant.attrs);
            self.variants.push(InputVariant {
                path: quote!(Self::#ident),
                name,
                doc,
                form,
                fields,
            });
        }
    }

    /// The fields of the struct or the variant called `owner`. `None` if it is a tuple.
    fn read_fields(
        &mut self,
        owner: &str,
        form: Form,
        fields: &Fields,
        rule: Option<RenameRule>,
    ) -> Option<Vec<InputField>> {
        if form == Form::Newtype && fields.len() != 1 {
            refuse_tuple(owner, fields, self.checklist);
            return None;
        }
        let mut checked = Vec::new();
        for (member, written) in fields.members().zip(fields) {
            let serde = SerdeAttributes::read(&written.attrs, Position::Field, self.checklist);
            let mut field = match &written.ident {
                Some(ident) if form == Form::Struct => {
                    let name = json_name(ident, &serde, rule, RenameRule::rename_field);
                    if self.is_field_name_taken(&name, &checked) {
                        refuse_taken_name(&name, ident, &serde, self.checklist);
                    }
                    let mut field = self.new_field(name, Location::of(ident), written);
                    field.require_doc();
                    field.check_name(serde.rename_location());
                    field
                }
                _ => self.newtype_field(owner, written),
            };
            if field.may_be_injected() {
                let constant = &field.constant;
                field.assert(quote!(check_not_injected(&#constant)));
            }
            checked.push(InputField { member, field });
        }
        Some(checked)
    }

    fn is_field_name_taken(&self, name: &str, siblings: &[InputField]) -> bool {
        self.tag.as_deref() == Some(name)
            || siblings.iter().any(|sibling| sibling.field.name == name)
    }

    /// The one field of a newtype. It has no name in JSON, so messages call it by its owner's.
    fn newtype_field(&mut self, owner: &str, written: &syn::Field) -> Field {
        let mut field = self.new_field(owner.to_owned(), Location::of(&written.ty), written);
        if self.tag.is_some() {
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

    fn new_field(&mut self, name: String, location: Location, written: &syn::Field) -> Field {
        let index = self.field_count;
        self.field_count += 1;
        Field::new(index, name, location, written.ty.clone(), &written.attrs, self.runtime)
    }
}

/// The name of a variant or a field in JSON: its own `rename`, or else its name under `rule`.
fn json_name(
    ident: &Ident,
    serde: &SerdeAttributes,
    rule: Option<RenameRule>,
    apply_rule: fn(RenameRule, &str) -> String,
) -> String {
    if let Some(rename) = &serde.rename {
        return rename.value.clone();
    }
    let name = ident.unraw().to_string();
    match rule {
        Some(rule) => apply_rule(rule, &name),
        None => name,
    }
}

fn refuse_lifetime(lifetime: &LifetimeParam, checklist: &mut Checklist) {
    let text = source_text(lifetime);
    checklist.error(
        Location::of(lifetime),
        format!(
            "a `ToolInput` must own its data\nhelp: remove `{text}`\nnote: use String for &str"
        ),
    );
}

/// Reports `#[bounds(..)]` on a type or a variant.
fn refuse_bounds(attributes: &[Attribute], checklist: &mut Checklist) {
    for attribute in BOUNDS.find_all(attributes) {
        let text = source_text(attribute);
        checklist.error(
            Location::of(attribute),
            format!(
                "bounds belong on a field\n\
                 help: remove `{text}`\n\
                 note: those of a newtype go inside its parentheses"
            ),
        );
    }
}

fn refuse_tuple(owner: &str, fields: &Fields, checklist: &mut Checklist) {
    let named: Vec<_> = fields
        .iter()
        .enumerate()
        .map(|(index, field)| format!("field_{index}: {}", source_text(&field.ty)))
        .collect();
    let named = named.join(", ");
    checklist.error(
        Location::of(fields),
        format!(
            "the fields of `{owner}` need names that a model can read\n\
             help: write `{{ {named} }}`"
        ),
    );
}

fn refuse_taken_name(
    name: &str,
    ident: &Ident,
    serde: &SerdeAttributes,
    checklist: &mut Checklist,
) {
    let rename = format!("rename = {:?}", format!("{name}_2"));
    let help = if serde.rename.is_some() {
        format!("write `{rename}`")
    } else {
        format!("add `#[serde({rename})]` above it")
    };
    let location = serde.rename_location().unwrap_or_else(|| Location::of(ident));
    checklist.error(location, format!("the name {name:?} is taken\nhelp: {help}"));
}
