#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(destructive),
    timeout(cancel, after = "2s"),
    truncate(max_items = 50, max_bytes = 8_000, paging = offset),
)]
async fn search() -> Vec<String> {
    todo!()
}

fn main() {}
