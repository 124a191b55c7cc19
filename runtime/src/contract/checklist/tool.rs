//! What every tool, field and failure must declare.

use super::message::{Message, fail};
use crate::contract::Contract;
use crate::contract::{Field, Shape};

const fn is_blank(doc: &str) -> bool {
    doc.trim_ascii().is_empty()
}

#[track_caller]
pub const fn tool_doc(name: &str, doc: &str) {
    if is_blank(doc) {
        fail(
            "`{}` has no doc comment, so a model cannot tell when to call it\n\
             help: add `/// What it does, and when to use it.` above the attribute",
            &[name],
        );
    }
}

#[track_caller]
pub const fn field_doc(name: &str, doc: &str, field: Option<&Field>) {
    let is_injected = matches!(field, Some(field) if field.shape.without_option().is_injected());
    if is_blank(doc) && !is_injected {
        fail(
            "`{}` has no doc comment, so a model cannot tell what to send\n\
             help: add `/// What it is for.` above it",
            &[name],
        );
    }
}

#[track_caller]
pub const fn unnamed(field: &Field, instead: &str) {
    if !field.shape.is_injected() {
        fail(
            "a parameter needs a plain name for the model to call it by\n\
             help: write `{}`\n\
             note: take it apart inside the function",
            &[instead],
        );
    }
}

#[track_caller]
pub const fn no_effect(name: &str) {
    fail(
        "`{}` does not declare its effect\n\
         help: add `effect(read_only)` to the attribute\n\
         note: a tool that only adds is additive; one that overwrites or deletes is destructive",
        &[name],
    );
}

#[track_caller]
pub const fn no_timeout(name: &str, is_async: bool, contract: Option<&Contract>) {
    let timeout = if is_async || matches!(contract, Some(it) if it.takes(&Shape::Context)) {
        "timeout(cancel, after = \"10s\")"
    } else {
        "timeout(continue, after = \"10s\", max_run = \"10m\")"
    };
    fail(
        "`{}` does not declare what happens when it runs long\n\
         help: add `{}` to the attribute\n\
         note: cancel stops the work, continue lets it go on as a task, async starts it as a task",
        &[name, timeout],
    );
}

#[track_caller]
pub const fn stoppable(contract: &Contract, instead: &str) {
    if !contract.takes(&Shape::Context) {
        fail(
            "nothing could stop `{}`: it is not async and takes no `Context`\n\
             help: write `{}`\n\
             note: or make it async, or take a Context and call its check_cancelled as it works",
            &[contract.name, instead],
        );
    }
}

#[track_caller]
pub const fn at_least(key: &str, value: i128, least: u32) {
    if value < least as i128 {
        let least = Message::of_int(least as i128);
        let least = least.as_str();
        fail("`{}` must be at least {}\nhelp: write `{} = {}`", &[key, least, key, least]);
    }
}

#[track_caller]
pub const fn no_failure(variant: &str, is_error: bool) {
    let cause = if is_error { "" } else { "cause = \"what went wrong\", " };
    fail(
        "`{}` has no class and no remedy\n\
         help: add `#[failure(rejected, {}remedy = \"What the caller should do next.\")]` above it\n\
         note: the other classes are not_found, denied, unavailable, invalid and internal",
        &[variant, cause],
    );
}

#[track_caller]
pub const fn no_cause(variant: &str, is_error: bool) {
    if !is_error {
        fail(
            "`{}` has no cause to show\n\
             help: add `cause = \"what went wrong\"` inside the parentheses\n\
             note: or implement Error for the type, and its Display is the cause",
            &[variant],
        );
    }
}

#[track_caller]
pub const fn unsaid_error(name: &str, is_error: bool) {
    if is_error {
        fail(
            "`{}` implements `Error`, which a derive cannot see\n\
             help: add `#[tool_failure(error)]` above it\n\
             note: that also ends the conflict of two From impls",
            &[name],
        );
    }
}
