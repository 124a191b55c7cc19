#![allow(unused_variables)]

use failure_first::prelude::*;

use std::collections::HashMap;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The groups.
    #[bounds(min_items = 0, max_items = 5, keys(min_items = 0, max_items = 5))]
    groups: HashMap<Vec<bool>, bool>,
) {
}

fn main() {}
