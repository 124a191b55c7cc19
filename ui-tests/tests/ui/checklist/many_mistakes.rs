#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    efect(read_only, destructive),
    timeout(continue, after = "2 minutes", max_run = "1m"),
    truncate(max_bytes = 100),
    name = "search rules",
)]
async fn search(
    #[bounds(min = 1, max_len = 100)] query: String,
    /// How deep to look.
    #[bounds(min = 1, max = 5, default = 9)]
    depth: u8,
) -> Vec<String> {
    todo!()
}

fn main() {}
