//! The values of a call's `secret` parameters, and text with them taken out.

use std::borrow::Cow;

use crate::wording::SECRET;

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
            for quoted in [format!("{value:?}"), serde_json::Value::from(&*value).to_string()] {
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

    pub(crate) fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.spellings.iter().any(|secret| text.contains(secret)) {
            return Cow::Borrowed(text);
        }
        // In one pass, so that a short secret is not found again in the marker.
        let (mut hidden, mut rest) = (String::new(), text);
        while let Some(next) = rest.chars().next() {
            let secret = self.spellings.iter().find(|secret| rest.starts_with(*secret));
            match secret {
                Some(_) => hidden.push_str(SECRET),
                None => hidden.push(next),
            }
            rest = &rest[secret.map_or(next.len_utf8(), String::len)..];
        }
        Cow::Owned(hidden)
    }

    /// Hides secrets in the values of `json`, and keeps it JSON.
    pub(crate) fn hide_in(&self, json: &mut serde_json::Value) {
        use serde_json::Value;
        match json {
            Value::String(text) => *text = self.hide(text).into_owned(),
            Value::Number(number) if self.spellings.contains(&number.to_string()) => {
                *json = SECRET.into()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(map) => map.values_mut().for_each(|value| self.hide_in(value)),
            _ => {}
        }
    }
}
