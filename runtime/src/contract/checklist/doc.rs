//! Checks that tools and fields have doc comments, which are all that a model knows of them.

use super::message::fail;
use crate::contract::Field;

/// Checks that the doc comment of the tool `name` is not blank.
#[track_caller]
pub const fn check_tool_doc(name: &str, doc: &str) {
    if is_blank(doc) {
        fail(
            "`{}` has no doc comment, so a model cannot tell when to call it\n\
             help: add `/// What it does, and when to use it.` above the attribute",
            &[name],
        );
    }
}

/// Checks that the doc comment of the field `name` is not blank, unless the server supplies its
/// value or it is flattened. `field` is `None` if it is generic.
#[track_caller]
pub const fn check_field_doc(name: &str, doc: &str, field: Option<&Field>) {
    let is_shown = match field {
        Some(field) => !field.shape.without_option().is_injected() && field.flattened.is_none(),
        None => true,
    };
    if is_blank(doc) && is_shown {
        fail(
            "`{}` has no doc comment, so a model cannot tell what to send\n\
             help: add `/// What it is for.` above it",
            &[name],
        );
    }
}

const fn is_blank(doc: &str) -> bool {
    doc.trim_ascii().is_empty()
}
