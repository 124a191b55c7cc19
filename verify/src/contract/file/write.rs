//! Writes a contract file.

use serde_json::Value;

use super::{ENVELOPE, ROOT, VERSION, envelope_member};
use crate::contract::literal::{is_table, key, literal, multiline, sorted};
use crate::contract::node::{Node, Step};
use crate::contract::snapshot::{INPUT, OUTPUT, Snapshot};

const HEADING: &str = "\
# What this server's tools promise. `assert_contract` of failure-first-verify holds them to it.
# To rewrite it, run that test with FAILURE_FIRST_UPDATE=1.";

/// A list that would make a longer line has a line for each item.
const MAX_WIDTH: usize = 120;

impl Snapshot {
    /// The text of the contract file.
    pub(crate) fn to_text(&self) -> String {
        let mut lines = vec![HEADING.to_owned(), format!("version = {VERSION}")];
        if let Some(instructions) = &self.instructions {
            lines.push(fact("instructions", &instructions.as_str().into()));
        }
        for (name, tool) in &self.tools {
            let table = format!("tools.{}", key(name));
            lines.push(format!("\n[{table}]"));
            for (name, value) in &tool.facts {
                match value {
                    Value::Object(members) if is_table(members) => {
                        for (member, value) in sorted(members) {
                            lines.push(fact(&format!("{}.{}", key(name), key(member)), value));
                        }
                    }
                    _ => lines.push(fact(&key(name), value)),
                }
            }
            if let Some(input) = &tool.input {
                lines.push(format!("\n[{table}.{INPUT}]"));
                write_node("", input, &mut lines);
            }
            if let Some(mut output) = tool.output.clone() {
                lines.push(format!("\n[{table}.{OUTPUT}]"));
                lines.extend(take_envelope(&mut output));
                write_node("", &output, &mut lines);
            }
        }
        lines.join("\n") + "\n"
    }
}

/// Takes the library's own members out of an output schema, and gives the line that names them.
fn take_envelope(output: &mut Node) -> Option<String> {
    if output.property("complete").is_none() || output.property(ENVELOPE).is_some() {
        return None;
    }
    let mut names = Vec::new();
    output.children.retain(|step, child| match step {
        Step::Property(name) if envelope_member(name).as_ref() == Some(child) => {
            names.push(name.clone());
            false
        }
        _ => true,
    });
    Some(format!("{ENVELOPE} = {}", literal(&names.into())))
}

fn write_node(place: &str, node: &Node, lines: &mut Vec<String>) {
    let name = key(if place.is_empty() { ROOT } else { place.strip_prefix('.').unwrap_or(place) });
    if node.facts.is_empty() {
        lines.push(format!("{name} = {{}}"));
    }
    for (keyword, value) in &node.facts {
        lines.push(fact(&format!("{name}.{}", key(keyword)), value));
    }
    for (step, child) in &node.children {
        write_node(&format!("{place}{step}"), child, lines);
    }
}

fn fact(key: &str, value: &Value) -> String {
    let line = format!("{key} = {}", literal(value));
    match value {
        Value::String(text) if text.contains('\n') => format!("{key} = {}", multiline(text)),
        Value::Array(items) if items.len() > 1 && line.len() > MAX_WIDTH => {
            let items: Vec<_> =
                items.iter().map(|item| format!("    {},\n", literal(item))).collect();
            format!("{key} = [\n{}]", items.concat())
        }
        _ => line,
    }
}
