//! The arguments that are timed, and the faulty ones that prove that all sides check the same.

use serde_json::{Value, json};

/// A search whose text is `scale` times the usual length.
pub fn flat(scale: usize) -> Value {
    json!({
        "query": "where does the server cut a long reply? ".repeat(scale),
        "folder": "runtime/src/output/".repeat(scale),
        "lines": 3,
        "exact": false,
        "sort": "newest",
    })
}

/// An order with `scale` times ten lines.
pub fn nested(scale: usize) -> Value {
    let line = |number| {
        let article = format!("ART-{number:05}");
        json!({"article": article, "quantity": number + 1, "notes": ["fragile", "keep dry"]})
    };
    let lines: Vec<_> = (0..10 * scale).map(line).collect();
    json!({"customer": {"name": "Harbour Street Bakery", "country": "NZ"}, "lines": lines})
}

/// One breach of each rule.
pub fn faulty_flat() -> Vec<Value> {
    let faults = [
        ("", "query", json!("")),
        ("", "query", json!("x".repeat(2_001))),
        ("", "folder", json!("x".repeat(501))),
        ("", "lines", json!(0)),
        ("", "lines", json!(101)),
        ("", "exact", json!([1, 2])),
        ("", "sort", json!("random")),
        ("", "colour", json!("red")),
    ];
    faults.map(|fault| with(flat(1), fault)).into()
}

/// One breach of each rule.
pub fn faulty_nested() -> Vec<Value> {
    let faults = [
        ("", "lines", json!([])),
        ("", "lines", nested(21)["lines"].take()),
        ("/customer", "name", json!("")),
        ("/customer", "country", json!("NZL")),
        ("/lines/9", "article", json!("x".repeat(41))),
        ("/lines/9", "quantity", json!(1_001)),
        ("/lines/9", "notes", json!(["a", "b", "c", "d", "e", "f"])),
        ("/lines/9", "notes", json!(["x".repeat(21)])),
        ("/lines/9", "colour", json!("red")),
    ];
    faults.map(|fault| with(nested(1), fault)).into()
}

fn with(mut arguments: Value, (object, key, value): (&str, &str, Value)) -> Value {
    arguments.pointer_mut(object).expect("the object is in the arguments")[key] = value;
    arguments
}
