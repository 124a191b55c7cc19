//! JSON values as TOML writes them, in one spelling and with no control characters.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

/// The only key of a table that stands for a value which TOML cannot hold: `{ json = "null" }`.
pub(super) const JSON: &str = "json";

/// TOML parsers limit nesting, so what lies deeper is written as JSON.
const MAX_DEPTH: usize = 16;

/// A value on one line.
pub(super) fn literal(value: &Value) -> String {
    literal_within(value, MAX_DEPTH)
}

fn literal_within(value: &Value, levels: usize) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) if number.is_i64() || number.is_f64() => number.to_string(),
        Value::String(text) => quoted(text),
        Value::Array(items) if levels > 0 => {
            let items: Vec<_> = items.iter().map(|item| literal_within(item, levels - 1)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(members) if members.is_empty() => "{}".to_owned(),
        Value::Object(members) if levels > 0 && is_table(members) => {
            let members: Vec<_> = sorted(members)
                .map(|(name, value)| {
                    format!("{} = {}", key(name), literal_within(value, levels - 1))
                })
                .collect();
            format!("{{ {} }}", members.join(", "))
        }
        _ => {
            let mut value = value.clone();
            value.sort_all_objects();
            format!("{{ {JSON} = {} }}", quoted(&value.to_string()))
        }
    }
}

/// Whether an object can be written as a table, without being taken for [`JSON`].
pub(super) fn is_table(members: &Map<String, Value>) -> bool {
    members.keys().any(|name| name != JSON)
}

/// The members by name, even if serde_json's `preserve_order` is on.
pub(super) fn sorted(members: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    BTreeMap::from_iter(members).into_iter()
}

pub(super) fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !name.is_empty() && name.chars().all(is_bare) { name.to_owned() } else { quoted(name) }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&text.replace('\\', r"\\").replace('"', "\\\"")))
}

/// A text with its line breaks as they are, in a form that editors and git leave alone.
pub(super) fn multiline(text: &str) -> String {
    let line = |line: &str| {
        let mut line = printable(&line.replace('\\', r"\\").replace("\"\"", "\"\\\""));
        if let Some(last) = line.chars().next_back().filter(|last| last.is_whitespace()) {
            line.pop();
            line.push_str(&escape(last));
        }
        if is_conflict_marker(&line) {
            let first = line.remove(0);
            line.insert_str(0, &escape(first));
        }
        line
    };
    let lines: Vec<_> = text.split('\n').map(line).collect();
    format!("\"\"\"\n{}\"\"\"", lines.join("\n"))
}

pub(super) fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

/// `text` with an escape for each character that could break a line, reorder it or steer a terminal.
pub(super) fn printable(text: &str) -> String {
    let mut printable = String::new();
    for character in text.chars() {
        match character {
            '\n' => printable.push_str(r"\n"),
            '\t' => printable.push_str(r"\t"),
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{feff}' => printable.push_str(&escape(character)),
            _ => printable.push(character),
        }
    }
    printable
}

fn escape(character: char) -> String {
    format!("\\u{:04X}", u32::from(character))
}
