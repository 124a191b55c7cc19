//! Whether `truncate(..)`, the parameters and the return type agree.

use super::message::{Message, equal, fail};
use crate::contract::Shape;
use crate::contract::{Contract, OutputKind, Paging};

const fn is_known(contract: &Contract) -> bool {
    !matches!(contract.output.kind, OutputKind::Unknown)
}

/// Whether it returns a list. Of a type that was refused, there is only the spelling to go by.
const fn is_list(contract: &Contract, seems_list: bool) -> bool {
    if is_known(contract) { contract.output.is_list() } else { seems_list }
}

#[track_caller]
pub const fn convertible(error: &str, converts: bool) {
    if !converts {
        fail(
            "`{}` does not convert into a `Failure`\n\
             help: add `#[derive(ToolFailure)]` to the definition of the type\n\
             note: any Error that is Send and Sync converts too, as an internal failure",
            &[error],
        );
    }
}

/// `success` is the return type without its `Result`. The error type has a question of its own if
/// it is spelt out.
#[track_caller]
pub const fn returnable(
    contract: &Contract,
    success: &str,
    is_output: bool,
    fits_json: bool,
    error_is_asked: bool,
) {
    match (is_known(contract), is_output, fits_json) {
        (true, ..) => {}
        (false, true, _) if error_is_asked => {}
        (false, true, _) => fail(
            "the error type of `{}` does not convert into a `Failure`\n\
             help: add `#[derive(ToolFailure)]` to the definition of the error type\n\
             note: any Error that is Send and Sync converts too, as an internal failure",
            &[contract.name],
        ),
        (false, false, true) => fail(
            "a tool cannot return `{}` as it is\n\
             help: write `Json<{}>`\n\
             note: the others are Vec, Page, Lazy, String, Text, Batch, Media, Link, numbers, bool and ()",
            &[success, success],
        ),
        (false, false, false) => fail(
            "`{}` cannot be written into a reply\n\
             help: add `#[derive(serde::Serialize, schemars::JsonSchema)]` to the definition of its data\n\
             note: data must be Send and 'static; a single value is returned as Json<T>",
            &[success],
        ),
    }
}

#[track_caller]
pub const fn no_truncate(name: &str, seems_list: bool, contract: Option<&Contract>) {
    let is_list = match contract {
        Some(contract) => is_list(contract, seems_list),
        None => seems_list,
    };
    let items = if is_list { "max_items = 50, " } else { "" };
    fail(
        "`{}` does not declare how large its reply may be\n\
         help: add `truncate({}max_bytes = 8_000)` to the attribute",
        &[name, items],
    );
}

#[track_caller]
pub const fn no_max_items(contract: &Contract, seems_list: bool) {
    if is_list(contract, seems_list) {
        let items = match contract.default_items {
            Some(default) if default > 50 => default,
            _ => 50,
        };
        fail(
            "`{}` returns a list, but does not say how many items\n\
             help: add `max_items = {}` inside the parentheses",
            &[contract.name, Message::of_int(items as i128).as_str()],
        );
    }
}

#[track_caller]
pub const fn max_items(contract: &Contract, entry: &str) {
    if !matches!(contract.output.kind, OutputKind::Batch) {
        only_for_lists(contract, entry);
    }
}

#[track_caller]
pub const fn default_items(contract: &Contract, entry: &str) {
    only_for_lists(contract, entry);
    if let (Some(default), Some(max @ 1..)) = (contract.default_items, contract.max_items)
        && default > max
    {
        fail(
            "`default_items` is more than `max_items`\nhelp: write `default_items = {}`",
            &[Message::of_int(max as i128).as_str()],
        );
    }
}

#[track_caller]
const fn only_for_lists(contract: &Contract, entry: &str) {
    if is_known(contract) && !contract.output.is_list() {
        fail("`{}` does not return a list\nhelp: remove `{}`", &[contract.name, entry]);
    }
}

#[track_caller]
pub const fn paging(contract: &Contract, entry: &str) {
    if matches!(contract.paging, None | Some(Paging::None)) || !is_known(contract) {
        return;
    }
    if !contract.is_read_only() {
        fail(
            "a tool that writes cannot page: asking for the next page would repeat the write\n\
             help: remove `{}`",
            &[entry],
        );
    }
    if !contract.output.is_list() && !contract.is_head_kept_text() {
        fail("only a list, or text that keeps its head, can be paged\nhelp: remove `{}`", &[entry]);
    }
    let is_page = matches!(contract.output.kind, OutputKind::Page);
    if matches!(contract.paging, Some(Paging::Cursor)) && !(is_page && contract.takes_window()) {
        fail(
            "paging by cursor needs a `Window` parameter and a `Page` to return\n\
             help: write `paging = offset`\n\
             note: or read the upstream token from Window::cursor, and pass the next to Page::next",
            &[],
        );
    }
}

/// Whether the parameter `name` has a place beside those that paging adds.
#[track_caller]
pub const fn role(contract: &Contract, name: &str) {
    let mut rest = contract.parameters;
    while let [field, others @ ..] = rest {
        rest = others;
        match field.shape {
            _ if !equal(field.name, name) => {}
            Shape::Context => {}
            Shape::Window => window(contract, name),
            _ => clash(contract, name),
        }
    }
}

#[track_caller]
const fn window(contract: &Contract, name: &str) {
    if is_known(contract) && !contract.output.is_list() && !contract.is_head_kept_text() {
        fail(
            "`{}` takes a `Window`, but returns nothing that can be paged\n\
             help: remove `{}: Window`\n\
             note: a Window goes with a list, or with text that keeps its head",
            &[contract.name, name],
        );
    }
}

#[track_caller]
const fn clash(contract: &Contract, name: &str) {
    let is_generated = match contract.paging() {
        _ if equal(name, "limit") => contract.output.is_list(),
        Paging::Offset => equal(name, "offset"),
        Paging::Cursor => equal(name, "cursor"),
        Paging::None => false,
    };
    if is_generated {
        fail(
            "`{}` clashes with the parameter that paging adds\n\
             help: write `own_{}`\n\
             note: to read the generated one, drop this parameter and take a Window",
            &[name, name],
        );
    }
}
