//! `truncate(..)`: how large a reply may be, and how the rest is reached.
//!
//! Most of its rules depend on the return type, so the compiler decides them.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use super::choice::Choice;
use super::count::count;
use super::effect::Effect;
use super::key::Key;
use super::keys::Keys;
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Entry, Location, Value};

pub(super) const TRUNCATE: Key = Key::list("truncate", "max_bytes = 8_000");

const MAX_BYTES: Key = Key::number("max_bytes", "8_000");
const MAX_ITEMS: Key = Key::number("max_items", "50");
const DEFAULT_ITEMS: Key = Key::number("default_items", "1");
const KEEP: Key = Key::name("keep", "head");
const PAGING: Key = Key::name("paging", "none");
const STORE: Key = Key::number("store", "5_000_000");
const TRUNCATE_KEYS: &[Key] = &[MAX_BYTES, MAX_ITEMS, DEFAULT_ITEMS, KEEP, PAGING, STORE];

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
    pub store: Option<TokenStream>,
    /// The toolbox's keys. Whether some of them apply depends on types, so the runtime decides.
    pub inherited: Option<TruncateKeys>,
}

/// What one `truncate(..)` says, be it a tool's or a toolbox's. It may be only a part.
#[derive(Clone, Default)]
pub(crate) struct TruncateKeys {
    max_bytes: Option<TokenStream>,
    pub max_items: Option<TokenStream>,
    pub default_items: Option<TokenStream>,
    pub keep: Option<Keep>,
    pub paging: Option<Paging>,
    pub store: Option<TokenStream>,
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

impl TruncateKeys {
    /// Reads the key of a toolbox. It must be whole if some tool has none of its own.
    pub(super) fn of_block(
        block_keys: &Keys,
        must_be_whole: bool,
        checklist: &mut Checklist,
    ) -> Option<Self> {
        block_keys.entry(TRUNCATE)?;
        let Some(keys) = block_keys.nested(TRUNCATE, TRUNCATE_KEYS, checklist) else {
            let max_bytes = Some(placeholder_max_bytes());
            return Some(Self {
                max_bytes,
                max_items: Some(placeholder_max_items()),
                ..Self::default()
            });
        };
        let mut written = Self::read(&keys, checklist);
        if must_be_whole {
            require_max_bytes(&keys, checklist);
            written.max_bytes.get_or_insert_with(placeholder_max_bytes);
        }
        if let (Some(default_items), Some(max_items)) = (&written.default_items, &written.max_items)
            && let Some(entry) = keys.entry(DEFAULT_ITEMS)
        {
            let call = quote!(check_default_within_max(#default_items, #max_items));
            checklist.assert_deferrable(Assertion::new(entry.location(), call));
        }
        if let (Some(store), Some(max_bytes)) = (&written.store, &written.max_bytes)
            && let Some(entry) = keys.entry(STORE)
        {
            let call = quote!(check_store_above_max(#store, #max_bytes));
            checklist.assert_deferrable(Assertion::new(entry.location(), call));
        }
        Some(written)
    }

    fn read(keys: &Keys, checklist: &mut Checklist) -> Self {
        let mut written = Self {
            max_bytes: count(keys, MAX_BYTES, SMALLEST_REPLY, checklist),
            max_items: count(keys, MAX_ITEMS, 1, checklist),
            default_items: count(keys, DEFAULT_ITEMS, 1, checklist),
            keep: keys.chosen_value(KEEP, checklist),
            paging: keys.chosen_value(PAGING, checklist),
            // Its least value is set by `max_bytes`, and has a check of its own.
            store: count(keys, STORE, 0, checklist),
        };
        if keys.has(MAX_BYTES) {
            written.max_bytes.get_or_insert_with(placeholder_max_bytes);
        }
        if keys.has(MAX_ITEMS) {
            written.max_items.get_or_insert_with(placeholder_max_items);
        }
        written
    }
}

/// What `truncate(..)` has to agree with.
#[derive(Clone, Copy)]
pub(super) struct Truncated<'a> {
    pub function: &'a Ident,
    pub effect: Effect,
    /// Whether the return type is written as a list.
    pub looks_like_list: bool,
}

/// Reads a tool's `truncate(..)`, and takes what that leaves out from its toolbox's.
pub(super) fn truncate(
    tool_keys: &Keys,
    inherited: Option<&TruncateKeys>,
    tool: Truncated<'_>,
    checklist: &mut Checklist,
) -> Truncate {
    let of_block = inherited.cloned().unwrap_or_default();
    let mut own = TruncateKeys::default();
    if let Some(keys) = tool_keys.nested(TRUNCATE, TRUNCATE_KEYS, checklist) {
        if of_block.max_bytes.is_none() {
            require_max_bytes(&keys, checklist);
        }
        own = TruncateKeys::read(&keys, checklist);
        assert_key_applies(&keys, MAX_ITEMS, &quote!(check_max_items), checklist);
        assert_key_applies(&keys, DEFAULT_ITEMS, &quote!(check_default_items), checklist);
        assert_key_applies(&keys, STORE, &quote!(check_store), checklist);
        // A guess at the effect is no reason to take paging away.
        if !tool.effect.is_placeholder {
            assert_key_applies(&keys, PAGING, &quote!(check_paging), checklist);
        }
    }

    // With no `truncate` at all, the help for that has `max_items` too.
    let entry = tool_keys.entry(TRUNCATE);
    let has_own_key = entry.is_some();
    let lacks_max_items = own.max_items.is_none() && of_block.max_items.is_none();
    if lacks_max_items && (has_own_key || inherited.is_some()) {
        let location = entry.map_or_else(|| Location::of(tool.function), Entry::location);
        let looks_like_list = tool.looks_like_list;
        let call = quote!(missing_max_items(&__CONTRACT, #looks_like_list, #has_own_key));
        checklist.assert_deferrable(Assertion::new(location, call));
    }
    let mut inherited = inherited.cloned();
    if own.keep.is_some()
        && let Some(inherited) = &mut inherited
    {
        // A contract cannot tell a `head` that was written from the default.
        inherited.keep = None;
    }
    Truncate {
        max_bytes: own.max_bytes.or(of_block.max_bytes).unwrap_or_else(placeholder_max_bytes),
        max_items: own.max_items,
        default_items: own.default_items,
        keep: own.keep.unwrap_or_default(),
        paging: own.paging,
        store: own.store,
        inherited,
    }
}

fn require_max_bytes(keys: &Keys, checklist: &mut Checklist) {
    keys.require(MAX_BYTES, "how large may a reply be?", checklist);
}

fn placeholder_max_bytes() -> TokenStream {
    quote!(#SMALLEST_REPLY as usize)
}

/// The runtime's checks know that a `max_items` of 0 has an error of its own.
fn placeholder_max_items() -> TokenStream {
    quote!(0)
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
