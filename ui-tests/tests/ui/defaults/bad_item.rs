#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The sizes.
    #[bounds(min_items = 0, max_items = 5, each(min = 0, max = 10), default = [1, 20])]
    sizes: Vec<u8>,
) {
}

fn main() {}
