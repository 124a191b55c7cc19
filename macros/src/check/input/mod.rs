//! Checks a type that has `#[derive(ToolInput)]`.

mod reader;
mod refusals;

use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Member, Type, WherePredicate};

use self::reader::InputReader;
use self::refusals::{refuse_bounds, refuse_empty, refuse_lifetime};
use super::doc::Doc;
use super::keys::Keys;
use super::runtime_path::CRATE;
use super::serde::{Position, SerdeAttributes};
use super::text_lengths::{TEXT, text_lengths};
use super::{Field, RuntimePath, Scope};
use crate::checklist::Checklist;
use crate::syntax::attribute::TOOL_INPUT;

pub(crate) struct InputType {
    pub runtime: RuntimePath,
    pub scope: Scope,
    pub layout: Layout,
    /// The variants that were not refused or skipped. A struct counts as one variant.
    pub variants: Vec<InputVariant>,
    /// What the defaults ask of the generic parameters.
    pub predicates: Vec<WherePredicate>,
}

/// How a value of the type is laid out in JSON.
pub(crate) enum Layout {
    Struct,
    Newtype,
    Enum(Tagging),
    /// As this other type is, by serde's `from` or `try_from`.
    From(Box<Type>),
}

/// How a value of an enum names its variant.
pub(crate) enum Tagging {
    External,
    Internal { tag: String },
    Adjacent { tag: String, content: String },
    Untagged,
}

pub(crate) struct InputVariant {
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    /// The name that the model sees.
    pub name: String,
    pub aliases: Vec<String>,
    pub doc: Doc,
    pub form: Form,
    pub fields: Vec<InputField>,
    pub skipped: Vec<SkippedField>,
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

/// A field that the model never sends.
pub(crate) struct SkippedField {
    pub member: Member,
    pub default: TokenStream,
}

pub(crate) fn input_type(item: &DeriveInput, checklist: &mut Checklist) -> InputType {
    let scope = Scope::new(&item.ident, &item.generics);
    let keys = Keys::from_attributes(&item.attrs, TOOL_INPUT, &[TEXT, CRATE], checklist);
    let runtime = RuntimePath::from_keys(&keys, checklist).unwrap_or_default();
    refuse_bounds(&item.attrs, checklist);
    let position = if let Data::Enum(_) = item.data { Position::Enum } else { Position::Struct };
    let serde = SerdeAttributes::read(&item.attrs, position, checklist);

    let mut reader = InputReader {
        runtime: &runtime,
        scope: &scope,
        text: text_lengths(&keys, &scope, checklist),
        tagging: tagging(&serde),
        serde: &serde,
        checklist,
        variants: Vec::new(),
        predicates: Vec::new(),
        field_count: 0,
    };
    if let Some(lifetime) = item.generics.lifetimes().next() {
        refuse_lifetime(lifetime, reader.checklist);
    } else if serde.from.is_none() {
        match &item.data {
            Data::Struct(data) => reader.read_struct(item, &data.fields),
            Data::Enum(data) => reader.read_enum(item, data),
            Data::Union(_) => refuse_empty(item, reader.checklist),
        }
        reader.assert_unique_names(&item.ident);
    }

    let InputReader { tagging, variants, predicates, .. } = reader;
    let layout = if let Some(source) = serde.from {
        Layout::From(Box::new(source))
    } else if position == Position::Enum {
        Layout::Enum(tagging)
    } else if variants.first().is_some_and(|variant| variant.form == Form::Newtype) {
        Layout::Newtype
    } else {
        Layout::Struct
    };
    InputType { runtime, scope, layout, variants, predicates }
}

fn tagging(serde: &SerdeAttributes) -> Tagging {
    match (serde.tag.clone(), serde.content.clone()) {
        (Some(tag), Some(content)) => Tagging::Adjacent { tag, content },
        (Some(tag), None) => Tagging::Internal { tag },
        (None, _) if serde.untagged => Tagging::Untagged,
        (None, _) => Tagging::External,
    }
}
