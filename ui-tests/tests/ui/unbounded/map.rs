#![allow(unused_variables)]

use failure_first::prelude::*;

use std::collections::HashMap;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The bare.
    bare: HashMap<String, Vec<u8>>,
    /// The keys.
    #[bounds(min_items = 0, max_items = 5)]
    keys: HashMap<String, bool>,
    /// The values.
    #[bounds(min_items = 0, max_items = 5, keys(min_len = 1, max_len = 100))]
    values: HashMap<String, String>,
) {
}

fn main() {}
