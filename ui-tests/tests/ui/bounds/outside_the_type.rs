#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The depth.
    #[bounds(min = -1, max = 300)]
    depth: u8,
    /// The count.
    #[bounds(min = 0, max = 2.5)]
    count: u32,
    /// The ratio.
    #[bounds(min = 0, max = f64::INFINITY)]
    ratio: f32,
) {
}

fn main() {}
