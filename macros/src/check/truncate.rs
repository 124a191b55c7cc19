//! `truncate(..)`: how large a reply may be, and how the rest is reached.
//!
//! Most of its rules depend on the return type, so the compiler decides them.

use proc_macro2::TokenStream;
use quote::quote;

use super::choice::Choice;
use super::count::count;
use super::key::Key;
use super::keys::Keys;
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Location, Value};

pub(super) const TRUNCATE: Key = Key::list("truncate", "max_bytes = 8_000");

const MAX_BYTES: Key = Key::number("max_bytes", "8_000");
const MAX_ITEMS: Key = Key::number("max_items", "50");
const DEFAULT_ITEMS: Key = Key::number("default_items", "1");
const KEEP: Key = Key::name("keep", "head");
const PAGING: Key = Key::name("paging", "none");
const TRUNCATE_KEYS: &[Key] = &[MAX_BYTES, MAX_ITEMS, DEFAULT_ITEMS, KEEP, PAGING];

/// The least `max_bytes` that a tool may declare.
const SMALLEST_REPLY: u32 = 512;

/// The limits on a reply. Each count is a `usize` expression.
pub(crate) struct Truncate {
    pub max_bytes: TokenStream,
    pub max_items: Option<TokenStream>,
    pub default_items: Option<TokenStream>,
    pub keep: Keep,
    /// `None` leaves it to the runtime, which goes by the effect and the return type.
    pub paging: Option<Paging>,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Keep {
    #[default]
    Head,
    Tail,
    Ends,
}

impl Choice for Keep {
    const ALL: &[Self] = &[Self::Head, Self::Tail, Self::Ends];

    fn word(self) -> &'static str {
        match self {
            Self::Head => "head",
            Self::Tail => "tail",
            Self::Ends => "ends",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Paging {
    None,
    Offset,
    Cursor,
}

impl Choice for Paging {
    const ALL: &[Self] = &[Self::None, Self::Offset, Self::Cursor];

    fn word(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Offset => "offset",
            Self::Cursor => "cursor",
        }
    }
}

/// Reads `truncate(..)`. `looks_like_list` says whether the return type is written as a list.
pub(super) fn truncate(
    tool_keys: &Keys,
    looks_like_list: bool,
    checklist: &mut Checklist,
) -> Truncate {
    let Some(keys) = tool_keys.nested(TRUNCATE, TRUNCATE_KEYS, checklist) else {
        // The help for an invalid `truncate` has only `max_bytes`, so a list must hear of the rest.
        if let Some(invalid) = tool_keys.entry(TRUNCATE) {
            assert_no_max_items_needed(invalid.location(), looks_like_list, checklist);
        }
        return Truncate {
            max_bytes: placeholder_max_bytes(),
            max_items: None,
            default_items: None,
            keep: Keep::default(),
            paging: None,
        };
    };
    keys.require(MAX_BYTES, "how large may a reply be?", checklist);
    let max_bytes = count(&keys, MAX_BYTES, SMALLEST_REPLY, checklist);
    let truncate = Truncate {
        max_bytes: max_bytes.unwrap_or_else(placeholder_max_bytes),
        max_items: count(&keys, MAX_ITEMS, 1, checklist),
        default_items: count(&keys, DEFAULT_ITEMS, 1, checklist),
        keep: keys.chosen_value(KEEP, checklist).unwrap_or_default(),
        paging: keys.chosen_value(PAGING, checklist),
    };
    if !keys.has(MAX_ITEMS) {
        assert_no_max_items_needed(keys.location, looks_like_list, checklist);
    }
    assert_key_applies(&keys, MAX_ITEMS, &quote!(check_max_items), checklist);
    assert_key_applies(&keys, DEFAULT_ITEMS, &quote!(check_default_items), checklist);
    assert_key_applies(&keys, PAGING, &quote!(check_paging), checklist);
    truncate
}

fn placeholder_max_bytes() -> TokenStream {
    quote!(#SMALLEST_REPLY as usize)
}

fn assert_no_max_items_needed(
    location: Location,
    looks_like_list: bool,
    checklist: &mut Checklist,
) {
    let call = quote!(missing_max_items(&__CONTRACT, #looks_like_list));
    checklist.assert_deferrable(Assertion::new(location, call));
}

/// If `key = ..` is written, has the runtime's `function` check it against the contract.
fn assert_key_applies(keys: &Keys, key: Key, function: &TokenStream, checklist: &mut Checklist) {
    if let Some(entry) = keys.entry(key)
        && let Value::Expr(_) = entry.value
    {
        let text = entry.text();
        let call = quote!(#function(&__CONTRACT, #text));
        checklist.assert_deferrable(Assertion::new(entry.location(), call));
    }
}
