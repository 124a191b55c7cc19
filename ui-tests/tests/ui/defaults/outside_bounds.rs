#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The depth.
    #[bounds(min = 1, max = 10, default = 11, example = 0)]
    depth: u8,
    /// The ratio.
    #[bounds(min = 0.25, max = 0.75, default = 1.0)]
    ratio: f64,
) {
}

fn main() {}
