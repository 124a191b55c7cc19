//! Checks a tool's `timeout(..)`, its counts and its texts.

use super::message::{Message, fail};
use crate::contract::{Contract, Shape};

/// Reports a tool without `timeout(..)`. `contract` is `None` if the tool is generic.
#[track_caller]
pub const fn missing_timeout(name: &str, is_async: bool, contract: Option<&Contract>) {
    let takes_context = matches!(contract, Some(contract) if contract.takes(&Shape::Context));
    let suggestion = if is_async || takes_context {
        "timeout(cancel, after = \"10s\")"
    } else {
        "timeout(continue, after = \"10s\", max_run = \"10m\")"
    };
    fail(
        "`{}` does not declare what happens when it runs long\n\
         help: add `{}` to the attribute\n\
         note: cancel stops the work, continue lets it go on as a task, async starts it as a task",
        &[name, suggestion],
    );
}

/// Checks that a function which is not `async` can hear of a `cancel`. If it cannot, `help` says
/// how to make it `continue`.
#[track_caller]
pub const fn check_stoppable(contract: &Contract, help: &str) {
    if !contract.takes(&Shape::Context) {
        fail(
            "nothing could stop `{}`: it is not async and takes no `Context`\n\
             help: {}\n\
             note: or make it async, or take a Context and call its check_cancelled as it works",
            &[contract.name, help],
        );
    }
}

/// Checks a count such as `max_running = N`.
#[track_caller]
pub const fn check_at_least(key: &str, value: i128, minimum: u32) {
    if value < minimum as i128 {
        let minimum = Message::from_int(minimum as i128);
        fail(
            "`{}` must be at least {}\nhelp: write `{} = {}`",
            &[key, minimum.as_str(), key, minimum.as_str()],
        );
    }
}

/// Checks a text such as `remedy = ".."`. `usage` is the key with a sample.
#[track_caller]
pub const fn check_not_blank(key: &str, text: &str, usage: &str) {
    if text.trim_ascii().is_empty() {
        fail("`{}` is blank, so it tells the model nothing\nhelp: write `{}`", &[key, usage]);
    }
}
