//! Texts such as the one of `title = ".."`, which may be any constant `&str` expression.

use quote::quote;
use syn::{Expr, Lit};

use super::key::Key;
use super::keys::Keys;
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{as_literal, as_string};

pub(super) const TITLE: Key = Key::string("title", "My tool");

/// The value of `key`.
pub(super) fn text(keys: &Keys, key: Key, checklist: &mut Checklist) -> Option<Expr> {
    keys.value(key, as_possible_string, checklist).map(|text| text.value.clone())
}

/// As [`text`], for one that must not be blank.
pub(super) fn filled_text(keys: &Keys, key: Key, checklist: &mut Checklist) -> Option<Expr> {
    let text = keys.value(key, as_possible_string, checklist)?;
    let expr = text.value;
    let is_filled = as_string(expr).is_some_and(|string| !string.value().trim().is_empty());
    if !is_filled {
        let name = key.name;
        let usage = key.usage();
        let call = quote!(check_not_blank(#name, #expr, #usage));
        checklist.assert_deferrable(Assertion::new(text.location, call));
    }
    Some(expr.clone())
}

/// The expression, unless it is a literal of another type.
fn as_possible_string(expr: &Expr) -> Option<&Expr> {
    matches!(as_literal(expr), None | Some(Lit::Str(_))).then_some(expr)
}
