//! The descriptions of a tool and of its parameters.

use serde_json::Value;

use crate::contract::text::{count, duration, sentence};
use crate::contract::wording::{limits, rate};
use crate::contract::{
    Contract, Derived, Field, Keep, Layout, Literal, OpaqueKind, OutputKind, Paging, Presence,
    Shape, Tagging, Timeout,
};

/// Sections of a doc comment that are written for Rust programmers.
const RUSTDOC_SECTIONS: [&str; 5] = ["# Errors", "# Example", "# Examples", "# Panics", "# Safety"];

/// A doc comment as plain text.
pub(super) fn doc(comment: &str) -> String {
    let lines = || comment.lines().take_while(|line| !RUSTDOC_SECTIONS.contains(&line.trim()));
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<_> = lines().map(|line| line.get(margin..).unwrap_or("").trim_end()).collect();
    match lines.join("\n").trim() {
        "" => comment.trim().to_owned(),
        text => text.to_owned(),
    }
}

/// The author's text, then a line for each limit that a model must plan for.
pub(crate) fn tool_description(contract: &Contract) -> String {
    let lines = [
        Some(contract.description.map_or_else(|| doc(contract.doc), |text| text.trim().to_owned())),
        contract.returns.map(|text| format!("Returns: {}", sentence(text))),
        Some(output(contract)),
        store(contract),
        Some(timeout(contract.timeout)),
        load(contract),
        contract.next.map(|text| format!("Next: {}", sentence(text))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn output(contract: &Contract) -> String {
    let bytes = contract.max_bytes;
    let rest = match (contract.paging(), contract.keep) {
        (Paging::Offset, _) if contract.is_plain() => {
            "retry with the offset that the next line gives"
        }
        (Paging::Cursor, _) if contract.is_plain() => {
            "retry with the cursor that the next line gives"
        }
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
        OutputKind::Text if contract.is_plain() => format!(
            "Replies with at most {bytes} bytes: status lines, an empty line, then the text. \
             If the first line is \"complete: false\", {rest}."
        ),
        OutputKind::Text => {
            format!("Replies with at most {bytes} bytes; if complete is false, {rest}.")
        }
        OutputKind::Batch => format!(
            "Some items may fail while others succeed: check failed. Replies with at most {bytes} bytes."
        ),
        _ => format!("Replies with at most {bytes} bytes."),
    }
}

fn store(contract: &Contract) -> Option<String> {
    let store = contract.store?;
    let what = match contract.output.kind {
        OutputKind::Media => "Media is not kept, but the text of an error",
        OutputKind::Value => "A larger value has preview in place of value. A result",
        _ => "A result",
    };
    Some(format!(
        "{what} that is cut is kept, up to {store} bytes: if the reply has a result_id, call read_result to read or search it."
    ))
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
    let rate = contract.rate.map(rate);
    let limits: Vec<_> = [running, rate].into_iter().flatten().collect();
    (!limits.is_empty()).then(|| format!("At most {}.", limits.join(" and ")))
}

/// The doc comment, then the bounds and the default again, as some clients strip the keywords.
pub(super) fn field_description(field: &Field) -> String {
    let given = |word, value: Option<Value>| {
        let value = value.filter(|value| !field.secret && !value.is_null())?;
        Some(format!("{word} {value}"))
    };
    let facts = [
        limits(&field.shape, &field.bounds),
        (field.shape.presence() == Presence::Nullable).then(|| "null clears it".into()),
        given("default", field.shown_default()),
        given("e.g.", field.example.map(Literal::to_json)),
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
    if let Shape::Derived(Derived {
        layout: Layout::Enum { tagging: Tagging::External, .. },
        variants,
        ..
    }) = shape
    {
        let units = variants()
            .iter()
            .filter(|variant| variant.fields.is_empty() && !variant.doc.trim().is_empty());
        text.extend(units.map(|variant| format!("\n{}: {}", variant.name, doc(variant.doc))));
    } else if let Shape::Opaque { schema, .. } = shape
        && let OpaqueKind::Choices(choices) = OpaqueKind::of(*schema)
    {
        text.extend(choices.docs.iter().map(|(name, doc)| format!("\n{name}: {doc}")));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::{Bounds, Number};

    #[test]
    fn a_doc_comment_loses_its_margin_and_its_rustdoc_sections() {
        assert_eq!(doc(" Finds.\n   - fast\n\n # Errors\n If not."), "Finds.\n  - fast");
    }

    #[test]
    fn a_description_states_the_limits() {
        let contract = Contract { max_running: Some(1), ..Contract::example(OutputKind::List) };
        assert_eq!(
            tool_description(&contract),
            "Does something.\n\
             Replies with at most 10 items and 512 bytes; if complete is false, \
             pass next_offset as offset for more.\n\
             Times out after 2s, and the work is cancelled.\n\
             At most 1 call at a time."
        );
    }

    #[test]
    fn the_default_of_a_secret_is_not_shown() {
        let shape = Shape::Integer { min: 0, max: 255 };
        let field = Field {
            default: Some(Literal::Number(Number::Int(7))),
            ..Field::new("pin", "A number.", shape, Bounds::between(0, 9))
        };
        assert_eq!(field_description(&field), "A number. (0 to 9; default 7)");
        assert_eq!(field_description(&Field { secret: true, ..field }), "A number. (0 to 9)");
    }
}
