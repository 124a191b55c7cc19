//! Checks that a flattened field has members, and that no two fields of an object share a key.

use super::message::fail;
use super::text::equal;
use crate::contract::{ANY_KEY, Derived, Field, Form, Layout, Shape, Tagging, Variant};

/// Checks that the field's value is always an object.
#[track_caller]
pub(super) const fn check_flattenable(field: &Field) {
    let shape = field.shape.without_option();
    if let Shape::Opaque { .. } | Shape::Unknown = shape {
        fail(
            "the fields of `{}` are to be arguments, but only serde knows them\n\
             help: add `#[derive(ToolInput)]` to the definition of their struct\n\
             note: for a struct of another crate, declare one with the same fields, and convert it",
            &[field.name],
        );
    }
    if !is_object(shape, field.flattened) {
        fail(
            "`{}` is not always an object, so it has no fields to stand in its place\n\
             help: remove the `flatten` or the `Parameters`, and it is one argument with a name",
            &[field.name],
        );
    }
    if field.default.is_some() || field.example.is_some() {
        fail(
            "the model sees the fields of `{}` and not its name, so it takes no default or example\n\
             help: move it to those fields",
            &[field.name],
        );
    }
}

const fn is_object(shape: &Shape, variants: Option<&[Variant]>) -> bool {
    let derived = match shape {
        Shape::Derived(derived) => derived,
        other => return matches!(other, Shape::Map { .. }),
    };
    match (derived.layout, variants) {
        (Layout::Newtype, _) => false,
        (Layout::Enum { tagging: Tagging::External, .. }, _) => derived.unit_names.is_empty(),
        (Layout::Enum { tagging: Tagging::Untagged, .. }, Some(variants)) => are_structs(variants),
        _ => true,
    }
}

const fn are_structs(mut variants: &[Variant]) -> bool {
    while let [variant, rest @ ..] = variants {
        let is_struct = match (variant.form, variant.fields) {
            (Form::Newtype, [inner]) => {
                matches!(inner.shape, Shape::Derived(Derived { layout: Layout::Struct, .. }))
            }
            (form, _) => matches!(form, Form::Struct),
        };
        if !is_struct {
            return false;
        }
        variants = rest;
    }
    true
}

/// Checks that no key belongs to two of `fields`, which are those of the tool or the type `owner`.
#[track_caller]
pub const fn check_unique_names(owner: &str, mut fields: &[Field]) {
    while let [field, later @ ..] = fields {
        let mut index = 0;
        while let Some(member) = field.member(index) {
            check_key_is_free(owner, member.key, later);
            index += 1;
        }
        fields = later;
    }
}

/// [`check_unique_names`] for each variant of a type. If it has a tag, that is in `tags`.
#[track_caller]
pub const fn check_unique_field_names(owner: &str, tags: &[&str], mut variants: &[Variant]) {
    while let [variant, rest @ ..] = variants {
        if let Form::Struct = variant.form {
            check_unique_names(owner, variant.fields);
            if let [tag] = tags {
                check_key_is_free(owner, tag, variant.fields);
            }
        }
        variants = rest;
    }
}

#[track_caller]
const fn check_key_is_free(owner: &str, key: &str, mut fields: &[Field]) {
    while let [field, rest @ ..] = fields {
        if field.accepts_key(key) {
            if equal(key, ANY_KEY) {
                fail(
                    "two flattened maps in `{}` would both take every other key\n\
                     help: remove the `flatten` of one of them",
                    &[owner],
                );
            }
            fail(
                "two arguments in `{}` are called \"{}\"\n\
                 help: add `#[serde(rename = \"{}_2\")]` above one of them\n\
                 note: an alias counts, and so do the fields of what is flattened",
                &[owner, key, key],
            );
        }
        fields = rest;
    }
}
