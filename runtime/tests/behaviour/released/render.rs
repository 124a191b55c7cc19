//! A JSON-RPC message as lines that a person can read and diff. Nothing of it is lost.

use serde_json::Value;

/// A longer list or object gets a line for each member.
const WIDTH: usize = 110;

/// Stands for a `structuredContent` that is the JSON of the first text block.
const SAME_AS_TEXT: &str = "<the text, parsed>";

pub fn message(message: &Value) -> String {
    let mut message = message.clone();
    fold_structured_content(&mut message);
    let mut lines = String::new();
    for (name, value) in message.as_object().unwrap() {
        if name != "jsonrpc" && name != "id" {
            member(&mut lines, "", name, value);
        }
    }
    lines
}

fn fold_structured_content(value: &mut Value) {
    let text = value["content"][0]["text"].as_str();
    let parsed = text.and_then(|text| serde_json::from_str::<Value>(text).ok());
    if parsed.is_some() && value.get("structuredContent") == parsed.as_ref() {
        value["structuredContent"] = SAME_AS_TEXT.into();
    }
    if let Some(result) = value.get_mut("result") {
        fold_structured_content(result);
    }
}

fn member(lines: &mut String, indent: &str, name: &str, value: &Value) {
    let json = value.to_string();
    let is_long = json.len() > WIDTH || json.contains(r#""text":""#);
    let deeper = format!("{indent}  ");
    match value {
        // After "| " comes a line of the text, byte for byte.
        Value::String(text) if name == "text" || text.contains('\n') => {
            lines.push_str(&format!("{indent}{name}:\n"));
            for line in text.split('\n') {
                let space = if line.is_empty() { "" } else { " " };
                lines.push_str(&format!("{deeper}|{space}{line}\n"));
            }
        }
        Value::Object(members) if is_long => {
            lines.push_str(&format!("{indent}{name}:\n"));
            for (name, value) in members {
                member(lines, &deeper, name, value);
            }
        }
        Value::Array(items) if is_long => {
            for (index, item) in items.iter().enumerate() {
                member(lines, indent, &format!("{name}[{index}]"), item);
            }
        }
        _ => lines.push_str(&format!("{indent}{name}: {json}\n")),
    }
}
