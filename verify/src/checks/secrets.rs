//! No secret shows, in a reply or in the log. Nor does the report show one.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use http::HeaderMap;
use serde_json::Value;

use super::{Fault, Rule};
use crate::trial::Trial;
use crate::values::{Domain, MADE_UP_SECRET};

/// A shorter text could be in a reply by chance, unless it is made up to be a secret.
const LEAST_BYTES: usize = 8;
const LEAST_MADE_UP_BYTES: usize = 4;

/// Only the start of a longer secret is looked for.
const MOST_CHARACTERS: usize = 48;

/// Of a secret list or map, this many values are looked for.
const MOST_VALUES: usize = 64;

/// A header with one of these in its name carries a secret.
const SECRET_HEADERS: [&str; 7] =
    ["api-key", "apikey", "authorization", "cookie", "password", "secret", "token"];

/// The secrets of one call, in each form that is looked for.
pub(super) struct Secrets {
    needles: Vec<Needle>,
    /// Whether an argument is among them, and not only a header.
    pub has_argument: bool,
}

struct Needle {
    /// In lower case.
    text: String,
    /// Whose it is, and in which form: "a secret argument, in base64".
    what: String,
}

impl Secrets {
    pub(super) fn new(
        domain: &Domain,
        arguments: &Value,
        headers: &HeaderMap,
        listing: &str,
    ) -> Self {
        let mut secrets = Self { needles: Vec::new(), has_argument: false };
        if !domain.has_secret() && headers.is_empty() {
            return secrets;
        }
        let mut values = Vec::new();
        let mut public = arguments.clone();
        domain.each_secret(&mut public, &mut |secret| {
            each_text(&secret.take(), &mut |text| values.push(text.to_owned()));
        });
        // What the model has from elsewhere proves nothing.
        let public = format!("{public} {listing}").to_lowercase();
        for value in values.iter().take(MOST_VALUES) {
            secrets.add(value, "a secret argument", &public);
        }
        secrets.has_argument = !secrets.needles.is_empty();
        for (name, value) in headers {
            if SECRET_HEADERS.iter().any(|word| name.as_str().contains(word)) {
                // After a scheme, such as `Bearer`.
                let token = value.to_str().ok().and_then(|value| value.split(' ').next_back());
                secrets.add(token.unwrap_or_default(), &format!("the header {name}"), &public);
            }
        }
        secrets
    }

    fn add(&mut self, value: &str, owner: &str, public: &str) {
        let value: String = value.chars().take(MOST_CHARACTERS).collect();
        let is_made_up =
            value.len() >= LEAST_MADE_UP_BYTES && MADE_UP_SECRET.repeat(2).starts_with(&value);
        let is_varied =
            value.len() >= LEAST_BYTES && value.chars().collect::<HashSet<_>>().len() >= 4;
        if !(is_made_up || is_varied) || public.contains(&value.to_lowercase()) {
            return;
        }
        let mut add = |text: &str, form: &str| {
            self.needles.push(Needle { text: text.to_lowercase(), what: format!("{owner}{form}") });
        };
        add(&value, "");
        add(
            &value.bytes().map(|byte| format!("{byte:02x}")).collect::<String>(),
            ", in hexadecimal",
        );
        // Where it starts in the encoded text decides how its bytes are grouped.
        for rest in
            (0..3).map(|skipped| &value.as_bytes()[skipped..]).filter(|rest| rest.len() >= 6)
        {
            let groups = &rest[..rest.len() / 3 * 3];
            add(&STANDARD.encode(groups), ", in base64");
            add(&URL_SAFE.encode(groups), ", in base64");
        }
        // A part of an author's value may be no secret, as the `ghp_` of a token is not.
        if is_made_up {
            for start in 0..(value.len() + 1).saturating_sub(LEAST_BYTES) {
                add(&value[start..start + LEAST_BYTES], ", in part");
            }
        }
    }

    /// Which secret `text` shows, and in which form.
    fn shown_in(&self, text: &str) -> Option<&str> {
        if self.needles.is_empty() {
            return None;
        }
        let text = text.to_lowercase();
        self.needles.iter().find(|needle| text.contains(&needle.text)).map(|needle| &*needle.what)
    }

    /// `text`, if the report may have it.
    pub(super) fn for_report(&self, text: &str) -> String {
        match self.shown_in(text) {
            Some(what) => format!("[withheld, as it shows {what}]"),
            None => text.to_owned(),
        }
    }
}

pub(super) fn in_reply(secrets: &Secrets, trial: &Trial) -> Option<Fault> {
    if secrets.needles.is_empty() {
        return None;
    }
    let mut reply = String::new();
    let result = serde_json::to_value(trial.reply.result()).unwrap_or_default();
    each_text(&result, &mut |text| reply.extend([text, "\n"]));
    Rule::SecretShown.broken(format!("the reply shows {}", secrets.shown_in(&reply)?))
}

pub(super) fn in_log(secrets: &Secrets, trial: &Trial) -> Option<Fault> {
    Rule::SecretLogged.broken(format!("the log shows {}", secrets.shown_in(&trial.log)?))
}

/// `arguments`, with a note in place of each secret.
pub(super) fn masked(domain: &Domain, arguments: &Value) -> Value {
    const MARK: &str = "[secret";
    let mut arguments = arguments.clone();
    domain.each_secret(&mut arguments, &mut |secret| match secret.as_str() {
        Some(text) if text.starts_with(MARK) && text.ends_with(']') => {}
        Some(text) => *secret = format!("{MARK} of length {}]", text.chars().count()).into(),
        None => *secret = format!("{MARK}]").into(),
    });
    arguments
}

/// Visits each string and number in `value`.
fn each_text(value: &Value, visit: &mut dyn FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Number(number) => visit(&number.to_string()),
        Value::Array(items) => items.iter().for_each(|item| each_text(item, visit)),
        Value::Object(members) => members.values().for_each(|value| each_text(value, visit)),
        Value::Bool(_) | Value::Null => {}
    }
}
