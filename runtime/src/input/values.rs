//! The arguments of a call after repairs and defaults, flattened so that calls can be compared.

/// One number, text or other plain value in the arguments.
pub(crate) struct CheckedValue {
    /// Such as `range.to` or `ids[2]`.
    pub path: String,
    pub json: String,
    pub is_secret: bool,
}

/// The text that stands for a call. Two calls are the same call if their texts are equal.
///
/// Stored join keys and cursors hold hashes of it, so it must not change between releases.
pub(crate) fn call_text<'a>(
    tool: &str,
    values: impl IntoIterator<Item = &'a CheckedValue>,
) -> String {
    let mut text = tool.to_owned();
    for CheckedValue { path, json, .. } in values {
        text.extend(["\n", path, "=", json]);
    }
    text
}
