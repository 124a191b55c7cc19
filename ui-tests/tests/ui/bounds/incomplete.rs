#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The query.
    #[bounds(max_len = 100)]
    query: String,
    /// The year.
    #[bounds(min = 1900)]
    year: u16,
    /// The cold.
    #[bounds(max = -10)]
    cold: i32,
) {
}

fn main() {}
