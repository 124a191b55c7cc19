#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The query.
    #[bounds(min_len = 1, max_len = 100)]
    query: impl AsRef<str>,
) {
}

fn main() {}
