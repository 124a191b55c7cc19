//! The checks of `#[derive(ToolFailure)]` that depend on whether the type implements `Error`.

use super::message::fail;

/// Reports a variant without `#[failure(..)]`.
#[track_caller]
pub const fn missing_failure(variant: &str, implements_error: bool) {
    let cause = if implements_error { "" } else { "cause = \"what went wrong\", " };
    fail(
        "`{}` has no class and no remedy\n\
         help: add `#[failure(rejected, {}remedy = \"What the caller should do next.\")]` above it\n\
         note: the other classes are not_found, denied, unavailable, invalid and internal",
        &[variant, cause],
    );
}

/// Reports a variant without `cause = ".."`, unless the type's `Display` can be the cause.
#[track_caller]
pub const fn missing_cause(variant: &str, implements_error: bool) {
    if !implements_error {
        fail(
            "`{}` has no cause to show\n\
             help: add `cause = \"what went wrong\"` inside the parentheses\n\
             note: or implement Error for the type, and its Display is the cause",
            &[variant],
        );
    }
}

/// Reports a type that implements `Error` although its tokens do not show that.
#[track_caller]
pub const fn missing_error_flag(name: &str, implements_error: bool) {
    if implements_error {
        fail(
            "`{}` implements `Error`, which a derive cannot see\n\
             help: add `#[tool_failure(error)]` above it\n\
             note: that also ends the conflict of two From impls",
            &[name],
        );
    }
}
