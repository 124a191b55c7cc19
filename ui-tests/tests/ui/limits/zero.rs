#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_bytes = 8_000),
    max_running = 0,
    rate(calls = 0, per = "1m"),
    breaker(failures = -1, cooldown = "30s"),
)]
async fn search() {}

fn main() {}
