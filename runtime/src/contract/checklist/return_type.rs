//! Checks that what a tool returns can become a reply.

use super::message::fail;
use crate::contract::{Contract, OutputKind};

/// What is known of a return type. Its success type is the `T` of `Result<T, E>`, or all of it.
#[derive(Clone, Copy)]
pub struct ReturnType {
    /// The success type as the author wrote it.
    pub success_text: &'static str,
    /// Whether a tool could return the success type.
    pub success_is_output: bool,
    /// Whether a tool could return the success type inside a `Json`.
    pub json_is_output: bool,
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
        fail(
            "the error type of `{}` does not convert into a `Failure`\n\
             help: add `#[derive(ToolFailure)]` to the definition of the error type\n\
             note: any Error that is Send and Sync converts too, as an internal failure",
            &[contract.name],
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

/// Checks the `E` of a return type that is written `Result<T, E>`.
#[track_caller]
pub const fn check_error_type(error_text: &str, converts_into_failure: bool) {
    if !converts_into_failure {
        fail(
            "`{}` does not convert into a `Failure`\n\
             help: add `#[derive(ToolFailure)]` to the definition of the type\n\
             note: any Error that is Send and Sync converts too, as an internal failure",
            &[error_text],
        );
    }
}
