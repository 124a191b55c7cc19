//! The output schema: the envelope, around the schema of the data as it is serialized.

use serde_json::{Value, json};

use super::portable::{self, Direction};
use super::{Schema, object};
use crate::contract::{Contract, OutputKind, Paging, SchemaOf, Timeout};

pub(crate) fn output_schema(contract: &Contract) -> Schema {
    let of = |schema: Option<SchemaOf>| {
        schema.map(|it| Value::from(portable::schema(it, Direction::Output)))
    };
    let typed = |name| Some(json!({"type": name}));
    let list_of = |item: Option<Value>| Some(json!({"type": "array", "items": item}));
    let paged = |paging, name| typed(name).filter(|_| contract.paging() == paging);
    let data = of(contract.output.schema);

    let (mut members, mut required) = match contract.output.kind {
        OutputKind::List | OutputKind::Page => (
            vec![
                ("returned", typed("integer")),
                ("total", typed("integer")),
                ("next_offset", paged(Paging::Offset, "integer")),
                ("next_cursor", paged(Paging::Cursor, "string")),
                ("omitted", list_of(typed("integer"))),
                ("meta", of(contract.output.meta).filter(|meta| meta["type"] != "null")),
                ("items", list_of(data)),
            ],
            vec!["returned", "items"],
        ),
        OutputKind::Text => (
            vec![
                ("total_bytes", typed("integer")),
                ("next_offset", paged(Paging::Offset, "integer")),
                ("text", typed("string")),
            ],
            vec!["text"],
        ),
        OutputKind::Batch => {
            let words = ["item", "reason", "message", "fix"].map(|name| (name, typed("string")));
            let failed = json!({"type": "object", "properties": properties(words)});
            (
                vec![
                    ("total", typed("integer")),
                    ("omitted", typed("object")),
                    ("failed", list_of(Some(failed))),
                    ("succeeded", list_of(data)),
                ],
                vec!["total", "failed", "succeeded"],
            )
        }
        OutputKind::Media => (vec![("media", list_of(typed("object")))], vec!["media"]),
        OutputKind::Value => (vec![("value", data)], vec!["value"]),
        // `task_status` gives the reply of any tool.
        OutputKind::Unknown => (Vec::new(), Vec::new()),
    };
    if matches!(contract.timeout, Timeout::Async { .. })
        || contract.output.kind == OutputKind::Unknown
    {
        members.extend([
            ("task_id", typed("string")),
            ("status", typed("string")),
            ("progress", typed("object")),
        ]);
        required.clear();
    }
    required.insert(0, "complete");
    let first = [("complete", typed("boolean")), ("notice", typed("string"))];
    let last = [
        ("hint", typed("string")),
        ("defaults", typed("object")),
        ("repaired", list_of(typed("string"))),
    ];
    let properties = properties(first.into_iter().chain(members).chain(last));
    object(json!({"type": "object", "properties": properties, "required": required}))
}

fn properties<'a>(members: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Schema {
    members.into_iter().filter_map(|(name, schema)| Some((name.to_owned(), schema?))).collect()
}
