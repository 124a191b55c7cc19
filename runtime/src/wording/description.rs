//! The descriptions of a tool and of its parameters.

use super::{count, duration, limits, sentence};
use crate::contract::{Contract, Keep, OutputKind, Paging, Timeout};
use crate::input::{Derived, Field, Layout, Shape};

pub(crate) const LIMIT: &str = "Most items to return.";
pub(crate) const ITEM_OFFSET: &str = "Items to skip: the next_offset of the last reply.";
pub(crate) const BYTE_OFFSET: &str = "Bytes to skip: the next_offset of the last reply.";
pub(crate) const CURSOR: &str = "The next_cursor of the last reply.";

/// Sections of a doc comment that are written for Rust programmers.
const RUSTDOC_SECTIONS: [&str; 5] = ["# Errors", "# Example", "# Examples", "# Panics", "# Safety"];

/// A doc comment as plain text.
pub(crate) fn doc(comment: &str) -> String {
    let lines = || comment.lines().take_while(|line| !RUSTDOC_SECTIONS.contains(&line.trim()));
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<_> = lines().map(|line| line.get(margin..).unwrap_or("").trim_end()).collect();
    match lines.join("\n").trim() {
        "" => comment.trim().to_owned(),
        text => text.to_owned(),
    }
}

pub(crate) fn tool_description(contract: &Contract) -> String {
    let lines = [
        Some(doc(contract.doc)),
        contract.returns.map(|text| format!("Returns: {}", sentence(text))),
        Some(output(contract)),
        Some(timeout(contract.timeout)),
        load(contract),
        contract.next.map(|text| format!("Next: {}", sentence(text))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn output(contract: &Contract) -> String {
    let bytes = contract.max_bytes;
    let rest = match (contract.paging(), contract.keep) {
        (Paging::Offset, _) => "pass next_offset as offset for more",
        (Paging::Cursor, _) => "pass next_cursor as cursor for more",
        _ if contract.output.is_list() => "the list was cut",
        (_, Keep::Head) => "the end was cut",
        (_, Keep::Tail) => "the start was cut",
        (_, Keep::Ends) => "the middle was cut",
    };
    match contract.output.kind {
        OutputKind::List | OutputKind::Page => {
            let items = count(contract.max_items.unwrap_or(0), "item");
            format!("Replies with at most {items} and {bytes} bytes; if complete is false, {rest}.")
        }
        OutputKind::Text => {
            format!("Replies with at most {bytes} bytes; if complete is false, {rest}.")
        }
        OutputKind::Batch => format!(
            "Some items may fail while others succeed: check failed. Replies with at most {bytes} bytes."
        ),
        _ => format!("Replies with at most {bytes} bytes."),
    }
}

fn timeout(timeout: Timeout) -> String {
    match timeout {
        Timeout::Cancel { after } => {
            format!("Times out after {}, and the work is cancelled.", duration(after))
        }
        Timeout::Continue { after, max_run } => format!(
            "Times out after {}, but the work continues for up to {}: call task_status with the task_id.",
            duration(after),
            duration(max_run),
        ),
        Timeout::Async { max_run } => format!(
            "Replies at once with a task_id and runs in the background for up to {}: call task_status for the result.",
            duration(max_run),
        ),
    }
}

fn load(contract: &Contract) -> Option<String> {
    let running = contract.max_running.map(|calls| format!("{} at a time", count(calls, "call")));
    let rate = contract
        .rate
        .map(|rate| format!("{} per {}", count(rate.calls, "call"), duration(rate.per)));
    let limits: Vec<_> = [running, rate].into_iter().flatten().collect();
    (!limits.is_empty()).then(|| format!("At most {}.", limits.join(" and ")))
}

/// The doc comment, then the bounds and the default again, as some clients strip the keywords.
pub(crate) fn field_description(field: &Field) -> String {
    let given = |word, literal: Option<crate::input::Literal>| {
        let value = literal.filter(|_| !field.secret)?.to_json();
        (!value.is_null()).then(|| format!("{word} {value}"))
    };
    let facts = [
        limits(&field.shape, &field.bounds),
        given("default", field.default),
        given("e.g.", field.example),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    let mut text = doc(field.doc);
    if !facts.is_empty() {
        text = format!("{text} ({})", facts.join("; "));
    }
    let shape = match field.shape.on_wire(&field.bounds) {
        (Shape::List { item, .. }, bounds) => item.on_wire(bounds.each()).0,
        (shape, _) => shape,
    };
    if let Shape::Derived(Derived { layout: Layout::Enum { tag: None, .. }, variants, .. }) = shape
    {
        let units =
            variants().iter().filter(|it| it.fields.is_empty() && !it.doc.trim().is_empty());
        text.extend(units.map(|variant| format!("\n{}: {}", variant.name, doc(variant.doc))));
    }
    text
}

pub(crate) const ENABLE_TOOLS: &str = "Adds a group of tools to the tool list, and names them. \
    Replies with at most 100 items and 8000 bytes. Times out after 1s.";
pub(crate) const GROUP: &str = "The name of the group.";

pub(crate) fn enable_tools_description<'a>(
    groups: impl Iterator<Item = (&'a str, &'a str)>,
) -> String {
    let groups = groups.map(|(name, purpose)| format!("\n{name}: {}", sentence(purpose)));
    format!("{ENABLE_TOOLS} The groups:{}", groups.collect::<String>())
}
