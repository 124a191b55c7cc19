//! The lines of a [plain](super::plain) success.

pub(super) fn completeness(is_complete: bool) -> &'static str {
    if is_complete { "complete: true" } else { "complete: false" }
}

pub(super) fn hint(hint: &str) -> String {
    format!("HINT: {hint}")
}

/// `json` is a list of sentences.
pub(super) fn repaired(json: &str) -> String {
    format!("REPAIRED: {json}")
}

pub(super) fn next(sentence: &str) -> String {
    format!("NEXT: {sentence}")
}

pub(super) fn link(uri: &str, name: &str, description: Option<&str>) -> String {
    match description {
        Some(description) => format!("LINK: {name} <{uri}> {description}"),
        None => format!("LINK: {name} <{uri}>"),
    }
}

/// It spells the cursor out, since the model is not shown `next_cursor`.
pub(super) fn rest_at_cursor(cursor: &str) -> String {
    format!("The rest is missing. Retry with cursor=\"{cursor}\" to get it.")
}
