//! The failures that `?` makes of an error without a class, and the line that shows a fault.

use std::io::ErrorKind;

use super::{Code, Failure, Fault, Remedy};
use crate::contract::text::sentence;

pub(super) fn fault_line(fault: &Fault) -> String {
    let fix = match fault.fix.trim() {
        "" => "Tell the user what failed.",
        fix => fix,
    };
    format!("{}: {} {}", fault.code, sentence(&fault.message), sentence(fix))
}

pub(super) fn internal() -> Failure {
    Failure::new(
        Code::ExecInternal,
        "the tool has a fault of its own",
        "Tell the user, and give them the incident id.",
    )
}

pub(super) fn io_failure(kind: ErrorKind) -> Option<Failure> {
    match request_fault(kind) {
        Some(failure) => Some(failure.guessed(Remedy::ChangeArguments)),
        None => Some(passing_fault(kind)?.guessed(Remedy::RetryLater)),
    }
}

fn request_fault(kind: ErrorKind) -> Option<Failure> {
    use ErrorKind::*;
    let cause = kind.to_string();
    Some(match kind {
        NotFound => Failure::not_found("no such file or directory", "Check the path, then retry."),
        PermissionDenied | ReadOnlyFilesystem => {
            Failure::denied(cause, "Use something that the server may access, or tell the user.")
        }
        AlreadyExists => {
            Failure::rejected("it exists already", "Use what is there, or pick another name.")
        }
        IsADirectory => {
            Failure::rejected("the path is a directory", "Retry with the path of a file.")
        }
        NotADirectory | DirectoryNotEmpty | InvalidFilename | InvalidInput | InvalidData
        | FileTooLarge | ArgumentListTooLong => {
            Failure::rejected(cause, "Check what the arguments name, then retry with others.")
        }
        _ => return None,
    })
}

fn passing_fault(kind: ErrorKind) -> Option<Failure> {
    use ErrorKind::*;
    let failure =
        Failure::unavailable(kind.to_string(), "Retry later, and tell the user if it lasts.");
    match kind {
        ConnectionReset
        | ConnectionAborted
        | BrokenPipe
        | TimedOut
        | ConnectionRefused
        | NotConnected
        | HostUnreachable
        | NetworkUnreachable
        | NetworkDown
        | Interrupted
        | WouldBlock
        | ResourceBusy
        | ExecutableFileBusy
        | StorageFull
        | QuotaExceeded
        | StaleNetworkFileHandle
        | AddrInUse => Some(failure),
        _ => None,
    }
}
