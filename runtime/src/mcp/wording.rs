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
