//! Counts such as the `4` of `max_running = 4`, which may be any constant expression.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Lit};

use super::key::Key;
use super::keys::Keys;
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Located, as_literal};

/// The value of `key` as a `usize` expression, which must be at least `minimum`.
pub(super) fn count(
    keys: &Keys,
    key: Key,
    minimum: u32,
    checklist: &mut Checklist,
) -> Option<TokenStream> {
    let Located { value: expr, location } = keys.value(key, as_possible_integer, checklist)?;
    // A literal that is large enough needs no assertion, which saves the compiler a constant.
    if let Some(Lit::Int(literal)) = as_literal(expr)
        && let Ok(count) = literal.base10_parse::<u32>()
        && count >= minimum
    {
        return Some(quote!(#count as usize));
    }
    let name = key.name;
    let call = quote!(check_at_least(#name, (#expr) as i128, #minimum));
    checklist.assert_deferrable(Assertion::new(location, call));
    Some(quote!((#expr) as i128 as usize))
}

/// The expression, unless it is a literal of another type.
fn as_possible_integer(expr: &Expr) -> Option<&Expr> {
    matches!(as_literal(expr), None | Some(Lit::Int(_))).then_some(expr)
}
