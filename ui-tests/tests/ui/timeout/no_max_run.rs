#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(continue, after = "30m"),
    truncate(max_bytes = 8_000),
)]
async fn search() {}

fn main() {}
