//! Checks that what a tool returns can become a reply.

use super::message::fail;
use crate::contract::{Contract, OutputKind};

/// What is known of a return type. Its success type is the `T` of `Result<T, E>`, or all of it.
#[derive(Clone, Copy)]
pub struct ReturnType {
    /// The success type as the author wrote it.
    pub success_text: &'static str,
    /// Whether a tool could return the success type, or that of the `Result` which it hides.
    pub success_is_output: bool,
    /// Whether a tool could return the success type inside a `Json`.
    pub json_is_output: bool,
    /// Whether the success type is one of rmcp's messages, which must not be sent as data.
    pub is_message: bool,
    /// Whether the success type is an alias of a `Result`.
    pub hides_result: bool,
    /// Whether the error type implements `Display`.
    pub error_has_text: bool,
    /// Whether the error type is spelt out, and so goes to [`check_error_type`].
    pub error_is_checked_apart: bool,
}

/// Whether a tool can return the type at all. If not, the checks that depend on it stay silent.
pub(super) const fn has_valid_return_type(contract: &Contract) -> bool {
    !matches!(contract.output.kind, OutputKind::Unknown)
}

/// Checks the return type, and if it is invalid says which part of it is at fault.
#[track_caller]
pub const fn check_return_type(contract: &Contract, return_type: ReturnType) {
    if has_valid_return_type(contract) {
        return;
    }
    let success = return_type.success_text;
    if return_type.success_is_output {
        if return_type.error_is_checked_apart {
            return;
        }
        if return_type.error_has_text {
            missing_errors(contract.name);
        }
        fail(
            "the error type of `{}` does not convert into a `Failure`, and has no text\n\
             help: write the return type out as `Result<.., Failure>`, and convert with map_err\n\
             note: a type of your own can derive ToolFailure instead",
            &[contract.name],
        );
    }
    if return_type.is_message {
        fail(
            "`{}` is a message of the protocol that a tool cannot send\n\
             help: write `rmcp::model::CallToolResult`\n\
             note: a tool that asks the client for input, or makes its own tasks, stays an rmcp tool; Server::wrapping serves it",
            &[success],
        );
    }
    if return_type.hides_result {
        fail(
            "a tool cannot return the success type of `{}` as it is\n\
             help: write the return type out as `Result<Json<..>, ..>`\n\
             note: data must be Serialize, JsonSchema, Send and 'static",
            &[success],
        );
    }
    if return_type.json_is_output {
        fail(
            "a tool cannot return `{}` as it is\n\
             help: write `Json<{}>`\n\
             note: the others are Vec, Page, Lazy, String, Text, Batch, Media, Link, numbers, bool and ()",
            &[success, success],
        );
    }
    fail(
        "`{}` cannot be written into a reply\n\
         help: add `#[derive(serde::Serialize, schemars::JsonSchema)]` to the definition of its data\n\
         note: data must be Send and 'static; a single value is returned as Json<T>",
        &[success],
    );
}

/// Checks that `plain` is on a tool that returns text or media.
#[track_caller]
pub const fn check_plain(contract: &Contract, entry_text: &str) {
    if has_valid_return_type(contract) && !contract.output.is_text_or_media() {
        fail(
            "`{}` returns neither text nor media, so its reply is always JSON\n\
             help: remove `{}`\n\
             note: plain goes with String, &str, Text, Media, Link, CallToolResult and ContentBlock",
            &[contract.name, entry_text],
        );
    }
}

/// Checks the `E` of a return type that is written `Result<T, E>`. `name` is the tool's.
#[track_caller]
pub const fn check_error_type(
    name: &str,
    error_text: &str,
    converts_into_failure: bool,
    has_text: bool,
) {
    if converts_into_failure {
        return;
    }
    if has_text {
        missing_errors(name);
    }
    fail(
        "`{}` does not convert into a `Failure`, and has no text\n\
         help: write `Failure`\n\
         note: convert the error with map_err; a type of your own can derive ToolFailure instead",
        &[error_text],
    );
}

/// Reports an error type that has only its `Display`, in a tool without `errors(..)`.
#[track_caller]
const fn missing_errors(name: &str) -> ! {
    fail(
        "the error type of `{}` has a text, but no class\n\
         help: add `errors(rejected, remedy = \"Correct the request, then retry.\")` to the attribute\n\
         note: errors(internal) keeps the text for the log; a type of your own can derive ToolFailure instead",
        &[name],
    );
}
