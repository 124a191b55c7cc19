#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_bytes = 8_000),
    summary = "Searches.",
)]
async fn search() {}

fn main() {}
