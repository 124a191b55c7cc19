//! Checks that the sizes in `truncate(..)` agree with the return type.
//!
//! `looks_like_list` says whether that type is written as a list. It words the help where the
//! compiler cannot tell: for a type that is invalid, and for a tool that is generic.

use super::message::{Message, fail};
use super::return_type::has_valid_return_type;
use crate::contract::{Contract, OutputKind};

const USUAL_MAX_ITEMS: usize = 50;
const USUAL_STORE: usize = 5_000_000;

/// Reports a tool without `truncate(..)`. `contract` is `None` if the tool is generic.
#[track_caller]
pub const fn missing_truncate(
    name: &str,
    looks_like_list: bool,
    proposes_plain: bool,
    contract: Option<&Contract>,
) {
    if proposes_plain {
        fail(
            "`{}` does not declare how large its reply may be\n\
             help: add `truncate(max_bytes = 8_000), plain` to the attribute\n\
             note: plain sends text and media as they are, with no JSON around them",
            &[name],
        );
    }
    let is_list = match contract {
        Some(contract) => returns_list(contract, looks_like_list),
        None => looks_like_list,
    };
    let max_items = if is_list { "max_items = 50, " } else { "" };
    fail(
        "`{}` does not declare how large its reply may be\n\
         help: add `truncate({}max_bytes = 8_000)` to the attribute",
        &[name, max_items],
    );
}

/// Reports a `truncate(..)` without `max_items`, if the tool returns a list. Unless it
/// `has_own_key`, that `truncate(..)` is its toolbox's.
#[track_caller]
pub const fn missing_max_items(contract: &Contract, looks_like_list: bool, has_own_key: bool) {
    if returns_list(contract, looks_like_list) {
        let suggestion = match contract.default_items {
            Some(default_items) if default_items > USUAL_MAX_ITEMS => default_items,
            _ => USUAL_MAX_ITEMS,
        };
        let suggestion = Message::from_int(suggestion as i128);
        if has_own_key {
            fail(
                "`{}` returns a list, but does not say how many items\n\
                 help: add `max_items = {}` inside the parentheses",
                &[contract.name, suggestion.as_str()],
            );
        }
        fail(
            "`{}` returns a list, but its toolbox does not say how many items\n\
             help: add `truncate(max_items = {})` to the attribute",
            &[contract.name, suggestion.as_str()],
        );
    }
}

/// Checks that `max_items` is on a list or a `Batch`.
#[track_caller]
pub const fn check_max_items(contract: &Contract, entry_text: &str) {
    if !matches!(contract.output.kind, OutputKind::Batch) {
        check_returns_list(contract, entry_text);
    }
}

/// Checks that `default_items` is on a list, and within `max_items`.
#[track_caller]
pub const fn check_default_items(contract: &Contract, entry_text: &str) {
    check_returns_list(contract, entry_text);
    if let Some(max_items) = contract.max_items
        && let Some(default_items) = contract.default_items
    {
        check_default_within_max(default_items, max_items);
    }
}

/// Checks that `default_items` is within `max_items`.
#[track_caller]
pub const fn check_default_within_max(default_items: usize, max_items: usize) {
    // A `max_items` of 0 has an error of its own.
    if max_items > 0 && default_items > max_items {
        fail(
            "`default_items` is more than `max_items`\nhelp: write `default_items = {}`",
            &[Message::from_int(max_items as i128).as_str()],
        );
    }
}

/// Checks a tool's own `store` against its `max_bytes`, which may be its toolbox's.
#[track_caller]
pub const fn check_store(contract: &Contract, _entry_text: &str) {
    if let Some(store) = contract.store {
        check_store_above_max(store, contract.max_bytes);
    }
}

/// Checks that `store` has room for more than a reply does.
#[track_caller]
pub const fn check_store_above_max(store: usize, max_bytes: usize) {
    if store <= max_bytes {
        let suggestion =
            if max_bytes < USUAL_STORE { USUAL_STORE } else { max_bytes.saturating_mul(2) };
        fail(
            "`store` is not more than `max_bytes`, which is {}\n\
             help: write `store = {}`\n\
             note: it is the size, in bytes, of the largest result that is kept when its reply is cut",
            &[
                Message::from_int(max_bytes as i128).as_str(),
                Message::from_int(suggestion as i128).as_str(),
            ],
        );
    }
}

#[track_caller]
const fn check_returns_list(contract: &Contract, entry_text: &str) {
    if has_valid_return_type(contract) && !contract.output.is_list() {
        fail("`{}` does not return a list\nhelp: remove `{}`", &[contract.name, entry_text]);
    }
}

const fn returns_list(contract: &Contract, looks_like_list: bool) -> bool {
    if has_valid_return_type(contract) { contract.output.is_list() } else { looks_like_list }
}
