#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The language.
    #[bounds(min_len = 2, max_len = 2, default = "english")]
    language: String,
) {
}

fn main() {}
