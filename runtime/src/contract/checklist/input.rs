//! Whether a model can send a value of a type at all.

use super::message::fail;
use crate::contract::{Derived, Field, Layout, Shape};

#[track_caller]
pub const fn decodable(field: &Field) {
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
            && !is_key(key)
        {
            fail(
                "the keys of `{}` cannot be the keys of a JSON object\n\
                 help: write `String` for the type of the keys\n\
                 note: a key is text, an integer, an enum without data, or a newtype of one",
                &[field.name],
            );
        }
        shape = inner;
        if shape.is_injected() {
            not_from_model(field);
        }
    }
}

const fn is_key(shape: &Shape) -> bool {
    matches!(
        shape,
        Shape::Text
            | Shape::Integer { .. }
            | Shape::Opaque { .. }
            | Shape::Derived(Derived {
                layout: Layout::Newtype | Layout::Enum { tag: None, has_data: false },
                ..
            })
    )
}

#[track_caller]
pub const fn sent_by_model(field: &Field) {
    if field.shape.is_injected() {
        not_from_model(field);
    }
}

#[track_caller]
const fn not_from_model(field: &Field) {
    fail(
        "`{}` holds a `Context` or a `Window`, which no model can send\n\
         help: take it as a parameter of the tool, with nothing around it",
        &[field.name],
    );
}

#[track_caller]
pub const fn beside_tag(field: &Field, ty: &str) {
    if !matches!(
        field.shape,
        Shape::Unknown | Shape::Derived(Derived { layout: Layout::Struct, .. })
    ) {
        fail(
            "a tag needs named fields to stand beside, and `{}` has none\n\
             help: write `{ value: {} }` for the parentheses",
            &[field.name, ty],
        );
    }
}
