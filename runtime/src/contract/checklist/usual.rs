//! The bounds that a `help:` line proposes. They are pasted as they are, so they should not refuse
//! what a field of that name is plainly for.

use super::bound_key::BoundKey;
use super::text::has_word;
use crate::contract::Shape;

/// An integer of such a name stands for a thing or a place, and is no amount of work.
const POSITIONS: &[&str] = &[
    "end",
    "id",
    "ids",
    "index",
    "line",
    "number",
    "numbers",
    "offset",
    "page",
    "pid",
    "port",
    "position",
    "seed",
    "start",
    "timestamp",
    "version",
    "year",
];

/// Text of such a name is a whole document, and may be empty.
const DOCUMENTS: &[&str] = &[
    "body",
    "code",
    "command",
    "comment",
    "content",
    "contents",
    "description",
    "diff",
    "html",
    "json",
    "markdown",
    "message",
    "patch",
    "prompt",
    "script",
    "source",
    "sql",
    "text",
];

const PLACES: &[&str] = &["cursor", "dir", "directory", "folder", "path", "paths", "uri", "url"];

/// The largest integer that every client can send exactly.
const LARGEST_EXACT: i128 = (1 << 53) - 1;

/// The value to propose for `key`, if neither the type nor the other keys call for another.
pub(super) const fn usual_value(key: BoundKey, name: &str, shape: &Shape) -> i128 {
    let is_integer = matches!(shape, Shape::Integer { .. });
    let is_amount = has_word(name, &["count", "limit", "max", "per", "size"]);
    match key {
        BoundKey::Max if is_integer && !is_amount && has_word(name, POSITIONS) => LARGEST_EXACT,
        BoundKey::MinLen if has_word(name, DOCUMENTS) => 0,
        BoundKey::MaxLen if has_word(name, DOCUMENTS) => 100_000,
        BoundKey::MaxLen if has_word(name, PLACES) => 4_096,
        BoundKey::Min | BoundKey::MinItems => 0,
        BoundKey::MinLen => 1,
        BoundKey::Max => 100,
        BoundKey::MaxLen => 200,
        BoundKey::MaxItems => 50,
        BoundKey::MaxBytes => 4000,
    }
}
