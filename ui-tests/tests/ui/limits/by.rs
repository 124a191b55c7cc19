#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_bytes = 8_000),
    rate(calls = 60, per = "1m", by = user),
    breaker(failures = 5, cooldown = "30s", by = caller, hide),
)]
async fn search() {}

fn main() {}
