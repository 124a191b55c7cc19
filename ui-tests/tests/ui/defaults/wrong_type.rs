#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The exact.
    #[bounds(default = 1)]
    exact: bool,
    /// The depth.
    #[bounds(min = 1, max = 10, default = "5")]
    depth: u8,
) {
}

fn main() {}
