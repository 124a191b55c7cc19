#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect = read_only,
    timeout(cancel, after = "2s"),
    truncate(max_bytes = 8_000),
    strict = true,
    title = 5,
    name("find"),
    crate = 5,
)]
async fn search(
    /// The depth.
    #[bounds(min = 0, max = "10", default(3))]
    depth: u8,
) {
}

fn main() {}
