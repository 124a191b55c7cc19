//! What is said when a request, or a question to the user, comes to nothing.

use rmcp::model::ErrorData;

use crate::contract::{Code, Failure};

pub(super) fn not_confirmed() -> Failure {
    Failure::denied(
        "the user did not allow this call",
        "Do not retry; ask the user what they want instead.",
    )
}

pub(super) fn cannot_confirm() -> Failure {
    Failure::denied(
        "this call needs the user's confirmation, and this client cannot ask for it",
        "Ask the user to do it themselves, or to use a client that supports elicitation.",
    )
}

pub(super) fn cannot_confirm_without_stream() -> Failure {
    Failure::denied(
        "this call needs the user's confirmation, and this client takes no event stream to be asked on",
        "Ask the user to do it themselves, or to have their client accept text/event-stream.",
    )
}

pub(super) fn confirmation_timed_out() -> Failure {
    Failure::unavailable(
        "the user has not confirmed this call in time",
        "Ask the user to watch for the prompt, then retry.",
    )
}

pub(super) fn bad_cursor() -> ErrorData {
    let message = "The cursor is not one that this server gave. List again without a cursor.";
    ErrorData::invalid_params(message, None)
}

pub(super) fn bad_params(method: &str) -> String {
    format!(
        "The params of {method} lack a member, or have one of the wrong type. Nothing was run. \
         Send them as the protocol specifies."
    )
}

#[cfg(feature = "http")]
pub(super) fn id_in_flight() -> String {
    "An earlier request of this session has the same id, and is still running. This one was not \
     run. Give each request an id of its own."
        .to_owned()
}

#[cfg(feature = "http")]
pub(super) fn id_too_long(max_bytes: usize) -> String {
    format!(
        "The request's id or progress token is longer than {max_bytes} bytes. Nothing was run. \
         Use a shorter one."
    )
}

pub(super) fn prompt_argument_missing(name: &str) -> Failure {
    Failure::new(Code::ParamMissing, format!("the argument '{name}' is required"), "Retry with it.")
}

/// For a wrapped handler's tool. Nothing is echoed, since it is not known what is secret.
pub(super) fn arguments_are_no_object() -> Failure {
    Failure::new(
        Code::ParamTypeMismatch,
        "the arguments are no JSON object",
        "Retry with an object that has a member for each parameter.",
    )
}
