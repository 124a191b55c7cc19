use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1.5s"),
    truncate(max_bytes = 8_000),
)]
async fn fraction() {}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = 30), truncate(max_bytes = 8_000))]
async fn number() {}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "0s"), truncate(max_bytes = 8_000))]
async fn zero() {}

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "soon"),
    truncate(max_bytes = 8_000),
)]
async fn words() {}

fn main() {}
