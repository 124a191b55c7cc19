#![allow(unused_variables)]

use failure_first::prelude::*;

const BUDGET: usize = 1_000;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_bytes = BUDGET / 2),
)]
async fn search() {}

fn main() {}
