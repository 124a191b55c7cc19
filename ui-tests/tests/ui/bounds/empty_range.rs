#![allow(unused_variables)]

use failure_first::prelude::*;

const SHORTEST: usize = 3;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The depth.
    #[bounds(min = 10, max = 5)]
    depth: u8,
    /// The query.
    #[bounds(min_len = SHORTEST, max_len = 2)]
    query: String,
) {
}

fn main() {}
