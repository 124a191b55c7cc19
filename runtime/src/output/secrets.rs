//! The values of a call's `secret` parameters, and text with them taken out.

use std::borrow::Cow;

use serde_json::Value;

use super::JsonText;
use crate::contract::text::SECRET;

#[derive(Default)]
pub(crate) struct Secrets {
    /// Longest first, so that a secret inside another does not leave the rest of it showing.
    spellings: Vec<String>,
}

impl Secrets {
    pub(crate) fn new(values: Vec<String>) -> Self {
        let mut spellings = Vec::new();
        for value in values.into_iter().filter(|value| !value.is_empty()) {
            // Errors and panics tend to quote what they complain of.
            for quoted in [format!("{value:?}"), Value::from(&*value).to_string()] {
                spellings.push(quoted[1..quoted.len() - 1].to_owned());
            }
            spellings.push(value);
        }
        spellings.sort_unstable_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        spellings.dedup();
        Self { spellings }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    pub(crate) fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.spellings.iter().any(|secret| text.contains(secret)) {
            return Cow::Borrowed(text);
        }
        // In one pass, so that a short secret is not found again in the marker.
        let mut redacted = String::new();
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            if let Some(after) = self.spellings.iter().find_map(|secret| rest.strip_prefix(secret))
            {
                redacted.push_str(SECRET);
                rest = after;
            } else {
                redacted.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        Cow::Owned(redacted)
    }

    /// Redacts the values in `json`, and keeps it JSON.
    pub(super) fn redact_json(&self, json: JsonText) -> JsonText {
        if self.is_empty() {
            return json;
        }
        let mut value = json.to_value().unwrap_or_default();
        self.redact_value(&mut value);
        JsonText::of(&value)
    }

    fn redact_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.redact(text).into_owned(),
            Value::Number(number) if self.spellings.contains(&number.to_string()) => {
                *value = SECRET.into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_value(item)),
            Value::Object(map) => map.values_mut().for_each(|value| self.redact_value(value)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets(values: &[&str]) -> Secrets {
        Secrets::new(values.iter().map(|value| (*value).to_owned()).collect())
    }

    #[test]
    fn a_secret_inside_another_or_inside_the_marker_leaves_nothing_showing() {
        assert_eq!(secrets(&["ab", "abcd"]).redact("abcd ab"), "[secret] [secret]");
        assert_eq!(secrets(&["e"]).redact("é e"), "é [secret]");
    }

    #[test]
    fn a_quoted_secret_is_found() {
        assert_eq!(secrets(&["a\"b"]).redact(&format!("bad {:?}", "a\"b")), "bad \"[secret]\"");
    }

    #[test]
    fn json_stays_json() {
        let json = JsonText::new(r#"[1234,12345,"pin 1234"]"#.into());
        assert_eq!(
            secrets(&["1234"]).redact_json(json).as_str(),
            r#"["[secret]",12345,"pin [secret]"]"#
        );
    }
}
