//! The values of a call's `secret` parameters, and text with them taken out.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{JsonText, percent};
use crate::contract::text::SECRET;

/// `None` for a call without any, which then costs no allocation.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Option<Arc<[String]>>);

thread_local! {
    /// See [`Secrets::out_of_texts`]. serde has no other way to tell a field something.
    static FOR_TEXTS: RefCell<Option<Secrets>> = const { RefCell::new(None) };
}

impl Secrets {
    pub(crate) fn new(values: Vec<String>) -> Self {
        let mut spellings = Vec::new();
        for value in values {
            // Errors and panics tend to quote what they complain of, and to quote each other.
            for once in escaped(&value) {
                spellings.extend(escaped(&once));
                spellings.push(once);
            }
            spellings.push(value.trim().to_owned());
            spellings.push(value);
        }
        Self::of_spellings(spellings)
    }

    pub(crate) fn union<'a>(all: impl Iterator<Item = &'a Self>) -> Self {
        Self::of_spellings(all.flat_map(Self::spellings).cloned().collect())
    }

    fn of_spellings(mut spellings: Vec<String>) -> Self {
        spellings.retain(|spelling| !spelling.is_empty());
        spellings.sort_unstable();
        spellings.dedup();
        Self((!spellings.is_empty()).then(|| spellings.into()))
    }

    fn spellings(&self) -> &[String] {
        self.0.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether there is another clone.
    pub(crate) fn is_shared(&self) -> bool {
        self.0.as_ref().is_some_and(|spellings| Arc::strong_count(spellings) > 1)
    }

    /// The bytes that they hold.
    pub(crate) fn size(&self) -> usize {
        self.spellings().iter().map(String::len).sum()
    }

    /// The most bytes that one of them can take in a text.
    pub(crate) fn max_len(&self) -> usize {
        self.spellings().iter().map(|spelling| spelling.len() * "%00".len()).max().unwrap_or(0)
    }

    /// It leaves text that it has redacted before as it is.
    pub(crate) fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = self.find(text.as_bytes());
        if found.is_empty() {
            return Cow::Borrowed(text);
        }
        // A short secret may be a part of the marker.
        found.extend(places(text, SECRET));
        let mut redacted = String::new();
        let mut end = 0;
        for secret in merged(found) {
            redacted.extend([&text[end..secret.start], SECRET]);
            end = secret.end;
        }
        redacted.push_str(&text[end..]);
        Cow::Owned(redacted)
    }

    /// The secret that a cut of `bytes` at `index` would split.
    pub(crate) fn around(&self, bytes: &[u8], index: usize) -> Option<Range<usize>> {
        let start = index.saturating_sub(self.max_len());
        let near = &bytes[start..bytes.len().min(index + self.max_len())];
        let mut found =
            merged(self.find(near)).into_iter().map(|at| start + at.start..start + at.end);
        found.find(|secret| secret.start < index && index < secret.end)
    }

    /// Where the secrets are, as they were sent or percent-encoded. The places may overlap.
    fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.is_empty() {
            return found;
        }
        let mut start = 0;
        for chunk in bytes.utf8_chunks() {
            let text = chunk.valid();
            let plain = self.spellings().iter().flat_map(|secret| places(text, secret));
            let all = plain.chain(percent::places(text, self.spellings()));
            found.extend(all.map(|at| start + at.start..start + at.end));
            start += text.len() + chunk.invalid().len();
        }
        found
    }

    /// Runs `serialize`, in which each `Text` loses these secrets before it is cut. What is left of
    /// one after a cut could not be found.
    pub(crate) fn out_of_texts<T>(&self, serialize: impl FnOnce() -> T) -> T {
        struct Restore(Option<Secrets>);
        impl Drop for Restore {
            fn drop(&mut self) {
                FOR_TEXTS.set(self.0.take());
            }
        }
        let _even_on_panic = Restore(FOR_TEXTS.replace((!self.is_empty()).then(|| self.clone())));
        serialize()
    }

    /// Inside [`out_of_texts`](Self::out_of_texts), the secrets, if there are any.
    pub(super) fn for_texts() -> Option<Self> {
        FOR_TEXTS.with_borrow(Option::clone)
    }

    /// Redacts the keys and values in `json`, and keeps it JSON.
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
            Value::Number(number) if self.spellings().contains(&number.to_string()) => {
                *value = SECRET.into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_value(item)),
            Value::Object(members) => *members = self.redact_members(std::mem::take(members)),
            _ => {}
        }
    }

    fn redact_members(&self, members: Map<String, Value>) -> Map<String, Value> {
        let mut redacted = Map::new();
        for (key, mut value) in members {
            self.redact_value(&mut value);
            let mut key = self.redact(&key).into_owned();
            // Two keys that differ only in their secrets are still two members.
            while redacted.contains_key(&key) {
                key = format!("{key} ({})", redacted.len() + 1);
            }
            redacted.insert(key, value);
        }
        redacted
    }
}

/// `text` as it stands between the quotes of Rust's `Debug`, and between those of JSON.
fn escaped(text: &str) -> [String; 2] {
    [format!("{text:?}"), Value::from(text).to_string()]
        .map(|quoted| quoted[1..quoted.len() - 1].to_owned())
}

fn places<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    text.match_indices(part).map(|(start, part)| start..start + part.len())
}

/// In order, with those that overlap made one.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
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
    fn secrets_that_overlap_leave_nothing_showing_and_a_second_pass_changes_nothing() {
        assert_eq!(secrets(&["abc", "cde"]).redact("1abcde2"), "1[secret]2");
        assert_eq!(secrets(&["e"]).redact("[secret] e"), "[secret] [secret]");
    }

    #[test]
    fn a_secret_is_found_however_much_of_it_is_percent_encoded() {
        let secrets = secrets(&["é b+/%41"]);
        for encoded in ["%C3%A9%20b%2B%2F%2541", "%c3%a9+b%2b/%2541", "é%20%62+/%2541", "é b+/%41"]
        {
            assert_eq!(secrets.redact(&format!("ü%?k={encoded}&%2")), "ü%?k=[secret]&%2");
        }
    }

    #[test]
    fn keys_lose_their_secrets_and_stay_apart() {
        let json = JsonText::new(r#"{"k1":1,"k2":2}"#.into());
        let redacted = secrets(&["k1", "k2"]).redact_json(json);
        assert_eq!(
            redacted.to_value().unwrap(),
            serde_json::json!({"[secret]": 1, "[secret] (2)": 2})
        );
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
