//! Checks that a tool's paging agrees with its effect, its return type and its parameters.

use super::message::fail;
use super::return_type::has_valid_return_type;
use super::text::equal;
use crate::contract::{Contract, Field, Paging, Shape};

/// Checks that the tool can page as its `paging = ..` says.
#[track_caller]
pub const fn check_paging(contract: &Contract, entry_text: &str) {
    if matches!(contract.paging, None | Some(Paging::None)) || !has_valid_return_type(contract) {
        return;
    }
    if !contract.is_read_only() {
        fail(
            "a tool that writes cannot page: asking for the next page would repeat the write\n\
             help: remove `{}`",
            &[entry_text],
        );
    }
    if !has_pageable_output(contract) {
        fail(
            "only a list, or text that keeps its head, can be paged\nhelp: remove `{}`",
            &[entry_text],
        );
    }
    if matches!(contract.paging, Some(Paging::Cursor)) && !contract.can_pass_cursor() {
        fail(
            "paging by cursor needs a `Window` parameter and a `Page` or a `Text` to return\n\
             help: write `paging = offset`\n\
             note: or read the upstream token from Window::cursor, and pass the next to Page::next or Text::next",
            &[],
        );
    }
}

/// Checks the parameter `name`: a `Window` must have something to page, and one that the model
/// sends must not have the name of one that paging adds.
#[track_caller]
pub const fn check_parameter_against_paging(contract: &Contract, name: &str) {
    let mut parameters = contract.parameters;
    // One change ends every clash, so only the first is reported.
    let mut is_first_clash = true;
    while let [parameter, rest @ ..] = parameters {
        let clash = clash_with_paging(contract, parameter);
        if equal(parameter.name, name) {
            match (parameter.shape, clash) {
                (Shape::Window, _) => check_window(contract, name),
                (_, Some(key)) if is_first_clash => refuse_clash(contract, key),
                _ => {}
            }
        }
        is_first_clash &= clash.is_none();
        parameters = rest;
    }
}

#[track_caller]
const fn check_window(contract: &Contract, name: &str) {
    if has_valid_return_type(contract) && !has_pageable_output(contract) {
        fail(
            "`{}` takes a `Window`, but returns nothing that can be paged\n\
             help: remove `{}: Window`\n\
             note: a Window goes with a list, or with text that keeps its head",
            &[contract.name, name],
        );
    }
}

#[track_caller]
const fn refuse_clash(contract: &Contract, key: &str) {
    if contract.paging.is_none() {
        fail(
            "`{}` clashes with the parameter that paging adds\n\
             help: add `paging = none` inside truncate(..)\n\
             note: the function then pages by itself; or drop the parameter, and take a Window",
            &[key],
        );
    }
    fail(
        "`{}` clashes with the parameter that paging adds\n\
         help: remove the parameter, and read the generated one from a `Window`\n\
         note: with paging = none, the function pages by itself",
        &[key],
    );
}

/// A key of `parameter` that paging adds too. A tool that does not page may have its own `limit`.
const fn clash_with_paging(contract: &Contract, parameter: &Field) -> Option<&'static str> {
    let position = match contract.paging() {
        Paging::Offset => "offset",
        Paging::Cursor => "cursor",
        Paging::None => return None,
    };
    if contract.output.is_list() && parameter.accepts_key("limit") {
        Some("limit")
    } else if parameter.accepts_key(position) {
        Some(position)
    } else {
        None
    }
}

const fn has_pageable_output(contract: &Contract) -> bool {
    contract.output.is_list() || contract.is_head_kept_text()
}
