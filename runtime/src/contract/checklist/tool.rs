//! Checks a tool's `effect(..)`, its `timeout(..)` and its counts.

use super::message::{Message, fail};
use crate::contract::{Contract, Shape};

/// Reports a tool without `effect(..)`.
#[track_caller]
pub const fn missing_effect(name: &str) {
    fail(
        "`{}` does not declare its effect\n\
         help: add `effect(read_only)` to the attribute\n\
         note: a tool that only adds is additive; one that overwrites or deletes is destructive",
        &[name],
    );
}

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

/// Checks that a function which is not `async` can hear of a `cancel`. If it cannot, `alternative`
/// is suggested in place of that word.
#[track_caller]
pub const fn check_stoppable(contract: &Contract, alternative: &str) {
    if !contract.takes(&Shape::Context) {
        fail(
            "nothing could stop `{}`: it is not async and takes no `Context`\n\
             help: write `{}`\n\
             note: or make it async, or take a Context and call its check_cancelled as it works",
            &[contract.name, alternative],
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
