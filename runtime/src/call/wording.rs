//! What is said about tools that cannot be called, and by the built-in tools.

use std::time::Duration;

use super::built_in::BuiltIn;
use super::catalog::GroupOffer;
use crate::contract::text::{SECRET, and_more, duration, one_line, sentence};
use crate::contract::{Code, Contract, Failure};
use crate::input::CheckedValue;

/// How many of a call's values the user is shown.
const MAX_SHOWN: usize = 40;

/// The doc comment, then the limits. `relayed_bytes` is the size of the largest result that the
/// tool passes on. `groups` are those that `enable_tools` offers.
pub(super) fn built_in_description(
    tool: BuiltIn,
    contract: &Contract,
    relayed_bytes: usize,
    groups: &[GroupOffer],
) -> String {
    let doc = contract.doc.trim();
    let after = duration(contract.time_limit());
    let max_bytes = contract.max_bytes;
    let (bytes, fate) = match tool {
        BuiltIn::TaskStatus => {
            (max_bytes.max(relayed_bytes), format!("Waits up to {after}; the work continues."))
        }
        BuiltIn::TaskCancel => (max_bytes.max(relayed_bytes), format!("Waits up to {after}.")),
        BuiltIn::ReadResult => (relayed_bytes, format!("Stops after {after}.")),
        BuiltIn::EnableTools => (max_bytes, format!("Stops after {after}.")),
    };
    let mut text = format!("{doc} Returns up to {bytes} bytes. {fate}");
    if !groups.is_empty() {
        text.push_str("\nThe groups:");
        text.extend(
            groups.iter().map(|group| format!("\n{}: {}", group.name, sentence(&group.purpose))),
        );
    }
    text
}

pub(super) fn check_timed_out(limit: Duration) -> Failure {
    let cause = format!("the arguments could not be checked within {}", duration(limit));
    Failure::new(Code::TimeoutCancelled, cause, "Retry with shorter arguments, or later.")
}

pub(super) fn read_only_server() -> Failure {
    Failure::denied(
        "this server is read-only, and the tool writes",
        "Use a tool that only reads, or tell the user.",
    )
}

pub(super) fn group_disabled(group: &str) -> Failure {
    let mut failure = Failure::rejected(
        format!("this tool is in the group '{group}', which is not enabled"),
        format!("Call enable_tools with group \"{group}\", then retry."),
    );
    failure.inner.disabled_group = Some(group.to_owned());
    failure
}

pub(super) fn unknown_group(groups: &[GroupOffer]) -> Failure {
    let names: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
    Failure::invalid(
        "group",
        "there is no such group",
        format!("Retry with one of: {}.", names.join(", ")),
    )
}

/// `kind` is `tool`, `prompt` or `resource`.
pub(crate) fn unknown_name(kind: &str, name: &str, nearest: Option<&str>) -> String {
    let name = one_line(name, 200);
    match nearest {
        Some(nearest) => format!("Unknown {kind} '{name}'. Use '{nearest}' instead."),
        None => format!("Unknown {kind} '{name}'. List the {kind}s to see which exist."),
    }
}

/// What the user is asked before a call that needs their confirmation.
pub(super) fn confirmation(tool: &str, values: &[CheckedValue]) -> String {
    let mut lines = vec![format!("Allow the tool '{tool}' to run?")];
    for CheckedValue { path, json, is_secret } in values.iter().take(MAX_SHOWN) {
        let value = if *is_secret { SECRET.into() } else { one_line(json, 500) };
        lines.push(format!("{}: {value}", one_line(path, 100)));
    }
    if values.len() > MAX_SHOWN {
        lines.push(and_more(values.len() - MAX_SHOWN));
    }
    lines.join("\n")
}

/// For the author, when the server starts.
pub(crate) fn duplicate_tool(name: &str) -> String {
    format!(
        "duplicate tool name `{name}`: rename one with name = \"..\", or give its set a prefix with .prefixed(\"..\")"
    )
}
