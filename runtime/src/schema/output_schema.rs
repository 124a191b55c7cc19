//! The output schema: the members that every success has, around the schema of the tool's data.

use schemars::SchemaGenerator;
use serde_json::{Value, json};

use super::portable::{self, Direction};
use super::{Schema, object};
use crate::contract::{Contract, OutputKind, Paging, SchemaOf, Timeout};

pub(super) fn output_schema(contract: &Contract) -> Schema {
    let mut members = Members::default();
    members.optional("complete", typed("boolean"));
    members.optional("notice", typed("string"));
    if contract.store.is_some() {
        members.optional("result_id", typed("string"));
    }
    members.add_data(contract);
    if contract.output.schema.is_some() {
        members.optional("exact_integers", typed("object"));
    }
    let is_async = matches!(contract.timeout, Timeout::Async { .. });
    if is_async || contract.output.kind == OutputKind::Relayed {
        // The reply may be the handle of a task, which has none of the data.
        members.required.clear();
        members.optional("task_id", typed("string"));
        members.optional("status", typed("string"));
        members.optional("progress", typed("object"));
    }
    members.optional("hint", typed("string"));
    members.optional("defaults", typed("object"));
    members.optional("repaired", list_of(typed("string")));
    let has_own_next = matches!(contract.output.kind, OutputKind::Batch | OutputKind::Excerpt);
    if has_own_next || contract.paging() != Paging::None || contract.store.is_some() {
        members.optional("next", typed("string"));
    }

    let Members { properties, mut required } = members;
    required.insert(0, "complete");
    object(json!({"type": "object", "properties": properties, "required": required}))
}

#[derive(Default)]
struct Members {
    properties: Schema,
    required: Vec<&'static str>,
}

impl Members {
    fn optional(&mut self, name: &str, schema: Value) {
        self.properties.insert(name.to_owned(), schema);
    }

    fn required(&mut self, name: &'static str, schema: Value) {
        self.optional(name, schema);
        self.required.push(name);
    }

    /// Adds the members that depend on the return type.
    fn add_data(&mut self, contract: &Contract) {
        let data = contract.output.schema.map(serialized).unwrap_or_default();
        match contract.output.kind {
            OutputKind::List | OutputKind::Page => {
                self.required("returned", typed("integer"));
                self.optional("total", typed("integer"));
                self.add_next_page(contract.paging());
                self.optional("omitted", list_of(typed("integer")));
                if let Some(meta) = contract.output.meta.map(serialized)
                    && meta["type"] != "null"
                {
                    self.optional("meta", meta);
                }
                self.required("items", list_of(data));
            }
            OutputKind::Text => {
                self.optional("total_bytes", typed("integer"));
                self.add_next_page(contract.paging());
                if contract.store.is_some() && contract.is_head_kept_text() {
                    self.optional("next_offset", typed("integer"));
                }
                self.required("text", typed("string"));
                if contract.output.schema.is_some() {
                    self.optional("value", data);
                }
                if contract.output.has_attachments {
                    self.optional("media", list_of(typed("object")));
                }
            }
            OutputKind::Batch => {
                let text = typed("string");
                let words = json!({"item": text, "reason": text, "message": text, "fix": text});
                self.required("total", typed("integer"));
                self.optional("omitted", typed("object"));
                self.required("failed", list_of(json!({"type": "object", "properties": words})));
                self.required("succeeded", list_of(data));
            }
            OutputKind::Media => self.required("media", list_of(typed("object"))),
            OutputKind::Excerpt => {
                self.required("total_bytes", typed("integer"));
                self.optional("next_offset", typed("integer"));
                self.required("text", typed("string"));
                self.optional("offsets", list_of(typed("integer")));
            }
            OutputKind::Value if contract.store.is_some() => {
                self.optional("value", data);
                self.optional("preview", serialized(SchemaGenerator::subschema_for::<Value>));
            }
            OutputKind::Value => self.required("value", data),
            // `task_status` gives the reply of any tool.
            OutputKind::Relayed | OutputKind::Unknown => {}
        }
    }

    fn add_next_page(&mut self, paging: Paging) {
        match paging {
            Paging::None => {}
            Paging::Offset => self.optional("next_offset", typed("integer")),
            Paging::Cursor => self.optional("next_cursor", typed("string")),
        }
    }
}

/// The schema of a type as it is written, which may differ from how it is read.
fn serialized(schema: SchemaOf) -> Value {
    portable::schema(schema, Direction::Output).into()
}

fn typed(name: &str) -> Value {
    json!({"type": name})
}

fn list_of(item: Value) -> Value {
    json!({"type": "array", "items": item})
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_data_is_required_unless_the_reply_may_be_a_task() {
        let text = Contract::example(OutputKind::Text);
        assert_eq!(output_schema(&text)["required"], json!(["complete", "text"]));

        let timeout = Timeout::Async { max_run: Duration::from_secs(60) };
        let task = output_schema(&Contract { timeout, ..text });
        assert_eq!(task["required"], json!(["complete"]));
        assert_eq!(task["properties"]["task_id"], typed("string"));
    }
}
