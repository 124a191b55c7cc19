//! Finds the members of an object in valid JSON, without building their values.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

/// Where the value is of the first top-level member that has this key.
pub(super) fn member(json: &[u8], key: &str) -> Option<Range<usize>> {
    members(json, 0).find_map(|(found, at)| (found == key).then_some(at))
}

/// Each key of the object at `start`, and where its value is. Any other value has none.
pub(super) fn members(json: &[u8], start: usize) -> impl Iterator<Item = (String, Range<usize>)> {
    let mut next = after(json, start, b'{');
    std::iter::from_fn(move || {
        let (key, key_end) = read(json, next?)?;
        let value_start = after(json, key_end, b':')?;
        let (IgnoredAny, value_end) = read(json, value_start)?;
        next = after(json, value_end, b',');
        Some((key, value_start..value_end))
    })
}

/// Where the next token starts, if `mark` is the one at `start`.
fn after(json: &[u8], start: usize, mark: u8) -> Option<usize> {
    let rest = json[start..].trim_ascii_start().strip_prefix(&[mark])?;
    Some(json.len() - rest.trim_ascii_start().len())
}

/// The value at `start`, and where it ends.
fn read<T: DeserializeOwned>(json: &[u8], start: usize) -> Option<(T, usize)> {
    let mut values = serde_json::Deserializer::from_slice(&json[start..]).into_iter();
    let value = values.next()?.ok()?;
    Some((value, start + values.byte_offset()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_found_however_it_is_written() {
        let json = r#" { "a" : {"b": "},"} ,"\u0062":-1.5,"c":null}"#;
        let found = |key| member(json.as_bytes(), key).map(|at| &json[at]);
        assert_eq!(found("a"), Some(r#"{"b": "},"}"#));
        assert_eq!(found("b"), Some("-1.5"));
        assert_eq!(found("c"), Some("null"));
        assert_eq!(found("d"), None);
        assert_eq!(member(br#"["a", 1]"#, "a"), None);
    }
}
