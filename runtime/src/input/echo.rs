//! What a caller sent, made safe to repeat: short, on one line, and never a secret.

use std::borrow::Cow;

use serde_json::Value;

use crate::contract::text::{SECRET, one_line};

const MAX_ECHO: usize = 60;

pub(super) fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// `123` or `"text"`.
pub(super) fn echo(value: &Value, is_secret: bool) -> String {
    match value {
        _ if is_secret => SECRET.to_owned(),
        Value::String(text) => {
            let start: String = text.chars().take(MAX_ECHO + 1).collect();
            let escaped = start.replace('\\', "\\\\").replace('"', "\\\"");
            format!("\"{}\"", one_line(&escaped, MAX_ECHO))
        }
        value => one_line(&value.to_string(), MAX_ECHO).into_owned(),
    }
}

/// `number(123)`. A list or an object is only named.
pub(super) fn typed_echo(value: &Value, is_secret: bool) -> String {
    let name = type_name(value);
    match value {
        Value::Bool(_) | Value::Number(_) | Value::String(_) if !is_secret => {
            format!("{name}({})", echo(value, false))
        }
        _ => name.to_owned(),
    }
}

/// A name that the caller made up, without quotes.
pub(crate) fn key_echo(key: &str, is_secret: bool) -> Cow<'_, str> {
    match key {
        _ if is_secret => SECRET.into(),
        "" => "\"\"".into(),
        key => one_line(key, MAX_ECHO),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_cannot_close_its_own_quotes() {
        assert_eq!(echo(&json!("a\"b\n"), false), r#""a\"b\n""#);
    }

    #[test]
    fn a_secret_or_a_collection_is_only_named() {
        assert_eq!(typed_echo(&json!(7), false), "number(7)");
        assert_eq!(typed_echo(&json!(7), true), "number");
        assert_eq!(typed_echo(&json!([7]), false), "array");
        assert_eq!(echo(&json!("hunter2"), true), "[secret]");
    }
}
