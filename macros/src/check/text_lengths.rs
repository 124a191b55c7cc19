//! `text(..)`: the lengths of each text that has none of its own.

use quote::quote;

use super::Scope;
use super::bounds::{MAX_LEN, MIN_LEN, as_possible_number};
use super::key::Key;
use super::keys::Keys;
use super::schemars::Sides;
use crate::checklist::{Assertion, Checklist};

pub(super) const TEXT: Key = Key::list("text", "min_len = 1, max_len = 200");

pub(super) fn text_lengths(
    outer: &Keys,
    scope: &Scope,
    checklist: &mut Checklist,
) -> Option<Sides> {
    let keys = outer.nested(TEXT, &[MIN_LEN, MAX_LEN], checklist)?;
    let mut side = |key| Some(keys.value(key, as_possible_number, checklist)?.value.clone());
    let sides = Sides { min: side(MIN_LEN), max: side(MAX_LEN) };
    let min = sides.min.as_ref().map_or(quote!(0), |min| quote!((#min) as i128));
    let max = sides.max.as_ref().map_or(min.clone(), |max| quote!((#max) as i128));
    let call = scope.replace_self(quote!(check_text_lengths(#min, #max)));
    checklist.assert_deferrable(Assertion::new(keys.location, call));
    Some(sides)
}
