#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_items = 50, max_bytes = 8_000),
)]
async fn search(
    /// The limit.
    #[bounds(min = 0, max = 10)]
    limit: u8,
    /// The offset.
    #[bounds(min = 0, max = 10)]
    offset: u8,
    /// The cursor.
    #[bounds(min = 0, max = 10)]
    cursor: u8,
) -> Vec<String> {
    todo!()
}

fn main() {}
