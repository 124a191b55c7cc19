#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The rows.
    #[bounds(min_items = 0, max_items = 5, each(min_items = 0, max_items = 5))]
    rows: Vec<Vec<String>>,
    /// The cells.
    #[bounds(min_items = 0, max_items = 5, each(min_items = 0, max_items = 5, each(min = 0)))]
    cells: Vec<Vec<u8>>,
) {
}

fn main() {}
