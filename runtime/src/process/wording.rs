//! What is said about a program that cannot be started.

use std::io::ErrorKind;

use crate::contract::{Failure, Remedy};
use crate::input::key_echo;

pub(super) fn program_cannot_start(program: &str, kind: ErrorKind) -> Option<Failure> {
    let program = key_echo(program, false);
    let failure = match kind {
        ErrorKind::NotFound => Failure::not_found(
            format!("the program '{program}', or the directory to run it in, does not exist"),
            "Check both, then retry.",
        ),
        ErrorKind::PermissionDenied => Failure::denied(
            format!("the program '{program}' may not be run"),
            "Run it through its interpreter, or ask the user to make it executable.",
        ),
        _ => return None,
    };
    Some(failure.guessed(Remedy::ChangeArguments))
}
