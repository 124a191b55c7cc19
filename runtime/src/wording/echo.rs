//! Text from outside, made safe to repeat: short, on one line, and never a secret.

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Duration;

use serde_json::Value;

pub(crate) const SECRET: &str = "[secret]";

const MAX_ECHO: usize = 60;

/// At most `max` bytes of `text` on one line, ending in `...` if there was more.
pub(crate) fn one_line(text: &str, max: usize) -> Cow<'_, str> {
    let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    if text.len() <= max && !text.contains(breaks_line) {
        return Cow::Borrowed(text);
    }
    let (mut line, mut with_dots) = (String::new(), 0);
    for character in text.chars() {
        match breaks_line(character) {
            true => _ = write!(line, "{}", character.escape_default()),
            false => line.push(character),
        }
        if line.len() > max {
            line.truncate(with_dots);
            line.push_str("...");
            break;
        }
        if line.len() + 3 <= max {
            with_dots = line.len();
        }
    }
    Cow::Owned(line)
}

pub(crate) fn type_name(value: &Value) -> &'static str {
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
pub(crate) fn echo(value: &Value, is_secret: bool) -> String {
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
pub(crate) fn typed_echo(value: &Value, is_secret: bool) -> String {
    let name = type_name(value);
    match value {
        Value::Bool(_) | Value::Number(_) | Value::String(_) if !is_secret => {
            format!("{name}({})", echo(value, false))
        }
        _ => name.to_owned(),
    }
}

pub(crate) fn key_echo(key: &str, is_secret: bool) -> Cow<'_, str> {
    match key {
        _ if is_secret => SECRET.into(),
        "" => "\"\"".into(),
        key => one_line(key, MAX_ECHO),
    }
}

/// In the largest unit that is exact.
pub(crate) fn duration(duration: Duration) -> String {
    match duration.as_millis() {
        0 => "0s".to_owned(),
        millis if millis.is_multiple_of(3_600_000) => format!("{}h", millis / 3_600_000),
        millis if millis.is_multiple_of(60_000) => format!("{}m", millis / 60_000),
        millis if millis.is_multiple_of(1_000) => format!("{}s", millis / 1_000),
        millis => format!("{millis}ms"),
    }
}

/// `1 item` or `2 items`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` with a full stop, unless it ends a sentence already.
pub(super) fn sentence(text: &str) -> String {
    let text = text.trim();
    match text.ends_with(['.', '!', '?', '。']) {
        true => text.to_owned(),
        false => format!("{text}."),
    }
}
