//! Checks that a tool's paging agrees with its effect, its return type and its parameters.

use super::message::fail;
use super::return_type::has_valid_return_type;
use super::text::equal;
use crate::contract::{Contract, OutputKind, Paging, Shape};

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
    let can_pass_cursor =
        contract.takes_window() && matches!(contract.output.kind, OutputKind::Page);
    if matches!(contract.paging, Some(Paging::Cursor)) && !can_pass_cursor {
        fail(
            "paging by cursor needs a `Window` parameter and a `Page` to return\n\
             help: write `paging = offset`\n\
             note: or read the upstream token from Window::cursor, and pass the next to Page::next",
            &[],
        );
    }
}

/// Checks the parameter `name`: a `Window` must have something to page, and one that the model
/// sends must not have the name of one that paging adds.
#[track_caller]
pub const fn check_parameter_against_paging(contract: &Contract, name: &str) {
    let mut parameters = contract.parameters;
    while let [parameter, rest @ ..] = parameters {
        if equal(parameter.name, name) {
            match parameter.shape {
                Shape::Context => {}
                Shape::Window => check_window(contract, name),
                _ => check_name_is_free(contract, name),
            }
        }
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
const fn check_name_is_free(contract: &Contract, name: &str) {
    if is_added_by_paging(contract, name) {
        fail(
            "`{}` clashes with the parameter that paging adds\n\
             help: write `own_{}`\n\
             note: to read the generated one, drop this parameter and take a Window",
            &[name, name],
        );
    }
}

const fn is_added_by_paging(contract: &Contract, name: &str) -> bool {
    if equal(name, "limit") {
        return contract.output.is_list();
    }
    match contract.paging() {
        Paging::Offset => equal(name, "offset"),
        Paging::Cursor => equal(name, "cursor"),
        Paging::None => false,
    }
}

const fn has_pageable_output(contract: &Contract) -> bool {
    contract.output.is_list() || contract.is_head_kept_text()
}
