//! Checks that a model can send a value for a field at all.
//!
//! It cannot send a `Context` or a `Window`. Those are "injected": the server supplies them.

use super::message::fail;
use crate::contract::{Derived, Field, Layout, Shape};

/// Checks that the field's type, and every type inside it, can be decoded from JSON.
#[track_caller]
pub const fn check_decodable(field: &Field) {
    let mut shape = &field.shape;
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
            matches!(derived.layout, Layout::Newtype | Layout::Enum { tag: None, has_data: false })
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
        "`{}` holds a `Context` or a `Window`, which no model can send\n\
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

/// Reports a parameter that is a pattern and not a name, unless it is injected.
#[track_caller]
pub const fn missing_name(field: &Field, suggestion: &str) {
    if !field.shape.is_injected() {
        fail(
            "a parameter needs a plain name for the model to call it by\n\
             help: write `{}`\n\
             note: take it apart inside the function",
            &[suggestion],
        );
    }
}
