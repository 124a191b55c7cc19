//! The stored form of a snapshot: TOML, with one fact on a line. docs/contract.md describes it.

mod read;
mod write;

use super::node::{Node, Step};

/// It must rise with any change that an older reader would misread.
const VERSION: i64 = 1;

/// The place of a schema's root.
const ROOT: &str = ".";

/// The key of the line that names those of [`ENVELOPE_MEMBERS`] that an output schema has.
const ENVELOPE: &str = "envelope";

/// The members that the library puts around a tool's data, with their types and those of their
/// items. The table is part of version 1, and must not follow the library.
const ENVELOPE_MEMBERS: [(&str, &str, Option<&str>); 17] = [
    ("complete", "boolean", None),
    ("defaults", "object", None),
    ("exact_integers", "object", None),
    ("hint", "string", None),
    ("next", "string", None),
    ("next_cursor", "string", None),
    ("next_offset", "integer", None),
    ("notice", "string", None),
    ("omitted", "array", Some("integer")),
    ("progress", "object", None),
    ("repaired", "array", Some("string")),
    ("result_id", "string", None),
    ("returned", "integer", None),
    ("status", "string", None),
    ("task_id", "string", None),
    ("total", "integer", None),
    ("total_bytes", "integer", None),
];

fn envelope_member(name: &str) -> Option<Node> {
    let (_, own_type, item_type) = ENVELOPE_MEMBERS.iter().find(|member| member.0 == name)?;
    let mut node = Node::default();
    node.set("type", *own_type);
    if let Some(item_type) = item_type {
        node.child(Step::Items).set("type", *item_type);
    }
    Some(node)
}
