#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The tags.
    tags: &[&str],
    /// The buffer.
    #[bounds(min_items = 0, max_items = 5, each(min = 0, max = 10))]
    buffer: &mut [u8],
    /// The query.
    #[bounds(min_len = 1, max_len = 100)]
    query: &'static str,
) {
}

fn main() {}
