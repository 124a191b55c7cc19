//! The last sentence of a reply, which tells the model what to do next.
//!
//! A small model passes advice such as "try again" on to its user, or makes up a result. It acts
//! on an order that comes last, and that asks for a tool call. So each sentence is such an order,
//! with the condition under which a model should not follow it. docs/evaluation.md has the effect.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::contract::text::one_line;
use crate::output::JsonText;
use crate::output::json_text::Measured;

const NO_RESULT: &str = "There is no result yet.";

/// Why there is a call to make.
#[derive(Clone, Copy)]
pub(in crate::output) enum Reason {
    /// The reply has a part of the result.
    Rest,
    /// Some items of a batch may succeed if they are sent again.
    Items,
    /// The same call may succeed.
    Retry,
    /// The same call may succeed after a wait that a model cannot sit out.
    LateRetry,
    /// Another call must come before there is a result.
    Step,
}

/// `arguments` are in words, from [`arguments`] or [`changed_arguments`].
pub(super) fn call(reason: Reason, tool: &str, arguments: &str) -> String {
    let order = format!("Reply with only a tool call to {tool} with {arguments}");
    let once = "Unless you have retried already, do not answer yet.";
    match reason {
        Reason::Rest => format!("Unless this part is enough, do not answer yet. {order}"),
        Reason::Items => format!("{once} {order}"),
        Reason::Retry => format!("{NO_RESULT} {once} {order}"),
        Reason::LateRetry => format!("{NO_RESULT} After that wait, call {tool} with {arguments}"),
        Reason::Step => format!("{NO_RESULT} {order}"),
    }
}

pub(super) fn arguments(arguments: &Map<String, Value>) -> String {
    JsonText::of(arguments).into_string()
}

pub(super) fn changed_arguments(changes: &Map<String, Value>) -> String {
    if changes.is_empty() {
        "the same arguments".to_owned()
    } else {
        format!("the same arguments, but {}", arguments(changes))
    }
}

/// After a fault in the arguments.
pub(super) fn correct_arguments(tool: &str) -> String {
    format!(
        "{NO_RESULT} Reply with only a corrected tool call to {tool} that does what the user asked."
    )
}

/// After a refusal, whose remedy may be another tool, or the user.
pub(super) fn correct_call() -> String {
    format!(
        "{NO_RESULT} Reply with only a corrected tool call that does what the user asked, if there is one."
    )
}

/// Whether `sentence` is one line that takes at most `room` bytes, even inside JSON.
pub(super) fn fits(sentence: &str, room: usize) -> bool {
    matches!(one_line(sentence, room), Cow::Borrowed(_)) && JsonText::of(sentence).size() <= room
}
