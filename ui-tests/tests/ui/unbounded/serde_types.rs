#![allow(unused_variables)]

use failure_first::prelude::*;

use std::collections::HashMap;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The value.
    value: serde_json::Value,
    /// The pair.
    pair: (String, String),
    /// The values.
    #[bounds(min_items = 0, max_items = 5)]
    values: Vec<serde_json::Value>,
    /// The by_name.
    #[bounds(min_items = 0, max_items = 5, each(max_bytes = 50))]
    by_name: HashMap<String, serde_json::Value>,
) {
}

fn main() {}
