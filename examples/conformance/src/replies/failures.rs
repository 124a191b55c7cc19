//! Calls that fail, run long or half succeed.

use std::future::pending;
use std::time::Duration;

use failure_first::prelude::*;

pub fn tools() -> ToolSet {
    tools![fail, hang, halve, count_later]
}

#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
enum Mishap {
    /// Something is missing.
    NotFound,
    /// Something is down.
    Unavailable,
    /// The body panics.
    Panic,
}

/// Fails in a chosen way.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn fail(
    /// What goes wrong.
    how: Mishap,
) -> Result<Json<Vec<u8>>, Failure> {
    Err(match how {
        Mishap::NotFound => Failure::not_found("the index is missing", "Build the index first."),
        Mishap::Unavailable => Failure::unavailable("the index is being built", "Retry shortly.")
            .retry_after(Duration::from_secs(2)),
        Mishap::Panic => panic!("an internal detail"),
    })
}

/// Never ends by itself.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "100ms"),
    truncate(max_bytes = 512)
)]
async fn hang() -> u8 {
    pending().await
}

/// Halves each number that is even.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 2000))]
async fn halve(
    /// The numbers.
    #[bounds(min_items = 1, max_items = 5, each(min = 0, max = 100))]
    numbers: Vec<u32>,
) -> Batch<u32> {
    Batch::run(numbers, async |number| match number % 2 {
        0 => Ok(number / 2),
        _ => Err(Failure::rejected("it is odd", "Send an even number.")),
    })
    .await
}

/// Counts in a task, ten numbers a second.
#[failure_first_tool(
    effect(read_only),
    timeout(async, max_run = "5m"),
    truncate(max_items = 10, max_bytes = 1000)
)]
async fn count_later(
    /// The last number.
    #[bounds(min = 1, max = 2000)]
    to: u64,
    context: Context,
) -> Vec<u64> {
    for done in 0..to {
        context.progress(done, to, "counting");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    (1..=to).collect()
}
