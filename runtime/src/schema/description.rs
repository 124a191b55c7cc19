//! The descriptions of a tool and of its parameters.

use serde_json::Value;

use super::BoundKeywords;
use crate::contract::text::{count, duration, sentence};
use crate::contract::wording::rate;
use crate::contract::{
    Contract, Derived, Field, Keep, Layout, Literal, OpaqueKind, OutputKind, Presence, Shape,
    Tagging, Timeout,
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

/// The author's text, then the limits that a model must plan for.
///
/// A description is paid for on every request. So it does not explain the form of a reply, or what
/// to do after a cut or a failure: the reply says that, when it happens.
pub(crate) fn tool_description(contract: &Contract) -> String {
    let mut limits = vec![output(contract), timeout(contract.timeout)];
    limits.extend(load(contract));
    let mut text =
        contract.description.map_or_else(|| doc(contract.doc), |text| text.trim().into());
    text.extend(contract.returns.map(|returns| format!("\nReturns: {}", sentence(returns))));
    // A line break costs a token, and is needed only after text that is not plain sentences.
    text.push(if text.ends_with('.') && !text.contains('\n') { ' ' } else { '\n' });
    text.push_str(&limits.join(" "));
    text.extend(contract.next.map(|next| format!("\nNext: {}", sentence(next))));
    text
}

fn output(contract: &Contract) -> String {
    let bytes = contract.max_bytes;
    match (contract.output.kind, contract.keep) {
        // Otherwise the parameter `limit` gives the most items.
        _ if contract.output.is_list() && !contract.adds_limit() => {
            let items = count(contract.max_items.unwrap_or(0), "item");
            format!("Returns up to {items} and {bytes} bytes.")
        }
        (OutputKind::Text, Keep::Tail) => format!("Returns up to {bytes} bytes, from the end."),
        (OutputKind::Text, Keep::Ends) => format!("Returns up to {bytes} bytes, from both ends."),
        _ => format!("Returns up to {bytes} bytes."),
    }
}

fn timeout(timeout: Timeout) -> String {
    match timeout {
        Timeout::Cancel { after } => format!("Stops after {}.", duration(after)),
        Timeout::Continue { after, max_run } => {
            format!(
                "After {} it continues as a task, up to {}.",
                duration(after),
                duration(max_run)
            )
        }
        Timeout::Async { max_run } => {
            format!("Runs in the background, up to {}.", duration(max_run))
        }
    }
}

fn load(contract: &Contract) -> Option<String> {
    let running = contract.max_running.map(|calls| format!("{} at a time", count(calls, "call")));
    let rate = contract.rate.map(rate);
    let limits: Vec<_> = [running, rate].into_iter().flatten().collect();
    (!limits.is_empty()).then(|| format!("At most {}.", limits.join(" and ")))
}

/// The doc comment, then what the keywords do not say. `limits` are the bounds in words, if the
/// keywords leave any of them out.
pub(super) fn field_description(
    field: &Field,
    limits: Option<String>,
    keywords: BoundKeywords,
) -> String {
    let given = |word, value: Option<Value>| {
        let value = value.filter(|value| !field.secret && !value.is_null())?;
        Some(format!("{word} {value}"))
    };
    let facts = [
        limits,
        (field.shape.presence() == Presence::Nullable).then(|| "null clears it".into()),
        given("default", field.shown_default()).filter(|_| keywords == BoundKeywords::LeftOut),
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
            "Does something. Returns up to 512 bytes. Stops after 2s. At most 1 call at a time."
        );
    }

    #[test]
    fn the_default_of_a_secret_is_not_shown() {
        let shape = Shape::Integer { min: 0, max: 255 };
        let field = Field {
            default: Some(Literal::Number(Number::Int(7))),
            ..Field::new("pin", "A number.", shape, Bounds::between(0, 9))
        };
        let describe = |field| field_description(field, None, BoundKeywords::LeftOut);
        assert_eq!(describe(&field), "A number. (default 7)");
        assert_eq!(describe(&Field { secret: true, ..field }), "A number.");
    }
}
