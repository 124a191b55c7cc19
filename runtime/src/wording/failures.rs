//! The lines of an error reply, and the failures that the library itself raises.

use std::io::ErrorKind;
use std::time::Duration;

use super::{count, duration, key_echo, one_line, sentence};
use crate::failure::{Code, Failure, Fault, Retry};
use crate::input::Leaf;

/// The longest cause, and the longest remedy.
pub(crate) const MAX_SENTENCE: usize = 600;

pub(crate) fn fault_line(fault: &Fault) -> String {
    let fix = match fault.fix.trim() {
        "" => "Tell the user what failed.",
        fix => fix,
    };
    format!("{}: {} {}", fault.code, sentence(&fault.message), sentence(fix))
}

/// How the author's `Failure::invalid` reads beside the library's own faults.
pub(crate) fn invalid_field(field: &str, cause: &str) -> String {
    format!("field '{field}' is invalid: {cause}")
}

pub(crate) fn with_incident(cause: &str, incident: &str) -> String {
    format!("{} (incident {incident})", cause.trim_end().trim_end_matches('.'))
}

pub(crate) fn more_faults(more: usize) -> String {
    format!("And {}.", count(more, "more fault"))
}

pub(crate) fn account_line(json: &str) -> String {
    format!("PARTIAL: {json}")
}

pub(crate) fn closing_line(
    code: Code,
    retry: Retry,
    wait: Option<Duration>,
    ran: bool,
    read_only: bool,
) -> String {
    let work = match code {
        _ if !ran => "The tool did not run.",
        Code::TimeoutStillRunning => "The work is still running.",
        _ if code.stage() == "serialization" => "The work did run.",
        _ if read_only => "Nothing was changed.",
        _ => "The tool had started.",
    };
    let advice = match (retry, wait) {
        (Retry::Later, Some(wait)) => {
            format!(" Retry in {}s.", wait.as_millis().div_ceil(1000).max(1))
        }
        _ if !ran || code == Code::TimeoutStillRunning => String::new(),
        (Retry::Safe, _) => " A retry is safe.".into(),
        (Retry::Unsafe, _) => " It may have had effects: check before you retry.".into(),
        _ => String::new(),
    };
    format!("Stage: {}. {work}{advice}", code.stage())
}

pub(crate) fn internal() -> Failure {
    Failure::new(
        Code::ExecInternal,
        "the tool has a fault of its own",
        "Tell the user, and give them the incident id.",
    )
}

pub(crate) fn io_failure(kind: ErrorKind) -> Option<Failure> {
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
        ConnectionRefused
        | ConnectionReset
        | ConnectionAborted
        | NotConnected
        | HostUnreachable
        | NetworkUnreachable
        | NetworkDown
        | BrokenPipe
        | TimedOut
        | Interrupted
        | WouldBlock
        | ResourceBusy
        | ExecutableFileBusy
        | StorageFull
        | QuotaExceeded
        | StaleNetworkFileHandle
        | AddrInUse => Failure::unavailable(cause, "Retry later, and tell the user if it lasts."),
        _ => return None,
    })
}

pub(crate) fn program_cannot_start(program: &str, kind: ErrorKind) -> Option<Failure> {
    let program = key_echo(program, false);
    match kind {
        ErrorKind::NotFound => Some(Failure::not_found(
            format!("the program '{program}', or the directory to run it in, does not exist"),
            "Check both, then retry.",
        )),
        ErrorKind::PermissionDenied => Some(Failure::denied(
            format!("the program '{program}' may not be run"),
            "Run it through its interpreter, or ask the user to make it executable.",
        )),
        _ => None,
    }
}

pub(crate) fn output_too_large(max_bytes: usize) -> Failure {
    Failure::new(
        Code::OutputTooLarge,
        format!("the result is larger than {max_bytes} bytes, and cannot be cut"),
        "Ask for a smaller result.",
    )
}

pub(crate) fn output_invalid(error: &serde_json::Error) -> Failure {
    let remedy = "Tell the user, and give them the incident id.";
    Failure::new(Code::OutputInvalid, "the result cannot be written as JSON", remedy)
        .logging(error.to_string())
}

pub(crate) fn all_failed(total: usize) -> Failure {
    Failure::new(
        Code::ExecAllFailed,
        format!("no item succeeded, of {total}"),
        "Follow the fix of each item in failed.",
    )
}

/// The `reason`, `message` and `fix` of a batch item that has no outcome.
pub(crate) const NOT_ATTEMPTED: [&str; 3] =
    ["NOT_ATTEMPTED", "it was not started", "Send it again."];
pub(crate) const OUTCOME_UNKNOWN: [&str; 3] = [
    "OUTCOME_UNKNOWN",
    "it was started, but did not finish",
    "Check whether it took effect before you send it again.",
];

pub(crate) fn busy(what: &str, limit: usize) -> Failure {
    let cause = format!("{what} is at its limit of {} at a time", count(limit, "call"));
    Failure::new(Code::ExecBusy, cause, "Wait for a call to end, then retry.")
        .retry_after(Duration::from_secs(1))
}

pub(crate) fn rate_limited(calls: usize, per: Duration, wait: Duration) -> Failure {
    let cause = format!("this tool takes at most {} per {}", count(calls, "call"), duration(per));
    Failure::new(Code::ExecBusy, cause, "Wait, then retry.").retry_after(wait)
}

pub(crate) fn breaker_open(wait: Duration) -> Failure {
    Failure::unavailable(
        "this tool is paused, as it kept failing",
        "Wait and retry, or do without it.",
    )
    .retry_after(wait)
}

pub(crate) fn shutting_down() -> Failure {
    Failure::unavailable("the server is shutting down", "Retry once it is back.")
}

pub(crate) fn read_only_server() -> Failure {
    Failure::denied(
        "this server is read-only, and the tool writes",
        "Use a tool that only reads, or tell the user.",
    )
}

pub(crate) fn group_disabled(group: &str) -> Failure {
    Failure::rejected(
        format!("this tool is in the group '{group}', which is not enabled"),
        format!("Call enable_tools with group \"{group}\", then retry."),
    )
}

pub(crate) fn unknown_group(known: &[&str]) -> Failure {
    Failure::invalid(
        "group",
        "there is no such group",
        format!("Retry with one of: {}.", known.join(", ")),
    )
}

pub(crate) fn unknown(kind: &str, name: &str, nearest: Option<&str>) -> String {
    let name = one_line(name, 200);
    match nearest {
        Some(nearest) => format!("Unknown {kind} '{name}'. Use '{nearest}' instead."),
        None => format!("Unknown {kind} '{name}'. List the {kind}s to see which exist."),
    }
}

/// What the user is asked before a call that needs their confirmation.
pub(crate) fn confirmation(tool: &str, arguments: &[Leaf]) -> String {
    let mut question = format!("Allow the tool '{tool}' to run?");
    for Leaf { path, json, secret } in arguments.iter().take(40) {
        let value = if *secret { super::SECRET.into() } else { one_line(json, 500) };
        question.push_str(&format!("\n{}: {value}", one_line(path, 100)));
    }
    if let more @ 1.. = arguments.len().saturating_sub(40) {
        question.push_str(&format!("\n{}", super::and_more(more)));
    }
    question
}

pub(crate) fn not_confirmed() -> Failure {
    Failure::denied(
        "the user did not allow this call",
        "Do not retry; ask the user what they want instead.",
    )
}

pub(crate) fn cannot_confirm() -> Failure {
    Failure::denied(
        "this call needs the user's confirmation, and this client cannot ask for it",
        "Ask the user to do it themselves, or to use a client that supports elicitation.",
    )
}

pub(crate) fn confirmation_timed_out() -> Failure {
    Failure::unavailable(
        "the user has not confirmed this call in time",
        "Ask the user to watch for the prompt, then retry.",
    )
}

#[cfg(feature = "stdio")]
pub(crate) fn unreadable_request(max_bytes: usize) -> String {
    format!(
        "The request is not valid JSON-RPC, nests too deep, or is longer than {max_bytes} bytes. \
         Nothing was run. Retry with smaller, flatter arguments."
    )
}

pub(crate) fn prompt_argument_missing(name: &str) -> Failure {
    Failure::new(Code::ParamMissing, format!("the argument '{name}' is required"), "Retry with it.")
}

pub(crate) fn foreign_cursor() -> Failure {
    Failure::invalid(
        "cursor",
        "it belongs to a call with other arguments",
        "Retry with the arguments of that call, or without a cursor.",
    )
}
