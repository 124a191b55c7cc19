//! Checks that a model can send a value for a field at all.
//!
//! It cannot send a `Context`, a `Window` or a part of the request. Those are "injected": the server supplies them.

use super::flatten::check_flattenable;
use super::message::fail;
use crate::contract::{Derived, Field, Layout, Shape, Tagging};

/// Checks that the field's type, and every type inside it, can be decoded from JSON.
/// `is_variant` marks the one field of a variant, which counts as flattened but may be anything.
#[track_caller]
pub const fn check_decodable(field: &Field, is_variant: bool) {
    let mut shape = &field.shape;
    if field.flattened.is_some() && !is_variant {
        check_flattenable(field);
    }
    if let Shape::Unknown = shape {
        fail(
            "the type of `{}` cannot be read from arguments\n\
             help: add `#[derive(ToolInput)]` to the definition of the type\n\
             note: or implement Deserialize and JsonSchema for it, and bound it with max_bytes",
            &[field.name],
        );
    }
    while let Shape::Optional(inner)
    | Shape::List { item: inner, .. }
    | Shape::Map { value: inner, .. } = shape
    {
        if let Shape::Map { key, .. } = shape
            && !can_be_object_key(key)
        {
            fail(
                "the keys of `{}` cannot be the keys of a JSON object\n\
                 help: write `String` for the type of the keys\n\
                 note: a key is text, an integer, an enum without data, or a newtype of one",
                &[field.name],
            );
        }
        if inner.is_injected() {
            refuse_injected(field);
        }
        shape = inner;
    }
}

const fn can_be_object_key(shape: &Shape) -> bool {
    match shape {
        Shape::Text | Shape::Integer { .. } | Shape::Opaque { .. } => true,
        Shape::Derived(derived) => {
            matches!(
                derived.layout,
                Layout::Newtype | Layout::Enum { tagging: Tagging::External, has_data: false }
            )
        }
        _ => false,
    }
}

/// Checks that a field of a `ToolInput` is not injected. Only a parameter of a tool can be.
#[track_caller]
pub const fn check_not_injected(field: &Field) {
    if field.shape.is_injected() {
        refuse_injected(field);
    }
}

#[track_caller]
const fn refuse_injected(field: &Field) -> ! {
    fail(
        "`{}` holds what the server supplies, such as a `Context`, which no model can send\n\
         help: take it as a parameter of the tool, with nothing around it",
        &[field.name],
    );
}

/// Checks that a newtype variant of a tagged enum holds a struct, to whose fields the tag is added.
#[track_caller]
pub const fn check_tagged_newtype(field: &Field, type_text: &str) {
    match field.shape {
        Shape::Derived(Derived { layout: Layout::Struct, .. }) | Shape::Unknown => {}
        _ => fail(
            "a tag needs named fields to stand beside, and `{}` has none\n\
             help: write `{ value: {} }` for the parentheses",
            &[field.name, type_text],
        ),
    }
}

/// Reports a parameter that is a pattern and not a name, unless the model never sees its name.
#[track_caller]
pub const fn missing_name(field: &Field, suggestion: &str) {
    if !field.shape.is_injected() && field.flattened.is_none() {
        fail(
            "a parameter needs a plain name for the model to call it by\n\
             help: write `{}`\n\
             note: take it apart inside the function",
            &[suggestion],
        );
    }
}
